/* Simulated data, and practice: data from values that stay hidden until they have been fitted. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "compute/analysis/simulate.h"
#include "compute/base/files.h"
#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "compute/model/quantity.h"
#include "tui/features/data/measured.h"
#include "tui/views/legend.h"
#include "tui/views/setup_words.h"

enum { POINTS = 150, SEED_MAX = 999999999 };

static const char SET_NAME[] = "simulated";

typedef struct {
    Setup truth;
    double counts;
    size_t seed;
    Range range;
    bool hidden;
} Experiment;

typedef struct {
    Experiment experiment; /* counts is 0 while there is none */
    bool has_given;
    Setup given; /* by `truth`, for the next experiment */
    Curve ideal, attempt;
    bool counted; /* the arrays below hold the experiment's data */
    double q[POINTS], value[POINTS], error[POINTS];
    enum { ASKED, FITTED, GIVEN_UP } outcome;
} Simulation;

static void reset(Explorer *explorer, void *state)
{
    Simulation *simulation = state;
    curve_free(explorer, &simulation->ideal);
    curve_free(explorer, &simulation->attempt);
    measured_remove(explorer, SET_NAME);
    *simulation = (Simulation){0};
}

static void destroy(Explorer *explorer, void *state)
{
    curve_free(explorer, &((Simulation *)state)->ideal);
    curve_free(explorer, &((Simulation *)state)->attempt);
}

/* With the instrument that the data were taken on. */
static void request(Explorer *explorer, const Simulation *simulation, Curve *curve,
                    const Sample *sample)
{
    const Setup *truth = &simulation->experiment.truth;
    const Measurement measurement = {.count = POINTS,
                                     .x = simulation->q,
                                     .resolution = truth->resolution,
                                     .multiple = truth->multiple};
    curve_request(explorer, curve, sample, &measurement, PRIORITY_NEXT);
}

/* [COUNTS] [SEED] [MIN:MAX] */
static bool read_conditions(Explorer *explorer, const Arguments *arguments, Experiment *experiment,
                            Error *error)
{
    const char *const *words = arguments->words;
    const Measurement live = explorer_measurement(explorer);
    Scan scan = {.min = live.x[0], .max = live.x[live.count - 1]};
    if ((arguments->count > 0 && !quantity_parse(words[0], "", &experiment->counts, error)) ||
        (arguments->count > 1 &&
         !quantity_count(words[1], "the seed", 1, SEED_MAX, &experiment->seed, error)) ||
        (arguments->count > 2 && !scan_parse(words[2], "1/Ang", SCAN_LOG, &scan, error)))
        return false;
    experiment->range = (Range){scan.min, scan.max};
    scan_free(&scan);
    if (!(experiment->range.low > 0 && experiment->range.high > experiment->range.low))
        return FAIL(error, ERROR_USAGE, "the range of q must be MIN:MAX, above 0");
    return (experiment->counts >= 100 && experiment->counts <= 1e15) ||
           FAIL(error, ERROR_USAGE, "the counts must be from 100 to 1e15");
}

static bool begin(Explorer *explorer, Simulation *simulation, const Arguments *arguments,
                  bool hidden, Error *error)
{
    if (strcmp(arguments->text, "off") == 0) {
        reset(explorer, simulation);
        return true;
    }
    /* Another exercise each time that one is asked for by hand. */
    const bool afresh = hidden && explorer->origin == ORIGIN_USER;
    const size_t seed = simulation->experiment.seed ? simulation->experiment.seed
                        : afresh                    ? (size_t)time(NULL) % 9000
                                                    : 0;
    Experiment experiment = {simulation->has_given ? simulation->given : explorer->setup, 1e6,
                             seed % SEED_MAX + 1, .hidden = hidden};
    if (!read_conditions(explorer, arguments, &experiment, error) ||
        (hidden && !simulation->has_given &&
         !simulate_disguise(&experiment.truth.sample, experiment.seed, error)))
        return false;
    Slot unknowns[UNKNOWNS_MAX];
    for (size_t i = 0, count = simulate_unknowns(&explorer->setup.sample, unknowns);
         hidden && explorer->origin != ORIGIN_STATE && i < count; i++)
        measured_set_free(explorer, unknowns[i], true);
    reset(explorer, simulation);
    simulation->experiment = experiment;
    for (size_t i = 0; i < POINTS; i++)
        simulation->q[i] = experiment.range.low * pow(experiment.range.high / experiment.range.low,
                                                      (double)i / (POINTS - 1));
    request(explorer, simulation, &simulation->ideal, &experiment.truth.sample);
    return true;
}

