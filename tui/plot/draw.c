/* A figure in cells. */
#include <limits.h>
#include <math.h>

#include "tui/plot/frame.h"
#include "tui/plot/trace.h"

enum { SAMPLE_WIDTH = 3, LEGEND_WIDTH_LEAST = 28 };

static bool inside(double fraction)
{
    return fraction >= -1e-6 && fraction <= 1 + 1e-6;
}

static void draw_guide(Trace *trace, const Mark *mark)
{
    Canvas *canvas = &trace->canvas;
    const double x = trace_x(trace, mark->x), y = trace_y(trace, mark->y);
    canvas->dash = DASH_DOTTED;
    canvas->marker = mark->kind == MARK_X ? ':' : '.';
    if (mark->kind == MARK_X)
        canvas_line(canvas, x, 0, x, canvas->height);
    else if (mark->kind == MARK_Y)
        canvas_line(canvas, 0, y, canvas->width, y);
    canvas_paint(canvas, STYLE(mark->tone));
    canvas->marker = 0;
}

/* Beside a column: to the right if there is room. */
static void label_beside(Grid *grid, Rect area, int column, int row, const Mark *mark)
{
    const int right = area.x + area.width - column - 2, left = column - 1 - area.x;
    if (glyphs_width(mark->label, grid->ascii) <= right || right >= left)
        grid_text(grid, column + 2, row, right, STYLE(mark->tone), mark->label);
    else
        grid_text_right(grid, area.x, row, left, STYLE(mark->tone), mark->label);
}

/* A heavy stretch of the x axis. */
static void draw_span(const Figure *figure, const Mark *mark, Grid *grid, Rect area)
{
    const double from = fmax(axis_fraction(&figure->x, mark->x), 0);
    const double to = axis_fraction(&figure->x, mark->x_end);
    if (!(from <= 1 && to >= from))
        return;
    const int row = area.y + area.height;
    for (int x = frame_column(area, from); x <= frame_column(area, fmin(to, 1)); x++) {
        const Cell *cell = grid_at(grid, x, row);
        if (cell && cell->style.tone == TONE_AXIS && cell->glyph == (grid->ascii ? '-' : L'─'))
            grid_put(grid, x, row, L'━', STYLE(mark->tone));
    }
}

static void draw_mark(const Figure *figure, const Mark *mark, Grid *grid, Rect area)
{
    const double x = axis_fraction(&figure->x, mark->x), y = axis_fraction(&figure->y, mark->y);
    if (mark->kind == MARK_X && inside(x)) {
        label_beside(grid, area, frame_column(area, x), area.y, mark);
    } else if (mark->kind == MARK_Y && inside(y)) {
        grid_text_right(grid, area.x, frame_row(area, y), area.width, STYLE(mark->tone),
                        mark->label);
    } else if (mark->kind == MARK_POINT && inside(x) && inside(y)) {
        grid_put(grid, frame_column(area, x), frame_row(area, y), L'◆', STYLE(mark->tone));
        label_beside(grid, area, frame_column(area, x), frame_row(area, y), mark);
    }
}

static void draw_series(const Figure *figure, Grid *grid, Rect area)
{
    Trace trace;
    if (!trace_open(&trace, grid, area, &figure->x, &figure->y))
        return;
    for (size_t i = 0; i < figure->mark_count; i++)
        draw_guide(&trace, &figure->marks[i]);
    const Series *primary = figure_primary(figure), *end = figure->series + figure->series_count;
    for (const Series *series = figure->series; series < end; series++)
        if (series != primary)
            trace_series(&trace, series);
    if (primary)
        trace_series(&trace, primary);
    for (const Series *series = figure->series; series < end; series++)
        if (series != primary)
            trace_uncover(&trace, series);
    canvas_close(&trace.canvas);
}

static void draw_cursor(const Figure *figure, Grid *grid, Rect area)
{
    const double x = axis_fraction(&figure->x, figure->cursor_x);
    const double y = axis_fraction(&figure->y, figure->cursor_y);
    if (!inside(x))
        return;
    const int column = frame_column(area, x);
    for (int row = area.y; row < area.y + area.height; row++) {
        const Cell *cell = grid_at(grid, column, row);
        if (cell && cell->glyph == ' ' && cell->style.tone == TONE_TEXT)
            grid_put(grid, column, row, L'┊', STYLE_WITH(TONE_CURSOR, STYLE_DIM));
    }
    if (inside(y))
        grid_put(grid, column, frame_row(area, y), grid->ascii ? 'O' : L'●', STYLE(TONE_CURSOR));
}

