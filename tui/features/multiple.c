/* The slider for multiple scattering, and its single orders on the curve views. */
#include <math.h>

#include "compute/model/quantity.h"
#include "tui/views/chart.h"

enum { ORDERS_SHOWN = 4 };

typedef struct {
    bool row; /* the slider is shown even at 0 */
    bool orders;
    Curve curves[ORDERS_SHOWN];
} Thickness;

static bool run_multiple(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Thickness *thickness = state;
    if (!multiple_parse(arguments->text, &explorer->setup.multiple, error))
        return false;
    thickness->row = true;
    return true;
}

static bool run_thick(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Thickness *thickness = state;
    bool on = thickness->row || explorer->setup.multiple > 0;
    if (!command_switch(arguments, &on, error))
        return false;
    thickness->row = on;
    if (!on)
        explorer->setup.multiple = 0;
    else if (explorer->setup.multiple == 0)
        explorer->setup.multiple = 0.3;
    Error unselected;
    if (on && explorer->origin == ORIGIN_USER)
        explorer_commandf(explorer, &unselected, "select multiple");
    return true;
}

static void request_orders(Explorer *explorer, Thickness *thickness)
{
    const bool wanted =
        thickness->orders && explorer->setup.multiple > 0 && chart_shows_intensity(explorer);
    Sample sample = explorer->setup.sample;
    sample.settings[PARAMETER_BACKGROUND].value = 0;
    for (size_t i = 0; i < ORDERS_SHOWN; i++) {
        if (!wanted) {
            curve_free(explorer, &thickness->curves[i]);
            continue;
        }
        Measurement measurement = explorer_measurement(explorer);
        measurement.order = i + 1;
        curve_request(explorer, &thickness->curves[i], &sample, &measurement, PRIORITY_NEXT);
    }
}

static bool run_orders(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Thickness *thickness = state;
    if (!command_switch(arguments, &thickness->orders, error))
        return false;
    if (thickness->orders && explorer->setup.multiple == 0 && explorer->origin == ORIGIN_USER)
        explorer_say(explorer, "The orders will show once multiple is above 0; %s turns it on",
                     explorer_key(explorer, "thick"));
    request_orders(explorer, thickness);
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    if (changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD | CHANGED_VIEW))
        request_orders(explorer, state);
}

/* Each order is labelled with its share of all that is scattered. */
static void add_orders(Explorer *explorer, void *state, Chart *chart)
{
    (void)explorer;
    const Thickness *thickness = state;
    for (size_t i = 0; i < ORDERS_SHOWN && chart->axis == AXIS_Q && chart->scattering; i++) {
        const Curve *curve = &thickness->curves[i];
        if (curve->measurement.count == 0)
            continue;
        const double lambda = -log1p(-curve->measurement.multiple), order = (double)i + 1;
        const double share = pow(lambda, order) / tgamma(order + 1) / expm1(lambda);
        Series series = chart_series(curve);
        series.tone = curve->stale ? TONE_STALE : tone_curve(CURVE_TONES - 1 - i);
        series.dash = (Dash)(DASH_DASHED + i);
        series.guide = true;
        series.primary = false;
        chart_add(chart, series, 0, "order %zu: %s %%", i + 1, pretty_number(100 * share, 2).text);
    }
}

static size_t controls(Explorer *explorer, void *state, Control rows[CONTROLS_MAX])
{
    const Thickness *thickness = state;
    rows[0] = (Control){.name = "multiple",
                        .unit = "",
                        .about = "Probability that the beam is scattered in the sample",
                        .value = explorer->setup.multiple,
                        .upper = 0.99,
                        .step = 0.01};
    return thickness->row || explorer->setup.multiple > 0;
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    const Thickness *thickness = state;
    char text[NUMBER_TEXT_SIZE];
    if (thickness->row || explorer->setup.multiple > 0)
        fprintf(out, "multiple %s\n", quantity_format(explorer->setup.multiple, text));
    if (thickness->orders)
        fputs("orders on\n", out);
}

static void reset(Explorer *explorer, void *state)
{
    Thickness *thickness = state;
    thickness->row = thickness->orders = false;
    for (size_t i = 0; i < ORDERS_SHOWN; i++)
        curve_free(explorer, &thickness->curves[i]);
}

const Feature multiple_feature = {
    .name = "multiple",
    .title = "Multiple scattering",
    .state_size = sizeof(Thickness),
    .commands =
        (const Command[]){
            {"multiple", "PROBABILITY", "Set the probability of scattering", run_multiple,
             .flags = COMMAND_REST},
            {"thick", "[on|off]", "Multiple scattering and its slider", .run = run_thick},
            {"orders", "[on|off]", "Show the single orders of scattering", .run = run_orders},
            {0},
        },
    .bindings = (const Binding[]){{"T", .command = "thick"}, {"K", .command = "orders"}, {0}},
    .destroy = reset,
    .update = update,
    .controls = controls,
    .save = save,
    .reset = reset,
    .overlay = &(const Overlay){add_orders},
};
