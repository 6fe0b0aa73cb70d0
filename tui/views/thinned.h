/* A copy of a curve with a bounded number of points, for a job that looks into it. */
#pragma once

#include "tui/explorer/curve.h"

enum { THINNED_POINTS = 1024 };

/* It points into itself, so it must not move. */
typedef struct {
    Measurement measurement;
    double values[THINNED_POINTS];
    double room[MEASUREMENT_ARRAYS * THINNED_POINTS];
} Thinned;

/* The first point and the last are always kept. */
void thinned_copy(Thinned *thinned, const Curve *curve);

/* Whether the curve has its final result for the values that are on screen. */
bool curve_is_current(const Curve *curve);
