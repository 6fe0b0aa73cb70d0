/* P, S, beta and each component apart. */
#include <math.h>
#include <string.h>

#include "tui/views/errand.h"
#include "tui/views/legend.h"

enum { POINTS_MOST = 5000 };

typedef enum { PART_TOTAL, PART_FORM, PART_STRUCTURE, PART_BETA, PART_COUNT } Part;

typedef struct {
    Errand errand;
    bool factors; /* only S and beta, on linear axes */
} PartsView;

typedef struct {
    ErrandJob work;
    size_t count;
    double forward[COMPONENTS_MAX]; /* S(0) */
    double numbers[];               /* q, I, then the parts of each component */
} PartsJob;

static size_t column(const PartsJob *own, size_t component, Part part)
{
    return (2 + component * PART_COUNT + part) * own->count;
}

static bool is_structure(const Component *component)
{
    return component->form->kind == KIND_STRUCTURE;
}

static bool run_parts(ErrandJob *work, Instrument *instrument)
{
    PartsJob *own = (PartsJob *)work;
    Job *job = &work->job;
    Engine *engine = instrument_engine(instrument);
    const Composite *composite = job->sample.composite;
    double *numbers = own->numbers;
    const Points points = {own->count, numbers, NULL};
    if (!engine_evaluate(engine, &job->sample, &job->method, points, numbers + own->count, NULL,
                         &job->error))
        return false;
    for (size_t k = 0; k < composite->component_count; k++) {
        const Component *component = &composite->components[k];
        const Parts parts = {.total = numbers + column(own, k, PART_TOTAL),
                             .form = numbers + column(own, k, PART_FORM),
                             .structure = numbers + column(own, k, PART_STRUCTURE),
                             .beta = numbers + column(own, k, PART_BETA)};
        if (!engine_parts(engine, &job->sample, &job->method, k, points, parts, NULL, &job->error))
            return false;
        const double q = 0;
        const Parts origin = is_structure(component) ? (Parts){.total = &own->forward[k]}
                                                     : (Parts){.structure = &own->forward[k]};
        if ((component->structure || is_structure(component)) &&
            !engine_parts(engine, &job->sample, &job->method, k, (Points){1, &q, NULL}, origin,
                          NULL, &job->error))
            return false;
    }
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    if (!(changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_VIEW | CHANGED_METHOD)))
        return;
    if (!explorer_shows(explorer, "parts")) {
        errand_free(explorer, state);
        return;
    }
    const Measurement live = explorer_measurement(explorer);
    const size_t stride = 1 + live.count / POINTS_MOST, count = (live.count + stride - 1) / stride;
    const size_t columns = 2 + PART_COUNT * explorer->setup.sample.composite->component_count;
    PartsJob *own =
        errand_create(explorer, state, run_parts, sizeof *own + columns * count * sizeof(double));
    if (!own)
        return;
    own->count = count;
    for (size_t i = 0; i < count; i++)
        own->numbers[i] = live.x[i * stride];
    errand_submit(explorer, &own->work, PRIORITY_FRONT);
}

/* What multiplies a component in I. The factors of a product have no scale of their own. */
static double scale_of(const Sample *sample, size_t k)
{
    const Composite *composite = sample->composite;
    const Component *component = &composite->components[k];
    for (size_t other = 0; other < composite->component_count; other++)
        if (other != k && composite->components[other].term == component->term)
            return 1;
    return sample->settings[PARAMETER_SCALE].value *
           (component->scale < 0 ? 1 : sample->settings[component->scale].value);
}

static Readings readings_of(const PartsJob *own, size_t start)
{
    return (Readings){own->count, own->numbers, own->numbers + start, 0};
}

static void add_part(Chart *chart, Readings readings, double scale, const char *prefix,
                     const char *name)
{
    const size_t n = chart->figure.series_count;
    const Series series = {readings.q, readings.intensity, .count = readings.count,
                           .tone = chart->stale ? TONE_STALE
                                   : n          ? tone_curve(n - 1)
                                                : TONE_CURVE,
                           .dash = n ? dash_broken(n - 1) : DASH_SOLID};
    chart->lens.y_factor = scale;
    if (scale != 0)
        chart_add(chart, series, 0, "%s%s", prefix, name);
    chart->lens.y_factor = 1;
}

