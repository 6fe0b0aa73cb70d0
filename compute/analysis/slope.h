/* The derivative of a set of values by one of a sample's numbers, by differences whose step suits
 * both the curve and the precision. */
#pragma once

#include "compute/engine/engine.h"

typedef struct {
    bool (*evaluate)(void *context, const Sample *sample, double *values, Error *error);
    void *context;
    size_t count;
    const double *values;  /* of the sample itself */
    const double *weights; /* make the values comparable; 0 ignores one */
    Dtype dtype;           /* as asked for: auto may be as rough as single */
} Response;

/* What slopes are taken by: the number itself or, for a width, its square. A curve depends on the
 * square, so by the width itself it would have no slope at 0. */
double slope_variable(Slot slot, double value);
bool slope_put(Sample *sample, Slot slot, double variable, Error *error);

/* The size of change that means much to the variable: its value, unless that is near 0. */
double slope_unit(const Sample *sample, Slot slot);

/* Whether an evaluation failed because of the values tried, so that others may work. */
bool error_is_of_values(const Error *error);

/* Ties are followed. `*step` is the step to try first, or 0, and becomes the one that was taken.
 * At a limit, or at the edge of the model's rules, the difference is one-sided. */
bool slope_compute(const Response *response, const Sample *sample, Slot slot, double *step,
                   double *slope, Error *error);