static bool run_simulate(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    return begin(explorer, state, arguments, false, error);
}

static bool run_practice(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    return begin(explorer, state, arguments, true, error);
}

static bool run_truth(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Simulation *simulation = state;
    Setup setup = simulation->given;
    const bool amends = simulation->has_given && strchr(arguments->words[0], '=');
    if (amends ? !setup_amend(&setup, arguments->words, error)
               : !setup_read(explorer, arguments->words, &setup, error))
        return false;
    simulation->given = setup;
    simulation->has_given = true;
    return true;
}

static bool run_reveal(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)explorer, (void)arguments;
    Simulation *simulation = state;
    if (!simulation->experiment.hidden)
        return FAIL(error, ERROR_USAGE, "nothing is hidden");
    if (simulation->outcome == ASKED)
        simulation->outcome = GIVEN_UP;
    return true;
}

/* A column file, which the caller frees. It never names the true values. */
static char *data_text(const Simulation *simulation, Error *error)
{
    const Experiment *experiment = &simulation->experiment;
    const Resolution *resolution = &experiment->truth.resolution;
    const bool slit = resolution->slit_length > 0 || resolution->slit_width > 0;
    Writing writing;
    if (!writing_open(&writing, error))
        return NULL;
    FILE *out = writing.out;
    fprintf(out,
            "# Simulated by sascope with %g counts and seed %zu\n# q(1/A) I(1/cm) dI(1/cm)%s\n",
            experiment->counts, experiment->seed,
            slit                      ? " dxl dxw"
            : resolution->pinhole > 0 ? " dq"
                                      : "");
    for (size_t i = 0; i < POINTS; i++) {
        fprintf(out, "%.10g %.10g %.10g", simulation->q[i], simulation->value[i],
                simulation->error[i]);
        if (slit)
            fprintf(out, " %.10g %.10g", resolution->slit_length, resolution->slit_width);
        else if (resolution->pinhole > 0)
            fprintf(out, " %.10g", resolution->pinhole * simulation->q[i]);
        fputc('\n', out);
    }
    return writing_close(&writing, true, error);
}

static bool run_keep(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const Simulation *simulation = state;
    const char *path = arguments->words[0];
    if (!simulation->counted)
        return FAIL(error, ERROR_USAGE, "there are no simulated data yet; `simulate` makes them");
    if (access(path, F_OK) == 0)
        return FAIL(error, ERROR_USAGE,
                    "%s exists, and might be a measurement; choose another name", path);
    char *text = data_text(simulation, error);
    const bool done = text && file_write(path, text, strlen(text), error);
    free(text);
    if (done)
        explorer_say(explorer, "Wrote %s", path);
    return done;
}

static bool count_and_show(Explorer *explorer, Simulation *simulation, Error *error)
{
    const Experiment *experiment = &simulation->experiment;
    *error = simulation->ideal.error;
    if (error->kind)
        return false;
    memcpy(simulation->value, simulation->ideal.values, sizeof simulation->value);
    if (!simulate_counting(POINTS, simulation->q, experiment->counts, experiment->seed,
                           simulation->value, simulation->error, error))
        return false;
    char *text = data_text(simulation, error);
    DataFile *file = text ? data_parse(text, strlen(text), Q_UNIT_ANGSTROM, error) : NULL;
    free(text);
    return file && measured_show(explorer, SET_NAME, file, error);
}

