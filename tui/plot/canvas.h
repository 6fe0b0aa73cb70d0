/* Dots and lines in a rectangle of cells: braille, or ASCII characters chosen by shape. A cell is
 * 2 dots wide and 4 high, which makes dots nearly square. Dot (0, 0) is at the top left. */
#pragma once

#include "tui/plot/figure.h"

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

/* One character for each dot along a line: '-' is drawn and ' ' is not. */
extern const char *const dash_patterns[DASH_COUNT];

typedef struct {
    Grid *grid;
    Rect rect;
    int width, height;  /* in dots */
    uint8_t *dots;      /* of each cell, since the last canvas_paint */
    Dash dash;          /* of the lines to come */
    wchar_t marker;     /* in ASCII mode, if not 0, stands for any dots */
    unsigned travelled; /* dots along the dash pattern */
    int last_x, last_y;
} Canvas;

/* False without memory, or for an empty rectangle; there is then nothing to close. */
bool canvas_open(Canvas *canvas, Grid *grid, Rect rect);
void canvas_close(Canvas *canvas);

void canvas_dot(Canvas *canvas, int x, int y);
/* Clipped to the canvas. */
void canvas_line(Canvas *canvas, double x0, double y0, double x1, double y1);

/* Cuts a line to the rectangle from (0, 0) to (width, height). False if none of it is inside. */
bool line_clip(double from[2], double to[2], double width, double height);

/* Puts the dots made so far on the grid, in one style, and forgets them. Braille that is already
 * there in the same tone is kept, and curves other than the live one share cells, so that a family
 * has no holes. Anything else in those cells is replaced. */
void canvas_paint(Canvas *canvas, Style style);
