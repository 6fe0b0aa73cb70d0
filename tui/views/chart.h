/* Plots in the large pane. A view that draws with chart_show has axes that hold still, zoom, pan,
 * a cursor and export, with no state of its own:
 *
 *     static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
 *     {
 *         Chart chart = {.figure = {.x = {"r (Å)"}, .y = {"p(r)", .zero = true}}, .fact_rows = 1};
 *         chart_add(&chart, chart_series(&explorer->view_curve), 0, NULL);
 *         chart_fact(&chart, "Dmax", "%s Å", pretty_number(extent, 4).text);
 *         chart_show(explorer, &chart, grid, rect);
 *     }
 *
 * Give it `.mouse = chart_mouse` too. Export calls `draw` once more, on a grid of its own. */
#pragma once

#include "tui/explorer/explorer.h"
#include "tui/plot/heat.h"

/* From the library's units to the plotted ones; all zeros changes nothing. With q = x * x_factor,
 * a point is drawn at q (or q²) and y * y_factor * q^power (or its logarithm, or its inverse). */
typedef struct {
    double x_factor, y_factor; /* 0 means 1 */
    int power;
    bool square_x, log_y, invert_y;
    bool subtract; /* the background comes off y first */
} Lens;

double lens_x(const Lens *lens, double x);
double lens_y(const Lens *lens, double x, double y);
/* The reverse of lens_x. */
double lens_source(const Lens *lens, double plotted);

enum { FACTS_MAX = 16, FACT_SIZE = 80 };

typedef struct {
    char name[FACT_SIZE], value[FACT_SIZE];
} Fact;

typedef struct {
    Figure figure; /* in plotted units: figure_add and figure_mark go past the lens */
    Lens lens;
    Axis axis;         /* what x is, for overlays */
    double background; /* the live sample's, on AXIS_Q */
    bool scattering;   /* x is q, so strips can line up */
    bool normalised;   /* the lens holds the live curve's Rg and I(0); other models need theirs */
    /* Facts flow into this many rows under the plot, in order; what does not fit is left out. */
    int fact_rows;
    size_t fact_count;
    Fact facts[FACTS_MAX];
    bool stale; /* the facts are out of date */
    size_t reading_count;
    Fact readings[FACTS_MAX];
} Chart;

/* A curve's result as a line in TONE_CURVE, or TONE_STALE. Its count is 0 if there is none yet. */
Series chart_series(const Curve *curve);

/* Adds a series that is in the library's units (q in 1/Ang, I in 1/cm), through the lens, error
 * bars too. `background` is what it includes: Chart.background for measured data. */
PRINTF_LIKE(4, 5)
void chart_add(Chart *chart, Series series, double background, const char *label, ...);
/* Likewise a mark. */
PRINTF_LIKE(3, 4) void chart_mark(Chart *chart, Mark mark, const char *label, ...);

PRINTF_LIKE(3, 4) void chart_fact(Chart *chart, const char *name, const char *value, ...);
/* For a view that sets the figure's cursor itself (see chart_cursor): what is read there. */
PRINTF_LIKE(3, 4) void chart_reading(Chart *chart, const char *name, const char *value, ...);

/* A feature's `overlay`: puts series and marks into other features' views. It is called for every
 * view of I(q), and for any other whose `draw` calls chart_overlay, so look at Chart.axis. */
typedef struct Overlay {
    void (*add)(Explorer *explorer, void *state, Chart *chart);
} Overlay;

void chart_overlay(Explorer *explorer, Chart *chart);

/* Draws the chart and frees its figure. Gives the rectangle inside the axes. Use it once in a
 * view's `draw`; other figures go straight to figure_draw. Leave a range unset to have it held. */
Rect chart_show(Explorer *explorer, Chart *chart, Grid *grid, Rect rect);

/* heat_draw, and export. Where a view shows both, SVG takes the first and CSV the last. */
Rect chart_show_heat(Explorer *explorer, const Heat *heat, Grid *grid, Rect rect);

/* For View.mouse: a click moves the cursor, and the wheel zooms. */
void chart_mouse(Explorer *explorer, void *state, const View *view, Mouse mouse);

/* Lets the axes fit the curves afresh, and drops the zoom. */
void chart_refit(Explorer *explorer);

/* The stretch of x that the user has zoomed to, in the library's units; or all x. */
Range chart_zoom(const Explorer *explorer);

/* In place of a chart: a few words in the middle of the pane. */
PRINTF_LIKE(3, 4) void chart_notice(Grid *grid, Rect rect, const char *format, ...);

/* ---- For strips under the view ---- */

/* Whether the view is one of I(q): log-log, linear, Guinier, Kratky, Porod or Zimm. */
bool chart_shows_intensity(const Explorer *explorer);

/* Gives a zeroed chart the x axis, lens for x, and cursor of the view's chart as last drawn. Then
 * chart_add, set figure.y, figure_draw and figure_free. False if the view has no chart. */
bool chart_align(const Explorer *explorer, Chart *strip);

/* The cursor's x, in the library's units. False while it is off. */
bool chart_cursor(const Explorer *explorer, double *x);
