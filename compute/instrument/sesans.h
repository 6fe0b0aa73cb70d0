/* The Hankel transform that spin-echo SANS measures. docs/instrument.md has the definition. */
#pragma once

#include "compute/instrument/instrument.h"
#include "compute/instrument/integrals.h"

/* G(xi) - G(0) of a sample with no background. `integrals` is kept from one call to the next, for
 * one measurement. */
bool sesans_transform(Integrals *integrals, const Measurement *measurement, Ideal *ideal,
                      double *values, Error *error);
