/* The SESANS view: G(xi) - G(0) against the spin-echo length. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "compute/model/quantity.h"
#include "tui/features/data/measured.h"
#include "tui/plot/axis.h"
#include "tui/views/legend.h"

enum { XI_POINTS = 200 };

typedef struct {
    double min, max; /* as the user gave them; both 0 to follow the sample */
    double reach;    /* the range that follows the sample */
    double xi[XI_POINTS];
} State;

/* Past about this length, the sample has no correlations left. */
static double correlation_reach(const Explorer *explorer)
{
    const Sample *sample = &explorer->setup.sample;
    const Composite *composite = sample->composite;
    const Curve *curve = explorer->view_curve.sample.composite == composite ? &explorer->view_curve
                                                                            : &explorer->curve;
    double reach = 0;
    for (size_t c = 0; c < composite->component_count; c++) {
        double extent = curve->sample.composite == composite ? curve->report.bodies[c].extent : 0;
        double size = extent > 0 ? 1.2 * extent : 6 * sample_longest(sample, c);
        reach = fmax(reach, composite->components[c].structure ? 3 * size : size);
    }
    return reach > 0 && isfinite(reach) ? reach : 1000;
}

/* The range holds still while it suits. Returns whether it has moved. */
static bool follow_sample(const Explorer *explorer, State *own)
{
    double wanted = correlation_reach(explorer);
    if (wanted <= own->reach && wanted > own->reach / 3)
        return false;
    own->reach = round_up_nicely(wanted);
    return true;
}

static bool measure(Explorer *explorer, void *state, const View *view, Measurement *measurement)
{
    (void)view;
    State *own = state;
    follow_sample(explorer, own);
    const DataSet *set = measured_first(explorer, AXIS_SESANS);
    double max = own->max > 0 ? own->max
                 : set        ? gsl_stats_max(set->measurement.x, 1, set->measurement.count)
                              : own->reach;
    for (size_t i = 0; i < XI_POINTS; i++)
        own->xi[i] = own->min + (max - own->min) * (double)i / (XI_POINTS - 1);
    *measurement = (Measurement){.axis = AXIS_SESANS, .count = XI_POINTS, .x = own->xi};
    return true;
}

static void add_facts(const Explorer *explorer, Chart *chart, const Curve *curve)
{
    const double *xi = curve->measurement.x, *values = curve->values;
    size_t count = curve->measurement.count;
    if (count < 2)
        return;
    double end = values[count - 1];
    chart_fact(chart, "end", "%s Å⁻² cm⁻¹", pretty_number(end, 4).text);
    for (size_t i = 1; i < count; i++)
        if (values[i - 1] > end / 2 && values[i] <= end / 2) {
            double half = xi[i - 1] + (xi[i] - xi[i - 1]) * (end / 2 - values[i - 1]) /
                                          (values[i] - values[i - 1]);
            chart_fact(chart, "half at ξ", "%s", label_quantity(explorer, half, 3, "Ang").text);
            return;
        }
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)state;
    (void)view;
    Chart chart = {.figure = {.x = {.zero = true}, .y = {"G(ξ) - G(0) (Å⁻² cm⁻¹)", .zero = true}},
                   .axis = AXIS_SESANS,
                   .fact_rows = 1};
    chart.lens.x_factor = label_axis(explorer, &chart.figure.x, "spin-echo length ξ", "Ang");
    chart_add(&chart, chart_series(&explorer->view_curve), 0, NULL);
    add_facts(explorer, &chart, &explorer->view_curve);
    chart_overlay(explorer, &chart);
    chart_show(explorer, &chart, grid, rect);
}

static bool run_xi(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    State *own = state;
    Scan scan = {0};
    bool automatic = strcmp(arguments->text, "auto") == 0;
    if (!automatic && !scan_parse(arguments->text, "Ang", SCAN_EVEN, &scan, error))
        return false;
    own->min = scan.min < scan.max ? scan.min : 0;
    own->max = scan.max;
    scan_free(&scan);
    explorer_refresh(explorer);
    return true;
}

static bool start(Explorer *explorer, void *state, Error *error)
{
    const Options *options = explorer->options;
    State *own = state;
    if (options->axis != AXIS_SESANS)
        return true;
    own->min = options->scan.min < options->scan.max ? options->scan.min : 0;
    own->max = options->scan.max;
    return explorer_commandf(explorer, error, "view sesans");
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    if ((changed & CHANGED_CURVE) && explorer_shows(explorer, "sesans") &&
        follow_sample(explorer, state))
        explorer_refresh(explorer);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    const State *own = state;
    char min[NUMBER_TEXT_SIZE], max[NUMBER_TEXT_SIZE];
    if (own->max > 0)
        fprintf(out, "xi %s:%s\n", quantity_format(own->min, min), quantity_format(own->max, max));
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    *(State *)state = (State){0};
}

const Feature sesans_feature = {
    .name = "sesans",
    .title = "Instrument",
    .state_size = sizeof(State),
    .commands =
        (const Command[]){
            {"xi", "RANGE", "Spin-echo lengths: MIN:MAX, or auto", .run = run_xi,
             .flags = COMMAND_REST},
            {0},
        },
    .bindings =
        (const Binding[]){
            {"X", "view sesans", .help = "SESANS"},
            {"g", "prompt xi ", "sesans", .help = "Set the spin-echo lengths"},
            {0},
        },
    .views =
        (const View[]){
            {"sesans", "SESANS", "What spin-echo SANS measures: G(ξ) - G(0)", 120, .draw = draw,
             .measure = measure, .mouse = chart_mouse},
            {0},
        },
    .start = start,
    .update = update,
    .save = save,
    .reset = reset,
};
