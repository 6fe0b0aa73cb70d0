/* The instrument's resolution as rows of the parameter pane, and the ideal curve beside the smeared. */
#include <string.h>

#include "compute/model/quantity.h"
#include "tui/views/chart.h"

typedef struct {
    bool rows; /* all are shown, and not only those in use */
    bool with_ideal;
    Curve ideal;
} State;

static bool is_smeared(const Explorer *explorer)
{
    return !resolution_is_ideal(&explorer->setup.resolution) || explorer->setup.multiple > 0;
}

static bool run_pinhole(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    ((State *)state)->rows |= explorer->setup.resolution.pinhole > 0;
    return pinhole_parse(arguments->text, &explorer->setup.resolution.pinhole, error);
}

static bool run_slit(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Resolution *resolution = &explorer->setup.resolution;
    return slit_parse(arguments->text, &resolution->slit_length, &resolution->slit_width, error);
}

static bool set_side(State *state, const Arguments *arguments, double *side, Error *error)
{
    double value, width;
    if (strchr(arguments->text, ':'))
        return FAIL(error, ERROR_USAGE, "give one number here, or both with: slit LENGTH:WIDTH");
    if (!slit_parse(arguments->text, &value, &width, error))
        return false;
    /* A row that is turned down to 0 must not vanish from under the selection. */
    state->rows |= *side > 0;
    *side = value;
    return true;
}

static bool run_length(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    return set_side(state, arguments, &explorer->setup.resolution.slit_length, error);
}

static bool run_width(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    return set_side(state, arguments, &explorer->setup.resolution.slit_width, error);
}

static bool run_rows(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    State *own = state;
    if (!command_switch(arguments, &own->rows, error))
        return false;
    return !own->rows || arguments->count > 0 ||
           explorer_commandf(explorer, error, "select pinhole");
}

static void request_ideal(Explorer *explorer, State *own)
{
    if (!own->with_ideal || !is_smeared(explorer)) {
        curve_free(explorer, &own->ideal);
        return;
    }
    Measurement smeared = explorer_measurement(explorer);
    Measurement ideal = {.count = smeared.count, .x = smeared.x};
    curve_request(explorer, &own->ideal, &explorer->setup.sample, &ideal, PRIORITY_NEXT);
}

static bool run_ideal(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    State *own = state;
    if (!command_switch(arguments, &own->with_ideal, error))
        return false;
    if (own->with_ideal && !is_smeared(explorer) && explorer->origin == ORIGIN_USER)
        explorer_say(explorer, "The live curve is already the ideal one: %s sets a resolution",
                     explorer_key(explorer, "resolution"));
    request_ideal(explorer, own);
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    if (changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD))
        request_ideal(explorer, state);
}

static size_t controls(Explorer *explorer, void *state, Control shown[CONTROLS_MAX])
{
    const Resolution *resolution = &explorer->setup.resolution;
    const Control all[] = {
        {"pinhole", "", "Pinhole resolution: the Gaussian's σ/q", resolution->pinhole,
         .upper = 0.99, .step = 0.005},
        {"slit_length", "1/Ang", "Slit resolution: its reach across q", resolution->slit_length,
         .upper = 10, .least = 1e-3},
        {"slit_width", "1/Ang", "Slit resolution: its half width along q", resolution->slit_width,
         .upper = 10, .least = 1e-4},
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (((State *)state)->rows || all[i].value > 0)
            shown[count++] = all[i];
    return count;
}

static void add_ideal(Explorer *explorer, void *state, Chart *chart)
{
    (void)explorer;
    const Curve *ideal = &((State *)state)->ideal;
    if (chart->axis != AXIS_Q || ideal->measurement.count == 0)
        return;
    Series series = chart_series(ideal);
    series.tone = TONE_MARK;
    series.dash = DASH_DOTTED;
    series.primary = false;
    chart_add(chart, series, ideal->sample.settings[PARAMETER_BACKGROUND].value, "ideal");
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    const State *own = state;
    Control shown[CONTROLS_MAX];
    char number[NUMBER_TEXT_SIZE];
    for (size_t i = 0, count = controls(explorer, state, shown); i < count; i++)
        if (shown[i].value > 0)
            fprintf(out, "%s %s\n", shown[i].name, quantity_format(shown[i].value, number));
    if (own->rows)
        fputs("resolution on\n", out);
    if (own->with_ideal)
        fputs("ideal on\n", out);
}

static void reset(Explorer *explorer, void *state)
{
    curve_free(explorer, &((State *)state)->ideal);
    *(State *)state = (State){0};
}

const Feature resolution_feature = {
    .name = "resolution",
    .title = "Instrument",
    .state_size = sizeof(State),
    .commands =
        (const Command[]){
            {"resolution", "[on|off]", "Show the rows of the resolution", .run = run_rows},
            {"pinhole", "FRACTION", "Smear with a Gaussian of this σ/q", .run = run_pinhole,
             .flags = COMMAND_REST},
            {"slit", "LENGTH[:WIDTH]", "Smear with a slit", .run = run_slit, .flags = COMMAND_REST},
            {"slit_length", "Q", "Set the slit's length alone", .run = run_length,
             .flags = COMMAND_REST},
            {"slit_width", "Q", "Set the slit's width alone", .run = run_width,
             .flags = COMMAND_REST},
            {"ideal", "[on|off]", "Show the ideal curve with the smeared", .run = run_ideal},
            {0},
        },
    .bindings =
        (const Binding[]){
            {"I", .command = "resolution"},
            {"J", .command = "ideal"},
            {0},
        },
    .destroy = reset,
    .update = update,
    .controls = controls,
    .save = save,
    .reset = reset,
    .overlay = &(const Overlay){add_ideal},
};
