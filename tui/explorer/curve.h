/* A measurement of a sample that the worker keeps up to date: the live curve, a pin, the model at
 * a data set's points, a detector image. */
#pragma once

#include "compute/engine/worker.h"

typedef struct Explorer Explorer;

/* A result that has been out of date for this long is shown as stale. */
#define STALE_SECONDS 0.1

/* Start from all zeros. It must not move while a request is out. */
typedef struct {
    /* The last good result, and what it is of. The arrays are the curve's own. */
    Measurement measurement; /* count is 0 until there is a result */
    const double *values;
    Sample sample;
    Report report;
    double seconds;
    bool built;  /* so `seconds` includes compiling or loading */
    bool coarse; /* a quick, rough result; the converged one follows */

    bool stale;           /* it has been out of date for long enough to show it */
    bool pending;         /* a request is out */
    Error error;          /* ERROR_NONE, or why the last request failed */
    unsigned long serial; /* counts arrivals and failures */

    struct CurveWork *work; /* private */
} Curve;

/* Copies the sample, the measurement's arrays and Explorer.method. The newest request wins. The
 * screen is drawn again when the result is in. A slow FRONT curve comes coarse first. */
void curve_request(Explorer *explorer, Curve *curve, const Sample *sample,
                   const Measurement *measurement, Priority priority);

/* Drops the result and any request, and leaves all zeros. */
void curve_free(Explorer *explorer, Curve *curve);
