#include "tui/plot/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BRAILLE = 0x2800 };

const char *const dash_patterns[DASH_COUNT] = {"-",       "----  ", "- ", "--------  ",
                                               "---- - ", "--  ",   "-  "};

/* Cells are too coarse for dashes in ASCII, so each kind has a character. */
static const char dash_letters[DASH_COUNT] = {0, '=', ':', '~', '*', '^', ','};

static const uint8_t dot_bits[DOTS_DOWN][DOTS_ACROSS] = {
    {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};

bool canvas_open(Canvas *canvas, Grid *grid, Rect rect)
{
    if (rect.width <= 0 || rect.height <= 0)
        return false;
    *canvas = (Canvas){.grid = grid,
                       .rect = rect,
                       .width = rect.width * DOTS_ACROSS,
                       .height = rect.height * DOTS_DOWN,
                       .dots = calloc((size_t)rect.width, (size_t)rect.height),
                       .last_x = -1};
    return canvas->dots != NULL;
}

void canvas_close(Canvas *canvas)
{
    free(canvas->dots);
    canvas->dots = NULL;
}

void canvas_dot(Canvas *canvas, int x, int y)
{
    if (x >= 0 && x < canvas->width && y >= 0 && y < canvas->height)
        canvas->dots[y / DOTS_DOWN * canvas->rect.width + x / DOTS_ACROSS] |=
            dot_bits[y % DOTS_DOWN][x % DOTS_ACROSS];
}

/* Liang and Barsky's method. */
bool line_clip(double from[2], double to[2], double width, double height)
{
    const double size[2] = {width, height}, step[2] = {to[0] - from[0], to[1] - from[1]};
    double enter = 0, leave = 1;
    for (int k = 0; k < 2; k++) {
        if (!isfinite(step[k]) || (step[k] == 0 && (from[k] < 0 || from[k] > size[k])))
            return false;
        if (step[k] != 0) {
            const double a = -from[k] / step[k], b = (size[k] - from[k]) / step[k];
            enter = fmax(enter, fmin(a, b));
            leave = fmin(leave, fmax(a, b));
        }
    }
    for (int k = 0; k < 2; k++) {
        to[k] = fmin(fmax(from[k] + leave * step[k], 0), size[k]);
        from[k] = fmin(fmax(from[k] + enter * step[k], 0), size[k]);
    }
    return enter <= leave;
}

static void travel(Canvas *canvas, int x, int y)
{
    if (x == canvas->last_x && y == canvas->last_y)
        return;
    const char *pattern = dash_patterns[canvas->grid->ascii ? DASH_SOLID : canvas->dash];
    if (pattern[canvas->travelled++ % strlen(pattern)] != ' ')
        canvas_dot(canvas, x, y);
    canvas->last_x = x;
    canvas->last_y = y;
}

void canvas_line(Canvas *canvas, double x0, double y0, double x1, double y1)
{
    /* A dot reaches half a step to each side of its centre. */
    double from[2] = {x0 + 0.5, y0 + 0.5}, to[2] = {x1 + 0.5, y1 + 0.5};
    if (!line_clip(from, to, canvas->width - 1e-6, canvas->height - 1e-6))
        return;
    const int x = (int)from[0], y = (int)from[1], across = (int)to[0] - x, down = (int)to[1] - y;
    const int steps = abs(across) > abs(down) ? abs(across) : abs(down);
    for (int i = 0; i <= steps; i++) {
        const double part = steps ? (double)i / steps : 0;
        travel(canvas, x + (int)lround(part * across), y + (int)lround(part * down));
    }
}

static wchar_t letter_for(uint8_t dots)
{
    int top = DOTS_DOWN, bottom = 0, sum[DOTS_ACROSS] = {0}, count[DOTS_ACROSS] = {0};
    for (int y = 0; y < DOTS_DOWN; y++) {
        for (int x = 0; x < DOTS_ACROSS; x++) {
            if (dots & dot_bits[y][x]) {
                top = y < top ? y : top;
                bottom = y;
                sum[x] += y;
                count[x]++;
            }
        }
    }
    if (bottom - top < 2)
        return (wchar_t) "'\"---._"[top + bottom];
    const int fall = sum[1] * count[0] - sum[0] * count[1];
    if (count[0] + count[1] > 5 || abs(fall) <= count[0] * count[1] / 2)
        return '|';
    return fall > 0 ? '\\' : '/';
}

static bool is_other_curve(Tone tone)
{
    return tone >= TONE_CURVE_1 && tone < TONE_CURVE_1 + CURVE_TONES;
}

static wchar_t glyph_for(const Canvas *canvas, uint8_t dots, const Cell *old, Style style)
{
    if (canvas->grid->ascii) {
        const wchar_t letter =
            canvas->marker ? canvas->marker : (wchar_t)dash_letters[canvas->dash];
        return letter ? letter : letter_for(dots);
    }
    const bool kin = old->style.tone == style.tone ||
                     (is_other_curve(old->style.tone) && is_other_curve(style.tone));
    return ((old->glyph & ~0xff) == BRAILLE && kin ? old->glyph : BRAILLE) | dots;
}

void canvas_paint(Canvas *canvas, Style style)
{
    const Rect rect = canvas->rect;
    uint8_t *dots = canvas->dots;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++, dots++) {
            const Cell *old = *dots ? grid_at(canvas->grid, x, y) : NULL;
            if (old)
                grid_put(canvas->grid, x, y, glyph_for(canvas, *dots, old, style), style);
            *dots = 0;
        }
    }
    canvas->travelled = 0;
    canvas->last_x = -1;
}
