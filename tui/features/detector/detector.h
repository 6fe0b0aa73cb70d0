/* The detector view's state, which its files share. Lengths are in 1/Ang, angles in degrees. */
#pragma once

#include <math.h>

#include "tui/views/chart.h"

typedef enum { CUT_NONE, CUT_SECTOR, CUT_ANNULUS, CUT_COUNT } CutKind;

extern const char *const cut_names[CUT_COUNT];

/* A cut passes through the cursor. */
typedef struct {
    CutKind kind;
    double q, azimuth;   /* of the cursor, anticlockwise from +x */
    double sector_width; /* in all */
    double ring_width;   /* in all, as a share of q */
} Cut;

typedef struct {
    double q_max; /* 0 follows the model's range */
    size_t side;  /* 0 follows the size of the map */
    size_t order; /* of multiple scattering; 0 for the sum */
    bool cursor;
    Cut cut;

    Scan pixels; /* from `measure` until the request has copied them */
    Range bar;   /* held */
    Heat shown;  /* the axes as last drawn, for the mouse */
    Rect area;   /* likewise */
    Curve probe; /* the cursor's point, then the cut's */
} Detector;

double detector_q_max(const Explorer *explorer, const Detector *detector);

/* ---- cut.c ---- */

/* Asks for the intensity at the cursor and along the cut. */
void cut_request(Explorer *explorer, Detector *detector, Measurement measurement);
void cut_draw(Explorer *explorer, const Detector *detector, Grid *grid, Rect rect);

enum { OUTLINE_POINTS = 73 };

/* The cut's two edges on the map, with q multiplied by `factor`. */
typedef struct {
    double x[2][OUTLINE_POINTS], y[2][OUTLINE_POINTS];
    Series lines[2];
} Outline;

void cut_outline(const Cut *cut, double q_max, double factor, Outline *outline);

/* ---- sketch.c ---- */

/* Whether the sample has axes or a magnetisation to draw. */
bool sketch_wanted(const Explorer *explorer);
void sketch_draw(const Explorer *explorer, Grid *grid, Rect rect);

/* ---- draw.c ---- */

/* The pixels along one side of the map, in a view of that size. */
int detector_pixels(const Explorer *explorer, const Detector *detector, Rect rect);
void detector_draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect);

static inline double radians(double degrees)
{
    return degrees * (M_PI / 180);
}
