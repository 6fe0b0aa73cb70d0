#include "tui/plot/frame.h"

#include <math.h>

#include "tui/plot/canvas.h"

enum { COLUMNS_PER_LABEL = 8, TITLE_ROW_FROM = 8 };

Rect frame_area(Rect rect, bool x_labels)
{
    if (rect.width < FRAME_GUTTER + 6 || rect.height < (x_labels ? 4 : 2))
        return rect;
    rect_cut_top(&rect, rect.height >= TITLE_ROW_FROM);
    rect_cut_left(&rect, FRAME_GUTTER);
    rect_cut_bottom(&rect, x_labels ? 2 : 0);
    return rect;
}

int frame_column(Rect area, double fraction)
{
    return area.x + (int)lround(fraction * (area.width * DOTS_ACROSS - 1)) / DOTS_ACROSS;
}

int frame_row(Rect area, double fraction)
{
    return area.y + (int)lround((1 - fraction) * (area.height * DOTS_DOWN - 1)) / DOTS_DOWN;
}

static void draw_y(Grid *grid, Rect rect, Rect area, const PlotAxis *axis)
{
    const int most = axis->log ? area.height * 2 / 5 : area.height / 3 + 1;
    const Ticks ticks = axis_ticks(axis, most, grid->ascii);
    grid_fill(grid, (Rect){area.x - 1, area.y, 1, area.height}, L'│', STYLE(TONE_AXIS));
    int taken = -1;
    for (const Tick *tick = ticks.ticks; tick < ticks.ticks + ticks.count; tick++) {
        const int row = frame_row(area, tick->fraction);
        grid_put(grid, area.x - 1, row, L'┤', STYLE(TONE_AXIS));
        if (row == taken || !tick->label.text[0] ||
            glyphs_width(tick->label.text, grid->ascii) >= FRAME_GUTTER)
            continue;
        grid_text_right(grid, area.x - FRAME_GUTTER, row, FRAME_GUTTER - 1, STYLE(TONE_LABEL),
                        tick->label.text);
        taken = row;
    }
    const int right = rect.x + rect.width;
    if (area.y > rect.y)
        grid_text(grid, area.x - FRAME_GUTTER + 1, area.y - 1, right - area.x + FRAME_GUTTER - 1,
                  STYLE(TONE_LABEL), ticks.title);
    else
        grid_text(grid, area.x + 1, area.y, area.width - 1, STYLE(TONE_LABEL), ticks.title);
}

static void draw_x(Grid *grid, Rect rect, Rect area, const PlotAxis *axis)
{
    const int row = area.y + area.height, right = rect.x + rect.width;
    const Ticks ticks = axis_ticks(axis, area.width / COLUMNS_PER_LABEL + 1, grid->ascii);
    grid_fill(grid, (Rect){area.x, row, area.width, 1}, L'─', STYLE(TONE_AXIS));
    grid_put(grid, area.x - 1, row, L'└', STYLE(TONE_AXIS));
    int free_from = rect.x;
    for (const Tick *tick = ticks.ticks; tick < ticks.ticks + ticks.count; tick++) {
        const int column = frame_column(area, tick->fraction);
        const int width = glyphs_width(tick->label.text, grid->ascii);
        const int start = column - width / 2 + width > right ? right - width : column - width / 2;
        grid_put(grid, column, row, L'┬', STYLE(TONE_AXIS));
        if (width && start >= free_from)
            free_from = start + 2 +
                        grid_text(grid, start, row + 1, width, STYLE(TONE_LABEL), tick->label.text);
    }
    /* The title lies in the axis, at its end or just before the last tick. */
    const int width = glyphs_width(ticks.title, grid->ascii) + 2;
    int end = area.x + area.width;
    const int last = ticks.count ? frame_column(area, ticks.ticks[ticks.count - 1].fraction) : 0;
    if (last >= end - 3 && last > area.x + width)
        end = last;
    if (ticks.title[0] && width <= area.width)
        grid_printf(grid, end - width, row, width, STYLE(TONE_LABEL), " %s ", ticks.title);
}

void frame_draw(Grid *grid, Rect rect, Rect area, const PlotAxis *x, const PlotAxis *y,
                bool x_labels)
{
    if (area.x == rect.x)
        return;
    draw_y(grid, rect, area, y);
    if (x_labels)
        draw_x(grid, rect, area, x);
}

bool frame_page(Grid *grid, int width, int height, const char *title, Rect *rect)
{
    if (!grid_resize(grid, width, height))
        return false;
    *rect = grid_rect(grid);
    if (*title && height > 1)
        grid_text(grid, 0, rect_cut_top(rect, 1).y, width, STYLE(TONE_TITLE), title);
    return true;
}
