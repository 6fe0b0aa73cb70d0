/* A data set and the model at its points, made small enough to draw on every key press. */
#pragma once

#include "compute/analysis/fit.h"
#include "tui/plot/figure.h"

typedef enum { LAYER_DATA, LAYER_MODEL, LAYER_RESIDUALS, LAYER_COUNT } Layer;

/* All zeros is an empty one. */
typedef struct {
    /* A curve in the order of x: the points, one in `stride` of them, or a detector's rings. */
    size_t count, stride;
    double *x, *dy; /* dy may be NULL */
    double *y[LAYER_COUNT];
    size_t first, end; /* the part of the curve that is in the range to include */
    bool has_model;

    /* For a detector: side × side means over these ranges, as a Heat takes them. */
    size_t side;
    double *image[LAYER_COUNT];
    Range qx, qy;

    double *numbers; /* holds all the arrays */
} Picture;

/* `layers` has a value for each point of the set; all but the data's may be NULL. False if memory
 * ran out. */
bool picture_make(Picture *picture, const FitData *data, size_t set,
                  const double *const layers[LAYER_COUNT]);
void picture_free(Picture *picture);
