/* One series as dots. The axes' ranges are set. */
#pragma once

#include "tui/plot/canvas.h"

typedef struct {
    Canvas canvas;
    const PlotAxis *x, *y;
    double left, top;    /* the axes' ends, or their logarithms */
    double across, down; /* dots for each unit of those */
} Trace;

/* As canvas_open; close the canvas afterwards. */
bool trace_open(Trace *trace, Grid *grid, Rect area, const PlotAxis *x, const PlotAxis *y);

/* In dots; NaN for a value that the axis cannot show. */
double trace_x(const Trace *trace, double x);
double trace_y(const Trace *trace, double y);

/* Draws and paints. Fringes that are denser than the dots become a shaded band. */
void trace_series(Trace *trace, const Series *series);

/* Paints a series of points again in every other column, so that a line which fits them does not
 * hide them. */
void trace_uncover(Trace *trace, const Series *series);

/* What stands for the series in a legend. */
void trace_sample(Grid *grid, Rect rect, const Series *series);
