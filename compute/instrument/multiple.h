/* Multiple scattering: the sum over k of lambda^(k-1)/k! I_k, where lambda = -ln(1 - p) and I_k is
 * the k-fold 2-D self-convolution of I without background, scaled to the same integral as I.
 * One thread uses a Multiple at a time. */
#pragma once

#include "compute/engine/engine.h"

enum { MULTIPLE_ORDER_MAX = 20 };

typedef struct {
    double probability; /* of scattering at all: 0 <= p < 1 */
    size_t order;       /* 0 for the sum; k for its k-th term alone */
} Scattering;

typedef struct Multiple Multiple;

/* Borrows the engine, which must outlive it. NULL only if memory ran out. */
Multiple *multiple_create(Engine *engine);
void multiple_free(Multiple *multiple);
/* Forgets a transform that takes more than `keep` bytes, or was left unfinished. */
void multiple_shrink(Multiple *multiple, size_t keep);

/* engine_evaluate for a thick sample, with scale and background, on a curve or the detector.
 * The sample's transform is remembered: other points no further out, another scale or another
 * background cost an interpolation, and another probability or order one transform. */
bool multiple_evaluate(Multiple *multiple, const Sample *sample, const Method *method,
                       Scattering scattering, Points points, double *intensity, Report *report,
                       Error *error);