static double chi_squared(const Simulation *simulation, const Curve *curve)
{
    double sum = 0;
    for (size_t i = 0; i < POINTS; i++)
        sum += pow((simulation->value[i] - curve->values[i]) / simulation->error[i], 2);
    return sum;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    Simulation *simulation = state;
    if (simulation->experiment.counts == 0 || simulation->ideal.pending)
        return;
    if (!simulation->counted) {
        Error error;
        simulation->counted = count_and_show(explorer, simulation, &error);
        if (!simulation->counted) {
            explorer_fail(explorer, &error);
            reset(explorer, simulation);
        }
        changed |= CHANGED_SAMPLE;
    }
    if (!simulation->experiment.hidden || simulation->outcome != ASKED)
        return;
    /* A finished fit does as well as the truth, or a little better. */
    if (changed & CHANGED_SAMPLE)
        request(explorer, simulation, &simulation->attempt, &explorer->setup.sample);
    else if (!simulation->attempt.pending && simulation->attempt.measurement.count &&
             chi_squared(simulation, &simulation->attempt) <
                 chi_squared(simulation, &simulation->ideal) + 10)
        simulation->outcome = FITTED;
}

static void describe(Explorer *explorer, const Simulation *simulation, char *text, size_t size)
{
    const Sample *truth = &simulation->experiment.truth.sample;
    if (simulation->outcome == ASKED) {
        snprintf(text, size,
                 "Practice %zu: bring the curve near the data, then %s fits. :reveal gives up.",
                 simulation->experiment.seed, explorer_key(explorer, "fit"));
        return;
    }
    Slot unknowns[UNKNOWNS_MAX];
    text_copy(text, size, simulation->outcome == FITTED ? "Fitted. The truth:" : "The truth:");
    for (size_t i = 0, count = simulate_unknowns(truth, unknowns); i < count; i++) {
        char value[LABEL_SIZE] = "";
        const size_t used = strlen(text);
        label_slot(explorer, truth, unknowns[i], value);
        snprintf(text + used, size - used, "%s %s", i ? "," : "", value);
    }
}

static int strip_height(Explorer *explorer, void *state, int width, int room)
{
    (void)room;
    const Simulation *simulation = state;
    char text[UNKNOWNS_MAX * LABEL_SIZE];
    if (!simulation->experiment.hidden)
        return 0;
    describe(explorer, simulation, text, sizeof text);
    return grid_wrap(&(Grid){.ascii = explorer->ascii}, (Rect){.width = width - 2}, 0,
                     STYLE(TONE_TEXT), text);
}

static void strip_draw(Explorer *explorer, void *state, Grid *grid, Rect rect)
{
    const Simulation *simulation = state;
    char text[UNKNOWNS_MAX * LABEL_SIZE];
    describe(explorer, simulation, text, sizeof text);
    grid_wrap(grid, rect_inset(rect, 1, 0), 0,
              STYLE(simulation->outcome == FITTED ? TONE_GOOD : TONE_ACCENT), text);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    const Simulation *simulation = state;
    const Experiment *experiment = &simulation->experiment;
    if (experiment->counts == 0)
        return;
    setup_write(&experiment->truth, "truth", "truth", out);
    fprintf(out, "%s %.17g %zu %.17g:%.17g\n", experiment->hidden ? "practice" : "simulate",
            experiment->counts, experiment->seed, experiment->range.low, experiment->range.high);
    if (simulation->outcome == GIVEN_UP)
        fputs("reveal\n", out);
}

const Feature simulation_feature = {
    .name = "simulation",
    .title = "Teaching",
    .state_size = sizeof(Simulation),
    .commands =
        (const Command[]){
            {"simulate", "[COUNTS|off] [SEED] [MIN:MAX]", "Show this curve with counting noise",
             .run = run_simulate},
            {"practice", "[COUNTS|off] [SEED] [MIN:MAX]",
             "Simulate data from hidden values, to fit", .run = run_practice},
            {"truth", "NAME=VALUE...", "Choose the values of the next simulation", run_truth,
             complete_slots, 0},
            {"reveal", NULL, "Give up, and see the hidden values", .run = run_reveal},
            {"savedata", "FILE", "Write the simulated data as columns", run_keep, complete_files,
             COMMAND_TRUSTED | COMMAND_REST},
            {0},
        },
    .bindings = (const Binding[]){{"'", .command = "simulate"}, {"\"", .command = "practice"}, {0}},
    .strips = (const Strip[]){{STRIP_BOTTOM, 1, strip_height, strip_draw}, {0}},
    .destroy = destroy,
    .update = update,
    .save = save,
    .reset = reset,
};
