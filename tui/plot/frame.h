/* The axes around a plot or a map, in cells. */
#pragma once

#include "tui/plot/axis.h"

/* The columns left of the area: labels, and the axis. */
enum { FRAME_GUTTER = 7 };

/* What is left of `rect` for the data. A small one keeps it all, and has no axes. */
Rect frame_area(Rect rect, bool x_labels);

/* Draws around `area`, and stays inside `rect`. */
void frame_draw(Grid *grid, Rect rect, Rect area, const PlotAxis *x, const PlotAxis *y,
                bool x_labels);

/* The column, or row, of the area that holds a fraction of its axis. */
int frame_column(Rect area, double fraction);
int frame_row(Rect area, double fraction);

/* Sizes a grid and puts the title on it; `rect` is the rest. False without memory. */
bool frame_page(Grid *grid, int width, int height, const char *title, Rect *rect);
