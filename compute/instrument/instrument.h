/* What an instrument records of a sample: the ideal scattering after multiple scattering and
 * resolution, or a transform of it. One thread uses an instrument at a time. */
#pragma once

#include "compute/analysis/realspace.h"
#include "compute/engine/engine.h"

typedef enum {
    AXIS_Q,        /* I(q) at x, in 1/Ang */
    AXIS_DETECTOR, /* I at (x, y) */
    AXIS_SESANS,   /* G(xi) - G(0) at x, in Ang */
    AXIS_PAIRS,    /* p(r) at x, in Ang */
    AXIS_GAMMA,    /* gamma(r) at x, in Ang */
} Axis;

/* All zeros is an ideal instrument. The arrays come from data files and have one entry per point;
 * each, where it is not NULL, overrides the number beside it. */
typedef struct {
    double pinhole;       /* sigma/q */
    const double *sigma;  /* in 1/Ang; along q on the detector */
    const double *across; /* on the detector, sigma across q */
    double slit_length;   /* in 1/Ang */
    const double *slit_lengths;
    double slit_width;
    const double *slit_widths;
    const double *acceptance; /* SESANS: the largest q that reaches the detector */
} Resolution;

/* Whether it has neither a pinhole nor a slit. */
bool resolution_is_ideal(const Resolution *resolution);

/* Borrows its arrays. */
typedef struct {
    Axis axis;
    size_t count;
    const double *x, *y;
    Resolution resolution;
    double multiple; /* the probability of scattering, 0 <= p < 1 */
    size_t order;    /* 0 for all orders of scattering; k for the k-th alone */
} Measurement;

/* |q| of a point, or its length. */
double measurement_position(const Measurement *measurement, size_t point);

enum { MEASUREMENT_ARRAYS = 7 };

/* The addresses of its array members, for code that treats them alike. */
void measurement_arrays(Measurement *measurement, const double **arrays[MEASUREMENT_ARRAYS]);

/* The same measurement at some of its points. `room` gets `count` numbers for each array that it
 * has. */
Measurement measurement_pick(const Measurement *measurement, size_t count, const size_t *points,
                             double *room);

typedef struct Instrument Instrument;

/* Borrows the engine. NULL only if memory ran out. */
Instrument *instrument_create(Engine *engine);
void instrument_free(Instrument *instrument);
/* Frees whatever it or its engine keeps that takes more than `keep` bytes. */
void instrument_shrink(Instrument *instrument, size_t keep);
Engine *instrument_engine(const Instrument *instrument);
RealSpace *instrument_realspace(const Instrument *instrument);

/* One value per point. A change of scale or background alone launches nothing. */
bool instrument_measure(Instrument *instrument, const Sample *sample, const Method *method,
                        const Measurement *measurement, double *values, Report *report,
                        Error *error);
