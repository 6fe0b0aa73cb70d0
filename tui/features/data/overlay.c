/* Data, the smeared model and the residuals in the curve views. */
#include <math.h>
#include <string.h>

#include "tui/features/data/state.h"
#include "tui/views/legend.h"

enum {
    LEGEND_SETS_MAX = 4,
    RESIDUAL_ROWS_LEAST = 5,
    RESIDUAL_ROWS_MOST = 11,
    ROOMY_ROWS = 20, /* in a lower view, the read-outs give way to the data */
};

/* A detector's rings go with the curves of I(q). */
static bool belongs(const DataSet *set, Axis axis)
{
    return (set->measurement.axis == AXIS_DETECTOR ? AXIS_Q : set->measurement.axis) == axis;
}

static Series points_of(const Picture *picture, Layer layer, size_t index, size_t first, size_t end)
{
    return (Series){.x = picture->x + first,
                    .y = picture->y[layer] + first,
                    .dy = layer == LAYER_DATA && picture->dy ? picture->dy + first : NULL,
                    .count = end - first,
                    .kind = SERIES_POINTS,
                    .tone = tone_data(index),
                    .dash = (Dash)(index % DASH_COUNT)};
}

static void add_left_out(Chart *chart, const Picture *picture, size_t index, size_t first,
                         size_t end)
{
    Series series = points_of(picture, LAYER_DATA, index, first, end);
    series.dy = NULL;
    series.tone = TONE_STALE;
    if (first < end)
        chart_add(chart, series, chart->background, NULL);
}

static void add_points(Chart *chart, const DataState *data, size_t index, bool labelled)
{
    const Picture *picture = &data->comparison.pictures[index];
    const Series series = points_of(picture, LAYER_DATA, index, picture->first, picture->end);
    char how[32] = "";
    if (picture->stride > 1)
        snprintf(how, sizeof how, ", 1 in %zu", picture->stride);
    else if (picture->side)
        snprintf(how, sizeof how, ", in rings");
    chart_add(chart, series, chart->background, "%s%s", labelled ? data->labels[index] : "",
              labelled ? how : "");
}

/* What sets the model at this set's points apart from the view's own curve, or NULL. */
static const char *difference(const Explorer *explorer, const DataSet *set)
{
    const Measurement *measurement = &set->measurement;
    if (measurement->axis == AXIS_SESANS)
        return measurement->resolution.acceptance ? "with acceptance" : NULL;
    if (measurement->axis == AXIS_DETECTOR)
        return "model in rings";
    const bool own = resolution_is_ideal(&explorer->setup.resolution) &&
                     !resolution_is_ideal(&measurement->resolution);
    return own ? "smeared" : NULL;
}

void overlay_add(Explorer *explorer, void *state, Chart *chart)
{
    const DataState *data = state;
    const Selection *selection = &data->selection;
    const char *labelled = NULL;
    size_t shown = 0;
    for (size_t i = 0; i < selection->count; i++)
        if (belongs(&selection->sets[i], chart->axis) && data->comparison.pictures[i].count)
            add_points(chart, data, i, shown++ < LEGEND_SETS_MAX);
    if (shown && chart->fact_rows > 1 && explorer->view_rect.height < ROOMY_ROWS)
        chart->fact_rows = 1;
    for (size_t i = 0; i < selection->count; i++) {
        const Picture *picture = &data->comparison.pictures[i];
        const char *label = difference(explorer, &selection->sets[i]);
        if (!belongs(&selection->sets[i], chart->axis) || picture->count == 0)
            continue;
        const bool stale = comparison_is_stale(data);
        const Series model = {.x = picture->x,
                              .y = picture->y[LAYER_MODEL],
                              .count = picture->count,
                              .tone = stale ? TONE_STALE : TONE_GOOD};
        if (label && picture->has_model)
            chart_add(chart, model, chart->background, "%s", label == labelled ? "" : label);
        labelled = label ? label : labelled;
        add_left_out(chart, picture, i, 0, picture->first);
        add_left_out(chart, picture, i, picture->end, picture->count);
    }
}

/* The axis of the view, if it is one that data go on. */
static bool view_axis(const Explorer *explorer, Axis *axis)
{
    *axis = chart_shows_intensity(explorer) ? AXIS_Q : AXIS_SESANS;
    return *axis == AXIS_Q || explorer_shows(explorer, "sesans");
}

int residuals_height(Explorer *explorer, void *state, int width, int room)
{
    (void)width;
    const DataState *data = state;
    Axis axis;
    bool any = false;
    for (size_t i = 0; i < data->selection.count && view_axis(explorer, &axis); i++)
        any |= belongs(&data->selection.sets[i], axis);
    if (!any || data->hide_residuals || room < RESIDUAL_ROWS_LEAST - 2)
        return 0;
    /* An odd number, so that zero has a row of its own. */
    return (int)fmin(fmax(room / 3.0, RESIDUAL_ROWS_LEAST), RESIDUAL_ROWS_MOST) | 1;
}

/* Even about zero, and in steps, so that it holds still. */
static Range residual_range(const Figure *figure)
{
    static const double steps[] = {1, 2, 4, 6};
    double largest = 0, limit = 0;
    for (const Series *series = figure->series; series < figure->series + figure->series_count;
         series++)
        for (size_t i = 0; i < series->count; i++)
            if (isfinite(series->y[i]) && series->x[i] >= figure->x.range.low &&
                series->x[i] <= figure->x.range.high)
                largest = fmax(largest, fabs(series->y[i]));
    for (size_t step = 2; limit < fmax(largest, 1); step++) {
        const size_t decade = step / COUNT_OF(steps);
        limit = steps[step % COUNT_OF(steps)] * pow(10, (double)decade);
    }
    return (Range){-limit, limit};
}

/* That of the point nearest to the cursor, or NaN. */
static double residual_at_cursor(const Figure *figure)
{
    double nearest = INFINITY, residual = NAN;
    for (size_t s = 0; figure->has_cursor && s < figure->series_count; s++) {
        const Series *series = &figure->series[s];
        for (size_t i = 0; i < series->count; i++) {
            const double distance = fabs(series->x[i] - figure->cursor_x);
            residual = distance < nearest ? series->y[i] : residual;
            nearest = fmin(nearest, distance);
        }
    }
    return residual;
}

void residuals_draw(Explorer *explorer, void *state, Grid *grid, Rect rect)
{
    const DataState *data = state;
    Chart strip = {0};
    Axis axis;
    if (!view_axis(explorer, &axis) || !chart_align(explorer, &strip))
        return;
    for (size_t i = 0; i < data->selection.count; i++) {
        const Picture *picture = &data->comparison.pictures[i];
        if (belongs(&data->selection.sets[i], axis) && picture->has_model)
            chart_add(&strip, points_of(picture, LAYER_RESIDUALS, i, picture->first, picture->end),
                      0, NULL);
    }
    strip.figure.y = (PlotAxis){"(data - model)/σ", .range = residual_range(&strip.figure)};
    const double at_cursor = residual_at_cursor(&strip.figure);
    if (!isnan(at_cursor))
        label_append(strip.figure.y.label, " = %.1f", at_cursor);
    strip.figure.no_legend = strip.figure.no_x_labels = true;
    figure_mark(&strip.figure, (Mark){.kind = MARK_Y, .tone = TONE_MARK}, NULL);
    figure_draw(&strip.figure, grid, rect);
    figure_free(&strip.figure);
}
