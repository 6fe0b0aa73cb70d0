#include "tui/plot/grid.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/writing.h"

enum { LINE_SIZE = 4096 };

bool rect_contains(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

Rect rect_inset(Rect rect, int columns, int rows)
{
    rect_cut_left(&rect, columns);
    rect_cut_right(&rect, columns);
    rect_cut_top(&rect, rows);
    rect_cut_bottom(&rect, rows);
    return rect;
}

int within(int value, int least, int most)
{
    value = value > most ? most : value;
    return value < least ? least : value;
}

Rect rect_centred(Rect rect, int width, int height)
{
    width = within(width, 0, rect.width);
    height = within(height, 0, rect.height);
    return (Rect){rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) / 2, width,
                  height};
}

Rect rect_cut_top(Rect *rect, int rows)
{
    const Rect strip = {rect->x, rect->y, rect->width, within(rows, 0, rect->height)};
    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

Rect rect_cut_bottom(Rect *rect, int rows)
{
    rows = within(rows, 0, rect->height);
    rect->height -= rows;
    return (Rect){rect->x, rect->y + rect->height, rect->width, rows};
}

Rect rect_cut_left(Rect *rect, int columns)
{
    const Rect strip = {rect->x, rect->y, within(columns, 0, rect->width), rect->height};
    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

Rect rect_cut_right(Rect *rect, int columns)
{
    columns = within(columns, 0, rect->width);
    rect->width -= columns;
    return (Rect){rect->x + rect->width, rect->y, columns, rect->height};
}

bool grid_resize(Grid *grid, int width, int height)
{
    if (width != grid->width || height != grid->height) {
        grid_free(grid);
        if (width <= 0 || height <= 0)
            return true;
        grid->cells = calloc((size_t)width * (size_t)height, sizeof *grid->cells);
        if (!grid->cells)
            return false;
        grid->width = width;
        grid->height = height;
    }
    grid_clear(grid);
    return true;
}

void grid_clear(Grid *grid)
{
    for (size_t i = 0; i < (size_t)grid->width * (size_t)grid->height; i++)
        grid->cells[i] = (Cell){.glyph = ' '};
}

void grid_free(Grid *grid)
{
    free(grid->cells);
    grid->cells = NULL;
    grid->width = grid->height = 0;
}

Rect grid_rect(const Grid *grid)
{
    return (Rect){0, 0, grid->width, grid->height};
}

static Cell *cell_at(const Grid *grid, int x, int y)
{
    if (!rect_contains(grid_rect(grid), x, y))
        return NULL;
    return &grid->cells[(size_t)y * (size_t)grid->width + (size_t)x];
}

const Cell *grid_at(const Grid *grid, int x, int y)
{
    return cell_at(grid, x, y);
}

/* A wide character that loses one half loses the other too. */
static void place(Grid *grid, int x, int y, wchar_t glyph, Style style)
{
    Cell *cell = cell_at(grid, x, y);
    if (!cell)
        return;
    if (!cell->glyph)
        cell[-1].glyph = ' ';
    if (x + 1 < grid->width && !cell[1].glyph)
        cell[1].glyph = ' ';
    *cell = (Cell){glyph, style};
}

static void place_wide(Grid *grid, int x, int y, wchar_t glyph, Style style)
{
    const bool whole = cell_at(grid, x, y) && cell_at(grid, x + 1, y);
    place(grid, x, y, whole ? glyph : ' ', style);
    place(grid, x + 1, y, whole ? 0 : ' ', style);
}

void grid_put(Grid *grid, int x, int y, wchar_t glyph, Style style)
{
    place(grid, x, y, glyphs_narrow(glyph, grid->ascii), style);
}

void grid_fill(Grid *grid, Rect rect, wchar_t glyph, Style style)
{
    glyph = glyphs_narrow(glyph, grid->ascii);
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            place(grid, x, y, glyph, style);
}

void grid_restyle(Grid *grid, Rect rect, Style style)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            Cell *cell = cell_at(grid, x, y);
            if (cell)
                cell->style = style;
        }
    }
}

