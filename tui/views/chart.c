#include "tui/views/chart.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "compute/base/text.h"
#include "tui/plot/axis.h"
#include "tui/views/window.h"

enum { PLOT_ROWS_LEAST = 8, FACT_GAP = 2 };

static double factor(double value)
{
    return value == 0 ? 1 : value;
}

double lens_x(const Lens *lens, double x)
{
    x *= factor(lens->x_factor);
    return lens->square_x ? x * x : x;
}

double lens_source(const Lens *lens, double plotted)
{
    return (lens->square_x ? sqrt(fmax(plotted, 0)) : plotted) / factor(lens->x_factor);
}

double lens_y(const Lens *lens, double x, double y)
{
    y *= factor(lens->y_factor) * (lens->power ? pow(x * factor(lens->x_factor), lens->power) : 1);
    if (lens->log_y || lens->invert_y)
        return y > 0 ? (lens->log_y ? log(y) : 1 / y) : NAN;
    return y;
}

/* To first order. */
static double lens_error(const Lens *lens, double x, double y, double error)
{
    if (lens->log_y)
        return error / y;
    return lens->invert_y ? lens_y(lens, x, y) * error / y : lens_y(lens, x, error);
}

Series chart_series(const Curve *curve)
{
    return (Series){.x = curve->measurement.x,
                    .y = curve->values,
                    .count = curve->measurement.count,
                    .tone = curve->stale ? TONE_STALE : TONE_CURVE};
}

static bool is_clear(const Lens *lens)
{
    return factor(lens->x_factor) == 1 && factor(lens->y_factor) == 1 && !lens->power &&
           !lens->square_x && !lens->log_y && !lens->invert_y && !lens->subtract;
}

static Series look_through(Chart *chart, Series series, double background)
{
    const Lens *lens = &chart->lens;
    if (is_clear(lens) || !series.x || !series.y)
        return series;
    double *x = figure_numbers(&chart->figure, series.count);
    double *y = figure_numbers(&chart->figure, series.count);
    double *dy = series.dy ? figure_numbers(&chart->figure, series.count) : NULL;
    for (size_t i = 0; x && y && i < series.count; i++) {
        const double net = series.y[i] - (lens->subtract ? background : 0);
        x[i] = lens_x(lens, series.x[i]);
        y[i] = lens_y(lens, series.x[i], net);
        if (dy)
            dy[i] = lens_error(lens, series.x[i], net, series.dy[i]);
    }
    series.x = x;
    series.y = y;
    series.dy = dy;
    return series;
}

void chart_add(Chart *chart, Series series, double background, const char *label, ...)
{
    va_list arguments;
    va_start(arguments, label);
    if (label)
        vsnprintf(series.label, sizeof series.label, label, arguments);
    va_end(arguments);
    figure_add(&chart->figure, look_through(chart, series, background), NULL);
}

void chart_mark(Chart *chart, Mark mark, const char *label, ...)
{
    va_list arguments;
    va_start(arguments, label);
    if (label)
        vsnprintf(mark.label, sizeof mark.label, label, arguments);
    va_end(arguments);
    mark.y = lens_y(&chart->lens, mark.x, mark.y - (chart->lens.subtract ? chart->background : 0));
    mark.x = lens_x(&chart->lens, mark.x);
    mark.x_end = lens_x(&chart->lens, mark.x_end);
    figure_mark(&chart->figure, mark, NULL);
}

PRINTF_LIKE(4, 0)
static void add_fact(Fact *facts, size_t *count, const char *name, const char *value,
                     va_list arguments)
{
    if (*count == FACTS_MAX)
        return;
    Fact *fact = &facts[(*count)++];
    text_copy(fact->name, sizeof fact->name, name);
    vsnprintf(fact->value, sizeof fact->value, value, arguments);
}

