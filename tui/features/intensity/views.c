#include <math.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/quantity.h"
#include "tui/features/intensity/intensity.h"
#include "tui/views/legend.h"

#define GUINIER_LIMIT 1.3
#define KRATKY_END 10 /* in q Rg */

static const char *const form_names[] = {"sphere", "rod", "sheet"};
static const PlotKind kinds[] = {PLOT_LOGLOG, PLOT_LINEAR, PLOT_GUINIER,
                                 PLOT_KRATKY, PLOT_POROD,  PLOT_ZIMM};

static PlotKind kind_of(const View *view)
{
    return *(const PlotKind *)view->detail;
}

/* The first q at which q^power I is below that share of its top so far. */
static double first_fall(Readings live, int power, double share)
{
    double top = 0;
    for (size_t i = 0; i < live.count; i++) {
        const double value = pow(live.q[i], power) * (live.intensity[i] - live.background);
        if (value < share * top)
            return live.q[i];
        top = fmax(top, value);
    }
    return NAN;
}

/* The q beyond which the curve is too low to see on a linear axis. */
static double last_rise(Readings live)
{
    double top = 0, last = NAN;
    for (size_t i = 0; i < live.count; i++) {
        top = fmax(top, live.intensity[i] - live.background);
        last = live.intensity[i] - live.background > 2e-3 * top ? live.q[i] : last;
    }
    return last;
}

static void focus_up_to(Chart *chart, double q)
{
    if (q > 0)
        chart->figure.x.focus = (Range){0, lens_x(&chart->lens, q)};
}

/* The curve's own I(0) and Rg are never behind it, as the worker's can be. */
static void normalise(const Explorer *explorer, const Intensity *intensity, Chart *chart)
{
    const Readings live = live_readings(explorer);
    const Gyration gyration = readouts_gyration(explorer, intensity);
    Guinier size = guinier_limit(live);
    if (isnan(size.radius))
        size = (Guinier){.forward = gyration.forward, .radius = gyration.radius};
    if (!live.count || !(size.radius > 0 && size.forward > 0)) {
        chart_fact(chart, "", "no Rg, so not dimensionless");
        return;
    }
    chart->normalised = true;
    chart->lens.x_factor = size.radius;
    chart->lens.y_factor = 1 / size.forward;
    text_copy(chart->figure.x.label, LABEL_SIZE, "qRg");
    text_copy(chart->figure.y.label, LABEL_SIZE, "(qRg)² I/I(0)");
    focus_up_to(chart, fmin(0.999 * KRATKY_END / size.radius, live.q[live.count - 1]));
}

static void set_axes(const Explorer *explorer, const Intensity *intensity, PlotKind kind,
                     Chart *chart)
{
    static const char *const guinier_names[] = {"ln I", "ln(qI)", "ln(q²I)"};
    const Readings live = live_readings(explorer);
    const IntensityChoices *choices = &intensity->choices;
    const char *length = explorer->nanometres ? "nm" : "Å";
    Lens *lens = &chart->lens;
    PlotAxis *x = &chart->figure.x, *y = &chart->figure.y;
    lens->x_factor = label_axis(explorer, x, "q", "1/Ang");
    lens->subtract = kind > PLOT_LINEAR || choices->subtract;
    lens->square_x = kind == PLOT_GUINIER || kind == PLOT_ZIMM;
    if (lens->square_x)
        snprintf(x->label, sizeof x->label, "q² (%s⁻²)", length);
    x->log = y->log = kind == PLOT_LOGLOG;
    x->zero = true;
    y->zero = kind != PLOT_GUINIER;
    if (kind == PLOT_GUINIER) {
        lens->log_y = true;
        lens->power = (int)choices->form;
        label_append(y->label, "%s", guinier_names[choices->form]);
        focus_up_to(chart, first_fall(live, lens->power, exp(-1.5)));
    } else if (kind == PLOT_ZIMM) {
        lens->invert_y = true;
        label_append(y->label, "1/I (cm)");
        focus_up_to(chart, first_fall(live, 0, 0.25));
    } else if (kind == PLOT_KRATKY || kind == PLOT_POROD) {
        lens->power = kind == PLOT_KRATKY ? 2 : 4;
        label_append(y->label, lens->power == 2 ? "q²I (%s⁻² cm⁻¹)" : "q⁴I (%s⁻⁴ cm⁻¹)", length);
    } else {
        const bool structure = composite_is_structure(explorer->setup.sample.composite);
        label_append(y->label, "%s%s%s", structure ? "S" : "I",
                     lens->subtract ? " − background" : "", structure ? "" : " (cm⁻¹)");
        focus_up_to(chart, kind == PLOT_LINEAR ? last_rise(live) : NAN);
    }
    if (kind == PLOT_KRATKY && choices->dimensionless)
        normalise(explorer, intensity, chart);
}

