/* The view of p(r) and gamma(r). */
#include <math.h>
#include <string.h>

#include "compute/analysis/realspace.h"
#include "tui/views/errand.h"
#include "tui/views/legend.h"

enum { DISTANCES = 801 };

typedef struct {
    Errand errand; /* finds the size */
    bool gamma;
    double reach; /* the end of the r axis; 0 until the first size is known */
    double r[DISTANCES];
} Real;

typedef struct {
    ErrandJob work;
    RealSize size;
} SizeJob;

static bool find_size(ErrandJob *work, Instrument *instrument)
{
    Job *job = &work->job;
    return realspace_evaluate(instrument_realspace(instrument), &job->sample, &job->method,
                              (Distances){0}, &((SizeJob *)work)->size, NULL, &job->error);
}

/* The next of 1, 1.5, 2, 3, 5 and 7 times a power of ten. */
static double round_up(double length)
{
    static const double steps[] = {1, 1.5, 2, 3, 5, 7};
    const double power = pow(10, floor(log10(length)));
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i] * power >= length)
            return steps[i] * power;
    return 10 * power;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    Real *real = state;
    if (!explorer_shows(explorer, "realspace"))
        return;
    /* It follows the view's curve, whose transform it finds ready. */
    if (changed & (CHANGED_SAMPLE | CHANGED_METHOD | CHANGED_VIEW)) {
        SizeJob *job = errand_create(explorer, &real->errand, find_size, sizeof *job);
        if (job)
            errand_submit(explorer, &job->work, PRIORITY_NEXT);
    }
    /* The r axis holds still until p(r) outgrows it, or shrinks to well inside it. */
    const SizeJob *sized = real->errand.result;
    if (sized && (sized->size.range > real->reach || sized->size.range < 0.4 * real->reach)) {
        real->reach = round_up(sized->size.range);
        explorer_refresh(explorer);
    }
}

static bool measure(Explorer *explorer, void *state, const View *view, Measurement *measurement)
{
    (void)explorer, (void)view;
    Real *real = state;
    const double reach = real->reach;
    for (size_t i = 0; i < DISTANCES; i++)
        real->r[i] = reach * (double)i / (DISTANCES - 1);
    measurement->axis = real->gamma ? AXIS_GAMMA : AXIS_PAIRS;
    measurement->count = reach > 0 ? DISTANCES : 1;
    measurement->x = real->r;
    return true;
}

static void add_length(const Explorer *explorer, Chart *chart, const char *name, double length)
{
    chart_fact(chart, name, "%s",
               isnan(length) ? "none" : label_quantity(explorer, length, 4, "Ang").text);
    if (!isnan(length))
        chart_mark(chart, (Mark){MARK_X, length, .tone = TONE_MARK}, "%s", name);
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    const Real *real = state;
    const Curve *curve = &explorer->view_curve;
    Pretty unit;
    const double factor = explorer_unit(explorer, "Ang", &unit);
    Chart chart = {.figure = {.x.zero = true, .y.zero = true},
                   .lens = {.x_factor = factor, .y_factor = real->gamma ? 1 : 1 / factor},
                   .axis = real->gamma ? AXIS_GAMMA : AXIS_PAIRS,
                   .fact_rows = 1,
                   .stale = errand_is_stale(&real->errand)};
    snprintf(chart.figure.x.label, LABEL_SIZE, "r (%s)", unit.text);
    if (real->gamma)
        snprintf(chart.figure.y.label, LABEL_SIZE, "γ(r)");
    else
        snprintf(chart.figure.y.label, LABEL_SIZE, "p(r) (cm⁻¹ %s⁻¹)", unit.text);
    if (curve->measurement.axis == chart.axis && curve->measurement.count > 1)
        chart_add(&chart, chart_series(curve), 0, NULL);
    const SizeJob *sized = real->errand.result;
    if (sized && real->errand.error.kind == ERROR_NONE) {
        add_length(explorer, &chart, "Dmax", sized->size.dmax);
        add_length(explorer, &chart, "Rg", sized->size.rg);
    }
    chart_show(explorer, &chart, grid, rect);
}

static void choose(Explorer *explorer, Real *real, bool gamma)
{
    real->gamma = gamma;
    if (!explorer_shows(explorer, "realspace"))
        return;
    chart_refit(explorer);
    explorer_refresh(explorer);
}

static void again(Explorer *explorer, void *state, const View *view)
{
    (void)view;
    Real *real = state;
    choose(explorer, real, !real->gamma);
}

static void caption(Explorer *explorer, void *state, const View *view, char *text, size_t size)
{
    (void)explorer, (void)view;
    const Real *real = state;
    snprintf(text, size, real->gamma ? "Correlation γ(r)" : "Pair distribution p(r)");
}

static bool run_realspace(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const bool gamma = strcmp(arguments->words[0], "gamma") == 0;
    if (!gamma && strcmp(arguments->words[0], "pairs") != 0)
        return FAIL(error, ERROR_USAGE, "realspace takes pairs or gamma, not '%s'",
                    arguments->words[0]);
    choose(explorer, state, gamma);
    return true;
}

static bool start(Explorer *explorer, void *state, Error *error)
{
    Real *real = state;
    const Options *options = explorer->options;
    if (options->axis != AXIS_PAIRS && options->axis != AXIS_GAMMA)
        return true;
    choose(explorer, real, options->axis == AXIS_GAMMA);
    return explorer_shows(explorer, "realspace") ||
           explorer_command(explorer, ORIGIN_CONFIG, "view realspace", error);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    if (((const Real *)state)->gamma)
        fputs("realspace gamma\n", out);
}

static void reset(Explorer *explorer, void *state)
{
    choose(explorer, state, false);
}

const Feature realspace_feature = {
    .name = "realspace",
    .title = "Real space",
    .state_size = sizeof(Real),
    .commands =
        (const Command[]){
            {"realspace", "pairs|gamma", "Choose p(r) or γ(r) for that view", .run = run_realspace},
            {0},
        },
    .bindings = (const Binding[]){{"G", "view realspace", .help = "p(r); again for γ(r)"}, {0}},
    .views =
        (const View[]){
            {.name = "realspace",
             .title = "Real space",
             .help = "Pair distribution p(r) and correlation γ(r)",
             .order = 110,
             .draw = draw,
             .measure = measure,
             .again = again,
             .caption = caption,
             .mouse = chart_mouse},
            {0},
        },
    .start = start,
    .destroy = errand_destroy,
    .update = update,
    .save = save,
    .reset = reset,
};
