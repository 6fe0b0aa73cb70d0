/* Pinhole and slit resolution of a curve. docs/instrument.md has the definitions. */
#pragma once

#include "compute/instrument/integrals.h"

#include "compute/instrument/instrument.h"

/* Which resolutions have no finite mean, because they reach q = 0 and I(q) rises too steeply there. */
typedef enum { POLE_NONE, POLE_ON_A_LINE, POLE_ON_A_PLANE } Pole;

/* What is kept from one call to the next, for one measurement. Start from all zeros. */
typedef struct {
    Integrals integrals;
    Pole pole;
    bool reaches_zero; /* some point's resolution does */
    bool has_both;     /* some point has a slit and a pinhole */
    size_t sharp;      /* points that are not integrals */
} Smear;

bool smear_curve(Smear *smear, const Measurement *measurement, Source source, const Ideal *ideal,
                 double *values, Error *error);