/* The same for every curve, so that the plot keeps its size. */
static int fact_rows(PlotKind kind, int width)
{
    const int columns = kind == PLOT_POROD || kind == PLOT_ZIMM ? 44
                        : kind == PLOT_KRATKY                   ? 88
                                                                : 132;
    const int rows = 1 + (columns - 1) / (width > 46 ? width - 2 : 44);
    return rows + (kind <= PLOT_LINEAR && width >= 80 && width < 190 && rows == 1);
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    const PlotKind kind = kind_of(view);
    Chart chart = {.axis = AXIS_Q,
                   .scattering = true,
                   .background = live_readings(explorer).background,
                   .fact_rows = fact_rows(kind, rect.width)};
    set_axes(explorer, state, kind, &chart);
    Series live = chart_series(&explorer->curve);
    live.primary = true;
    chart_add(&chart, live, chart.background, NULL);
    const size_t own = chart.figure.series_count;
    if (own)
        readouts_add(explorer, state, kind, &chart);
    chart_overlay(explorer, &chart);
    if (own && chart.figure.series_count > own && !chart.figure.series[0].label[0])
        text_copy(chart.figure.series[0].label, LABEL_SIZE, "now");
    if (!chart.figure.series_count) {
        const Measurement coming = explorer_measurement(explorer);
        if (coming.count && kind == PLOT_LOGLOG)
            chart.figure.x.range = (Range){lens_x(&chart.lens, coming.x[0]),
                                           lens_x(&chart.lens, coming.x[coming.count - 1])};
    }
    chart_show(explorer, &chart, grid, rect);
}

bool chart_shows_intensity(const Explorer *explorer)
{
    return explorer->view->draw == draw;
}

static void again(Explorer *explorer, void *state, const View *view)
{
    IntensityChoices *choices = &((Intensity *)state)->choices;
    if (kind_of(view) == PLOT_GUINIER)
        choices->form = (GuinierForm)((choices->form + 1) % COUNT_OF(form_names));
    else
        choices->dimensionless = !choices->dimensionless;
    chart_refit(explorer);
}

static void caption(Explorer *explorer, void *state, const View *view, char *text, size_t size)
{
    (void)explorer;
    const IntensityChoices *choices = &((const Intensity *)state)->choices;
    if (kind_of(view) == PLOT_GUINIER)
        snprintf(text, size, "Guinier: %s", form_names[choices->form]);
    else
        snprintf(text, size, "Kratky%s", choices->dimensionless ? ": dimensionless" : "");
}

static bool run_guinier(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Intensity *intensity = state;
    IntensityChoices choices = intensity->choices;
    for (const char *const *word = arguments->words; *word; word++) {
        size_t form = 0;
        while (form < COUNT_OF(form_names) && strcmp(*word, form_names[form]) != 0)
            form++;
        if (form < COUNT_OF(form_names))
            choices.form = (GuinierForm)form;
        else if (!quantity_parse(*word, "", &choices.limit, error) || choices.limit < 0.1 ||
                 choices.limit > 3)
            return FAIL(error, ERROR_USAGE,
                        "guinier takes sphere, rod or sheet, and a limit of qRg from 0.1 to 3");
    }
    if (choices.form != intensity->choices.form && explorer_shows(explorer, "guinier"))
        chart_refit(explorer);
    intensity->choices = choices;
    return true;
}

