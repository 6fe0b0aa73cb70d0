/* What is kept of the chart on show, for the commands that zoom, read and export it. */
#pragma once

#include "tui/views/chart.h"

extern const Feature chart_feature;

/* Takes a chart or a map (the other is NULL) as a view shows it. */
typedef void Capture(void *context, const Figure *figure, const Heat *heat);

/* The state of chart_feature. */
typedef struct {
    const View *view;  /* what the rest is about */
    bool of_intensity; /* the cursor comes along from one such view to another */
    Range zoom;        /* in the library's units; unset for none */
    Range height;      /* of the y axis, as plotted; unset to follow the curves */
    bool has_cursor;
    double cursor; /* likewise; NaN puts it in the middle */
    bool no_facts;

    const Composite *composite; /* whose curves the axes are held for */
    bool drawn;                 /* the rest is as it was last drawn */
    Held held;
    PlotAxis x, y;
    Range whole; /* x before zooming, and as far as it can zoom out: plotted units */
    Range extent;
    Lens lens;
    Axis axis;
    bool scattering;
    Rect area;

    Capture *capture;
    void *capture_context;
} Window;

/* Forgets what was of another view first. */
Window *window_of(const Explorer *explorer);

/* Draws the view on a grid of its own, at the size that it has on screen but at least 80 × 24.
 * `capture` may be NULL. The caller frees the grid. False without memory. */
bool window_rehearse(Explorer *explorer, Grid *grid, Capture *capture, void *context);
