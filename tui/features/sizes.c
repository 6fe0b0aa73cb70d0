/* The distribution of one parameter, by number and by volume. */
#include <math.h>
#include <string.h>

#include "tui/views/errand.h"
#include "tui/views/legend.h"

enum { VOLUMES_MAX = 128 }; /* between more points than this, the volume is interpolated */

typedef struct {
    ErrandJob work;
    size_t parameter, count;
    double numbers[]; /* the points, their weights by number, and their weights by volume */
} SizesJob;

/* The selected parameter if it has a spread, or else the first that has; -1 if none has. */
static int chosen(const Explorer *explorer)
{
    const Sample *sample = &explorer->setup.sample;
    Slot slot;
    if (explorer_selected(explorer, &slot) && sample->settings[slot.parameter].spread.width > 0)
        return (int)slot.parameter;
    for (size_t i = 0; i < sample->composite->parameter_count; i++)
        if (sample->settings[i].spread.width > 0 && sample_uses(sample, i))
            return (int)i;
    return -1;
}

/* With every other parameter at its central value. NaN where the model has none, and 0 for a
 * point that breaks its rules, as that drops out of the engine's sums. */
static double volume_at(const SizesJob *own, double value)
{
    Sample single = own->work.job.sample;
    single.settings[own->parameter].value = value;
    Error refusal;
    return sample_check(&single, NULL, &refusal)
               ? sample_volume(&single, (size_t)single.composite->owner[own->parameter])
               : 0;
}

static void normalise(double *weights, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += weights[i];
    for (size_t i = 0; i < count; i++)
        weights[i] /= sum;
}

static bool run_sizes(ErrandJob *work, Instrument *instrument)
{
    (void)instrument;
    SizesJob *own = (SizesJob *)work;
    const Setting *setting = &work->job.sample.settings[own->parameter];
    const Parameter *parameter = &work->job.sample.composite->parameters[own->parameter];
    const size_t room = spread_points(&setting->spread);
    double *x = own->numbers, *number = x + room, *volume = number + room;
    const size_t count = own->count =
        spread_sample(&setting->spread, parameter, setting->value, x, number);
    const size_t stride = 1 + count / VOLUMES_MAX;
    for (size_t i = 0, last = 0; i < count; i++) {
        if (parameter->role == ROLE_ANGLE) {
            x[i] += setting->value;
            volume[i] = NAN;
        } else if (i % stride == 0 || i == count - 1) {
            volume[i] = volume_at(own, x[i]);
            for (size_t k = last + 1; k < i; k++)
                volume[k] = volume[last] +
                            (volume[i] - volume[last]) * (double)(k - last) / (double)(i - last);
            last = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        number[i] = volume[i] == 0 && x[i] != 0 ? 0 : number[i];
        volume[i] *= number[i];
    }
    normalise(number, count);
    normalise(volume, count);
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    if (!(changed & (CHANGED_SAMPLE | CHANGED_SELECTION | CHANGED_VIEW)))
        return;
    const int parameter = explorer_shows(explorer, "sizes") ? chosen(explorer) : -1;
    if (parameter < 0) {
        errand_free(explorer, state);
        return;
    }
    const size_t room = spread_points(&explorer->setup.sample.settings[parameter].spread);
    SizesJob *own =
        errand_create(explorer, state, run_sizes, sizeof *own + 3 * room * sizeof(double));
    if (own) {
        own->parameter = (size_t)parameter;
        errand_submit(explorer, &own->work, PRIORITY_FRONT);
    }
}

static void add_weights(const Explorer *explorer, Chart *chart, Series series, const char *unit,
                        const char *name)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < series.count; i++)
        mean += series.y[i] * series.x[i];
    for (size_t i = 0; i < series.count; i++)
        variance += series.y[i] * pow(series.x[i] - mean, 2);
    if (isnan(mean))
        return;
    chart_add(chart, series, 0, "%s", name);
    chart_fact(chart, name, "mean %s, σ %s", label_quantity(explorer, mean, 5, unit).text,
               label_quantity(explorer, sqrt(variance), 4, unit).text);
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    const Errand *errand = state;
    const SizesJob *own = errand->result;
    if (chosen(explorer) < 0) {
        chart_notice(grid, rect,
                     "No parameter has a distribution. Select a size and press %s to give it one.",
                     explorer_key(explorer, "spread"));
        return;
    }
    if (!own) {
        errand_notice(errand, grid, rect);
        return;
    }
    const Parameter *parameter = &own->work.job.sample.composite->parameters[own->parameter];
    const Spread *spread = &own->work.job.sample.settings[own->parameter].spread;
    const size_t room = spread_points(spread);
    const double *x = own->numbers;
    Chart chart = {.figure.y = {"probability density", .zero = true},
                   .fact_rows = rect.width < 110 ? 3 : 1,
                   .stale = errand_is_stale(errand)};
    chart.figure.x.zero = parameter->role != ROLE_ANGLE && spread->width > 0.02;
    chart.lens.x_factor = label_axis(explorer, &chart.figure.x, parameter->name, parameter->unit);
    chart.lens.y_factor = own->count > 1 ? 1 / (fabs(x[1] - x[0]) * chart.lens.x_factor) : 1;
    const Series number = {x, x + room, .count = own->count,
                           .kind = own->count < 10 ? SERIES_BARS : SERIES_LINE,
                           .tone = chart.stale ? TONE_STALE : TONE_CURVE};
    Series volume = {x, x + 2 * room, .count = own->count, .tone = TONE_CURVE_1,
                     .dash = DASH_DASHED};
    add_weights(explorer, &chart, number, parameter->unit, "by number");
    add_weights(explorer, &chart, volume, parameter->unit, "by volume");
    chart_fact(&chart, shape_names[spread->shape], "%zu points", own->count);
    chart_show(explorer, &chart, grid, rect);
}

static const View views[] = {
    {"sizes", "Sizes", "The size distribution, by number and by volume", 70, draw,
     .mouse = chart_mouse},
    {0},
};

static const Binding bindings[] = {
    {.key = "7", .command = "view sizes", .help = "The size distribution"}, {0}};

const Feature sizes_feature = {
    .name = "sizes",
    .title = "Views",
    .state_size = sizeof(Errand),
    .bindings = bindings,
    .views = views,
    .destroy = errand_destroy,
    .update = update,
};