/* How much of the picture the legend would hide. */
static int cover(const Grid *grid, Rect box, const Series *const *entries, bool right)
{
    int cells = 0;
    for (int row = 0; row < box.height; row++) {
        const int width = SAMPLE_WIDTH + 2 + glyphs_width(entries[row]->label, grid->ascii);
        for (int x = 0; x < box.width && (right || x < width); x++) {
            const Cell *cell = grid_at(grid, box.x + x, box.y + row);
            if (cell && cell->glyph != ' ' && cell->style.tone != TONE_MARK)
                cells++;
        }
    }
    return cells;
}

/* The emptiest corner, with long labels cut short if that hides less. The lower left, where
 * scattering leaves room, is preferred. */
static Rect place_legend(const Grid *grid, Rect area, Rect box, const Series *const *entries)
{
    Rect best = box;
    int least = INT_MAX;
    for (int cuts = 0; cuts == 0 || box.width >= LEGEND_WIDTH_LEAST;
         cuts++, box.width = box.width * 7 / 8) {
        for (int corner = 0; corner < 4; corner++) {
            const bool right = corner == 1 || corner == 3, top = corner == 1 || corner == 2;
            box.x = right ? area.x + area.width - box.width : area.x + 1;
            box.y = top ? area.y : area.y + area.height - box.height;
            const int cost = cover(grid, box, entries, right) + 2 * (corner > 0) + 2 * cuts;
            if (cost < least) {
                least = cost;
                best = box;
            }
        }
    }
    return best;
}

static void draw_legend(const Figure *figure, Grid *grid, Rect area)
{
    const Series *entries[FIGURE_SERIES];
    int count = 0, width = 0;
    for (size_t i = 0; i < figure->series_count; i++) {
        const int columns = glyphs_width(figure->series[i].label, grid->ascii);
        if (columns)
            entries[count++] = &figure->series[i];
        width = columns > width ? columns : width;
    }
    const int rows = area.height * 2 / 3;
    if (count == 0 || rows < 2 || area.width < 16)
        return;
    Rect box = {0, 0, width + SAMPLE_WIDTH + 1, count < rows ? count : rows};
    box.width = box.width < area.width - 1 ? box.width : area.width - 1;
    box = place_legend(grid, area, box, entries);
    for (int row = 0; row < box.height; row++) {
        Rect line = {box.x, box.y + row, box.width, 1};
        if (row == box.height - 1 && count > box.height) {
            grid_append(grid, &line, STYLE(TONE_DIM), "and %d more", count - row);
            break;
        }
        const Rect sample = rect_cut_left(&line, SAMPLE_WIDTH);
        grid_fill(grid, (Rect){box.x - 1, line.y, SAMPLE_WIDTH + 1, 1}, ' ', STYLE(TONE_LABEL));
        trace_sample(grid, sample, entries[row]);
        grid_append(grid, &line, STYLE(entries[row]->tone), " %s", entries[row]->label);
    }
}

Rect figure_draw(const Figure *figure, Grid *grid, Rect rect)
{
    Figure fitted = *figure;
    figure_hold(&fitted, &(Held){0});
    const Rect area = frame_area(rect, !figure->no_x_labels);
    if (area.width <= 0 || area.height <= 0)
        return area;
    draw_series(&fitted, grid, area);
    frame_draw(grid, rect, area, &fitted.x, &fitted.y, !figure->no_x_labels);
    for (const Mark *mark = figure->marks; mark < figure->marks + figure->mark_count; mark++) {
        if (mark->kind == MARK_SPAN && area.y + area.height < rect.y + rect.height)
            draw_span(&fitted, mark, grid, area);
        draw_mark(&fitted, mark, grid, area);
    }
    if (!figure->no_legend)
        draw_legend(&fitted, grid, area);
    if (figure->has_cursor)
        draw_cursor(&fitted, grid, area);
    return area;
}

bool figure_write_text(const Figure *figure, int width, int height, bool ascii, FILE *out)
{
    Grid grid = {.ascii = ascii};
    Rect rect;
    if (!frame_page(&grid, width, height, figure->title, &rect))
        return false;
    figure_draw(figure, &grid, rect);
    grid_write(&grid, out);
    grid_free(&grid);
    return true;
}