void chart_fact(Chart *chart, const char *name, const char *value, ...)
{
    va_list arguments;
    va_start(arguments, value);
    add_fact(chart->facts, &chart->fact_count, name, value, arguments);
    va_end(arguments);
}

void chart_reading(Chart *chart, const char *name, const char *value, ...)
{
    va_list arguments;
    va_start(arguments, value);
    add_fact(chart->readings, &chart->reading_count, name, value, arguments);
    va_end(arguments);
}

void chart_overlay(Explorer *explorer, Chart *chart)
{
    for (const Feature *const *feature = features; *feature; feature++)
        if ((*feature)->overlay)
            (*feature)->overlay->add(explorer, explorer_state(explorer, *feature), chart);
}

void chart_notice(Grid *grid, Rect rect, const char *format, ...)
{
    char text[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    rect = rect_inset(
        rect, (int)fmax(2, (rect.width - fmin(glyphs_width(text, grid->ascii), 60)) / 2), 0);
    const int lines = grid_wrap(grid, (Rect){.width = rect.width}, 0, STYLE(TONE_DIM), text);
    rect_cut_top(&rect, (rect.height - lines) / 2);
    grid_wrap(grid, rect, 0, STYLE(TONE_DIM), text);
}

static void refit(Window *window)
{
    window->zoom = window->height = (Range){0};
    window->held = (Held){0};
    window->drawn = false;
}

Window *window_of(const Explorer *explorer)
{
    Window *window = explorer_state(explorer, &chart_feature);
    if (window->view != explorer->view) {
        window->view = explorer->view;
        window->has_cursor &= window->of_intensity && chart_shows_intensity(explorer);
        window->of_intensity = chart_shows_intensity(explorer);
        refit(window);
    }
    return window;
}

void chart_refit(Explorer *explorer)
{
    refit(window_of(explorer));
}

Range chart_zoom(const Explorer *explorer)
{
    const Range zoom = window_of(explorer)->zoom;
    return zoom.high > zoom.low ? zoom : (Range){-INFINITY, INFINITY};
}

bool chart_cursor(const Explorer *explorer, double *x)
{
    const Window *window = window_of(explorer);
    *x = window->cursor;
    return window->has_cursor && !isnan(window->cursor);
}

bool chart_align(const Explorer *explorer, Chart *strip)
{
    const Window *window = window_of(explorer);
    if (!window->drawn)
        return false;
    strip->figure.x = window->x;
    strip->lens = (Lens){.x_factor = window->lens.x_factor, .square_x = window->lens.square_x};
    strip->axis = window->axis;
    strip->scattering = window->scattering;
    strip->figure.has_cursor = window->has_cursor;
    strip->figure.cursor_x = lens_x(&window->lens, window->cursor);
    strip->figure.cursor_y = NAN;
    return true;
}

bool window_rehearse(Explorer *explorer, Grid *grid, Capture *capture, void *context)
{

    *grid = (Grid){.ascii = explorer->ascii, .shades = true};
    const Rect size = explorer->view_rect;
    if (!grid_resize(grid, size.width > 80 ? size.width : 80, size.height > 24 ? size.height : 24))
        return false;
    Window *window = window_of(explorer);
    window->capture = capture;
    window->capture_context = context;
    explorer_draw_view(explorer, grid, grid_rect(grid));
    window->capture = NULL;
    return true;
}

static void fit_axes(Window *window, Figure *figure, const Lens *lens)
{
    if (strcmp(window->x.label, figure->x.label) != 0 ||
        strcmp(window->y.label, figure->y.label) != 0)
        window->held = (Held){0};
    /* x is fitted first and alone, since y is fitted to the part that is zoomed to. */
    const PlotAxis y = figure->y;
    figure->y.range = (Range){1, 10};
    figure_hold(figure, &window->held);
    window->whole = figure->x.range;
    window->extent = figure_extent(figure);
    const Range zoom = {lens_x(lens, window->zoom.low), lens_x(lens, window->zoom.high)};
    if (zoom.low > window->extent.high || zoom.high < window->extent.low)
        window->zoom = (Range){0};
    else if (axis_is_set(&(PlotAxis){.log = figure->x.log, .range = zoom}))
        figure->x.range = zoom;
    figure->y.range = window->height;
    if (!axis_is_set(&figure->y))
        figure->y = y;
    figure_hold(figure, &window->held);
}

/* Where the view has not said what is under the cursor, that comes from the line. */
static void place_cursor(Window *window, Chart *chart)
{
    Figure *figure = &chart->figure;
    const Series *series = figure_primary(figure);
    if (!window->has_cursor || !series || figure->has_cursor)
        return;
    const double x = lens_x(&chart->lens, window->cursor);
    if (!(x >= fmin(window->extent.low, window->whole.low) &&
          x <= fmax(window->extent.high, window->whole.high)))
        window->cursor = lens_source(&chart->lens, axis_value(&figure->x, 0.5));
    figure->has_cursor = true;
    figure->cursor_x = lens_x(&chart->lens, window->cursor);
    figure->cursor_y = figure_value(figure, series, figure->cursor_x);
    chart_reading(chart, figure->x.label, "%s", pretty_number(figure->cursor_x, 5).text);
    chart_reading(chart, figure->y.label, "%s", pretty_number(figure->cursor_y, 5).text);
}

/* Each fact goes in the first row with room, so a long one does not shut out those after it. */
static void draw_facts(const Fact *facts, size_t count, Tone tone, Grid *grid, Rect rect)
{
    int used[FACTS_MAX] = {0};
    for (const Fact *fact = facts; fact < facts + count; fact++) {
        const int name = glyphs_width(fact->name, grid->ascii);
        const int width = name + (name > 0) + glyphs_width(fact->value, grid->ascii);
        int row = 0;
        while (row < rect.height && used[row] && used[row] + width > rect.width)
            row++;
        if (row == rect.height)
            continue;
        Rect line = {rect.x + used[row], rect.y + row, rect.width - used[row], 1};
        grid_append(grid, &line, STYLE(TONE_DIM), "%s%s", fact->name, name ? " " : "");
        grid_append(grid, &line, STYLE(tone), "%s", fact->value);
        used[row] += width + FACT_GAP;
    }
}

static Rect cut_rows(Rect *rect, int rows)
{
    const int spare = (int)fmin(rect->height - PLOT_ROWS_LEAST, FACTS_MAX);
    return rect_inset(rect_cut_bottom(rect, rows < spare ? rows : spare), 1, 0);
}

Rect chart_show(Explorer *explorer, Chart *chart, Grid *grid, Rect rect)
{
    Window *window = window_of(explorer);
    Figure *figure = &chart->figure;
    fit_axes(window, figure, &chart->lens);
    place_cursor(window, chart);
    const Rect readings = cut_rows(&rect, figure->has_cursor ? 1 + (rect.width < 60) : 0);
    const Rect facts = cut_rows(&rect, window->no_facts ? 0 : chart->fact_rows);
    draw_facts(chart->readings, chart->reading_count, TONE_CURSOR, grid, readings);
    draw_facts(chart->facts, chart->fact_count, chart->stale ? TONE_STALE : TONE_VALUE, grid,
               facts);
    const Rect area = figure_draw(figure, grid, rect);
    if (window->capture)
        window->capture(window->capture_context, figure, NULL);
    window->drawn = true;
    window->area = area;
    window->x = figure->x;
    window->y = figure->y;
    window->lens = chart->lens;
    window->axis = chart->axis;
    window->scattering = chart->scattering;
    figure_free(figure);
    return area;
}

Rect chart_show_heat(Explorer *explorer, const Heat *heat, Grid *grid, Rect rect)
{
    const Window *window = window_of(explorer);
    if (window->capture)
        window->capture(window->capture_context, NULL, heat);
    return heat_draw(heat, grid, rect);
}