static bool run_dimensionless(Explorer *explorer, void *state, const Arguments *arguments,
                              Error *error)
{
    (void)explorer;
    return command_switch(arguments, &((Intensity *)state)->choices.dimensionless, error);
}

static bool run_subtract(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    bool *subtract = &((Intensity *)state)->choices.subtract;
    if (!command_switch(arguments, subtract, error))
        return false;
    if (explorer->origin == ORIGIN_USER)
        explorer_say(explorer, "The log-log and linear views %s the background",
                     *subtract ? "leave out" : "include");
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    readouts_update(explorer, state, changed);
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    ((Intensity *)state)->choices = (IntensityChoices){.limit = GUINIER_LIMIT};
}

static void destroy(Explorer *explorer, void *state)
{
    Intensity *intensity = state;
    errand_free(explorer, &intensity->gyration);
    curve_free(explorer, &intensity->probe);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    const IntensityChoices *choices = &((const Intensity *)state)->choices;
    if (choices->form != GUINIER_SPHERE || choices->limit != GUINIER_LIMIT)
        fprintf(out, "guinier %s %.12g\n", form_names[choices->form], choices->limit);
    if (choices->dimensionless)
        fputs("dimensionless on\n", out);
    if (choices->subtract)
        fputs("subtract on\n", out);
}

#define PLOT(kind)                                                                                 \
    .order = 10 * ((kind) + 1), .draw = draw, .mouse = chart_mouse, .detail = &kinds[kind]

static const View views[] = {
    {"loglog", "Log-log", "I(q) on logarithmic axes", PLOT(PLOT_LOGLOG)},
    {"linear", "Linear", "I(q) on linear axes", PLOT(PLOT_LINEAR)},
    {"guinier", "Guinier", "ln I against q²; again for rods and sheets", PLOT(PLOT_GUINIER),
     .again = again, .caption = caption},
    {"kratky", "Kratky", "q²I against q; again for dimensionless", PLOT(PLOT_KRATKY),
     .again = again, .caption = caption},
    {"porod", "Porod", "q⁴I against q", PLOT(PLOT_POROD)},
    {"zimm", "Zimm", "1/I against q²", PLOT(PLOT_ZIMM)},
    {0},
};

static const Command commands[] = {
    {"guinier", "sphere|rod|sheet [LIMIT]", "Choose the Guinier form, or the largest qRg",
     run_guinier, NULL, 0},
    {"dimensionless", "[on|off]", "Scale the Kratky view by Rg and I(0)", run_dimensionless, NULL,
     0},
    {"subtract", "[on|off]", "Take the background off log-log and linear", run_subtract, NULL, 0},
    {0},
};

static const Binding bindings[] = {
    {.key = "1", .command = "view loglog", .help = "Log-log"},
    {.key = "2", .command = "view linear", .help = "Linear"},
    {.key = "3", .command = "view guinier", .help = "Guinier; again for rods and sheets"},
    {.key = "4", .command = "view kratky", .help = "Kratky; again for dimensionless"},
    {.key = "5", .command = "view porod", .help = "Porod"},
    {.key = "6", .command = "view zimm", .help = "Zimm"},
    {.key = "b", .command = "subtract"},
    {0},
};

const Feature intensity_feature = {
    .name = "intensity",
    .title = "Views",
    .state_size = sizeof(Intensity),
    .commands = commands,
    .bindings = bindings,
    .views = views,
    .create = reset,
    .destroy = destroy,
    .update = update,
    .save = save,
    .reset = reset,
};
