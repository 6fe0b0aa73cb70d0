/* The distribution of one parameter, as weighted points. */
#pragma once

#include "compute/model/model.h"

enum { SPREAD_POINTS_MAX = 10000 };

typedef enum {
    SHAPE_GAUSSIAN,
    SHAPE_LOGNORMAL,
    SHAPE_SCHULZ,
    SHAPE_UNIFORM,
    SHAPE_RECTANGLE,
    SHAPE_BOLTZMANN,
    SHAPE_COUNT,
} Shape;

extern const char *const shape_names[SHAPE_COUNT];

/* All zeros is no spread. */
typedef struct {
    double width;    /* relative to the value; in degrees for an angle */
    double sigmas;   /* half the range, in widths; 0 takes the shape's default */
    unsigned points; /* 0 takes the shape's default */
    Shape shape;
} Spread;

unsigned spread_points(const Spread *spread);
double spread_sigmas(const Spread *spread);

/* Writes the points that lie within the parameter's limits (an angle's as offsets from its value)
 * and their weights by number, which add up to 1. Each array holds spread_points() entries.
 * Returns how many were written: 1 with no spread, 0 if none is within the limits. */
size_t spread_sample(const Spread *spread, const Parameter *parameter, double value, double *points,
                     double *weights);
