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
    size_t sharp;      /* points that are not integrals */
} Smear;

/* The largest q that the points' resolution takes in. */
double smear_reach(const Measurement *measurement);

bool smear_curve(Smear *smear, const Measurement *measurement, Source source, const Ideal *ideal,
                 double *values, Error *error);