int grid_text(Grid *grid, int x, int y, int width, Style style, const char *text)
{
    const bool cut = width > 1 && glyphs_width(text, grid->ascii) > width;
    GlyphReader reader = {.text = text, .ascii = grid->ascii};
    int used = 0, columns;
    for (wchar_t glyph; (glyph = glyphs_next(&reader, &columns)) && used + columns <= width - cut;
         used += columns)
        (columns == 1 ? place : place_wide)(grid, x + used, y, glyph, style);
    if (cut)
        place(grid, x + used++, y, grid->ascii ? '~' : L'…', style);
    return used;
}

int grid_printf(Grid *grid, int x, int y, int width, Style style, const char *format, ...)
{
    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return grid_text(grid, x, y, width, style, text);
}

int grid_text_right(Grid *grid, int x, int y, int width, Style style, const char *text)
{
    const int spare = within(width - glyphs_width(text, grid->ascii), 0, width);
    return grid_text(grid, x + spare, y, width - spare, style, text);
}

int grid_text_centred(Grid *grid, int x, int y, int width, Style style, const char *text)
{
    const int spare = within(width - glyphs_width(text, grid->ascii), 0, width) / 2;
    return grid_text(grid, x + spare, y, width - spare, style, text);
}

void grid_append(Grid *grid, Rect *line, Style style, const char *format, ...)
{
    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (line->height > 0)
        rect_cut_left(line, grid_text(grid, line->x, line->y, line->width, style, text));
}

int grid_wrap(Grid *grid, Rect rect, int skip, Style style, const char *text)
{
    int count = 0;
    for (const char *rest; *text; text = rest, count++) {
        const size_t length = glyphs_line(text, rect.width, grid->ascii, &rest);
        if (count >= skip && count - skip < rect.height)
            grid_printf(grid, rect.x, rect.y + count - skip, rect.width, style, "%.*s", (int)length,
                        text);
    }
    return count;
}

static void draw_row(Grid *grid, Rect box, int y, const wchar_t ends[2], Style frame)
{
    if (!rect_contains(box, box.x, y))
        return;
    grid_fill(grid, (Rect){box.x, y, box.width, 1}, L'─', frame);
    grid_put(grid, box.x, y, ends[0], frame);
    grid_put(grid, box.x + box.width - 1, y, ends[1], frame);
}

Rect grid_box(Grid *grid, Rect rect, Style frame, const char *title)
{
    const Rect inside = rect_inset(rect, 1, 1);
    grid_fill(grid, rect, L'│', frame);
    grid_fill(grid, inside, ' ', STYLE(TONE_TEXT));
    draw_row(grid, rect, rect.y, L"┌┐", frame);
    draw_row(grid, rect, rect.y + rect.height - 1, L"└┘", frame);
    if (title && *title && rect.width > 4 && rect.height > 0) {
        const int used =
            grid_text(grid, rect.x + 2, rect.y, rect.width - 4, STYLE(TONE_TITLE), title);
        grid_put(grid, rect.x + 1, rect.y, ' ', frame);
        grid_put(grid, rect.x + 2 + used, rect.y, ' ', frame);
    }
    return inside;
}

void grid_rule(Grid *grid, Rect box, int y, Style frame)
{
    draw_row(grid, box, y, L"├┤", frame);
}

void grid_write(const Grid *grid, FILE *out)
{
    for (int y = 0; y < grid->height; y++) {
        const Cell *row = grid_at(grid, 0, y);
        int end = grid->width;
        while (end > 0 && row[end - 1].glyph == ' ')
            end--;
        for (int x = 0; x < end; x++)
            if (row[x].glyph)
                glyphs_put(out, row[x].glyph);
        fputc('\n', out);
    }
}

char *grid_string(const Grid *grid)
{
    Writing writing;
    if (!writing_open(&writing, NULL))
        return NULL;
    grid_write(grid, writing.out);
    return writing_close(&writing, true, NULL);
}