static void add_structure(const PartsJob *own, size_t k, Chart *chart)
{
    const Sample *sample = &own->work.job.sample;
    const Component *component = &sample->composite->components[k];
    const Readings structure =
        readings_of(own, column(own, k, is_structure(component) ? PART_TOTAL : PART_STRUCTURE));
    char name[FACT_SIZE];
    add_part(chart, structure, 1, component->prefix, "S");
    snprintf(name, sizeof name, "%sS(0)", component->prefix);
    chart_fact(chart, name, "%s", pretty_number(own->forward[k], 5).text);
    snprintf(name, sizeof name, "%sS peak", component->prefix);
    label_turn(chart, name, readout_peak(structure), 0);
    if (component->beta_mode >= 0) {
        snprintf(name, sizeof name, "%sβ", component->prefix);
        chart_fact(chart, name, "%s",
                   sample->settings[component->beta_mode].value != 0 ? "in use" : "not in use");
    }
}

static void add_component(const PartsJob *own, size_t k, bool factors, Chart *chart)
{
    const Sample *sample = &own->work.job.sample;
    const Component *component = &sample->composite->components[k];
    const bool mixture = sample->composite->component_count > 1;
    if (mixture && !factors && !is_structure(component))
        add_part(chart, readings_of(own, column(own, k, PART_TOTAL)), scale_of(sample, k),
                 component->prefix, component->form->name);
    if (component->structure && !factors)
        add_part(chart, readings_of(own, column(own, k, PART_FORM)), scale_of(sample, k),
                 component->prefix, "P");
    if (component->structure || is_structure(component))
        add_structure(own, k, chart);
    if (!component->form->has_amplitude || (mixture && !component->structure && !factors))
        return;
    add_part(chart, readings_of(own, column(own, k, PART_BETA)), 1, component->prefix, "β");
    /* Its zeros would stretch a log axis, where S has already brought 1 into view. */
    chart->figure.series[chart->figure.series_count - 1].guide = component->structure && !factors;
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    const PartsView *parts = state;
    const PartsJob *own = parts->errand.result;
    if (!own || !own->count) {
        errand_notice(&parts->errand, grid, rect);
        return;
    }
    const Sample *sample = &own->work.job.sample;
    Chart chart = {.figure.x.log = true,
                   .scattering = true,
                   .fact_rows = rect.width < 70 ? 3 : 2,
                   .stale = errand_is_stale(&parts->errand)};
    chart.figure.y = parts->factors ? (PlotAxis){"S, β", .zero = true}
                                    : (PlotAxis){"I, P (cm⁻¹); S, β", .log = true};
    chart.lens.x_factor = label_axis(explorer, &chart.figure.x, "q", "1/Ang");
    const Readings total = readings_of(own, own->count);
    if (!parts->factors)
        add_part(&chart, total, 1, "", "I");
    for (size_t k = 0; k < sample->composite->component_count; k++)
        add_component(own, k, parts->factors, &chart);
    if (!chart.figure.series_count) {
        chart_notice(
            grid, rect,
            "This model has no structure factor and no β. Press %s to add a structure factor.",
            explorer_key(explorer, "structure"));
        return;
    }
    label_turn(&chart, "I peak", readout_peak(total), 0);
    char name[FACT_SIZE];
    snprintf(name, sizeof name, "I(%s)", pretty_number(lens_x(&chart.lens, total.q[0]), 4).text);
    chart_fact(&chart, name, "%s", pretty_number(total.intensity[0], 6).text);
    chart_show(explorer, &chart, grid, rect);
}

static void again(Explorer *explorer, void *state, const View *view)
{
    (void)explorer, (void)view;
    PartsView *parts = state;
    parts->factors = !parts->factors;
}

static bool run_factors(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)explorer;
    return command_switch(arguments, &((PartsView *)state)->factors, error);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    if (((const PartsView *)state)->factors)
        fputs("factors on\n", out);
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    ((PartsView *)state)->factors = false;
}

static const View views[] = {
    {"parts", "Parts", "P, S, β and each component; again for S and β alone", 90, draw,
     .again = again, .mouse = chart_mouse},
    {0},
};

static const Command commands[] = {
    {"factors", "[on|off]", "Show only S and β in the parts view", run_factors, NULL, 0},
    {0},
};

static const Binding bindings[] = {
    {.key = "9", .command = "view parts", .help = "P, S, β and each component apart"}, {0}};

const Feature parts_feature = {
    .name = "parts",
    .title = "Views",
    .state_size = sizeof(PartsView),
    .commands = commands,
    .bindings = bindings,
    .views = views,
    .destroy = errand_destroy,
    .update = update,
    .save = save,
    .reset = reset,
};
