/* Made-up measurements. The same seed always gives the same numbers. */
#pragma once

#include "compute/model/sample.h"

/* Shares `counts` among points that are log-spaced in q, as rings on a detector would collect them,
 * and draws each from a Poisson distribution. `value` starts as the true intensity; `error` gets
 * its standard deviation. */
bool simulate_counting(size_t count, const double *q, double counts, unsigned long seed,
                       double *value, double *error, Error *failure);

enum { UNKNOWNS_MAX = 6 };

/* What an exercise asks for: scale, background, and the first few sizes that are in use and not
 * tied. Gives how many. */
size_t simulate_unknowns(const Sample *sample, Slot unknowns[UNKNOWNS_MAX]);

/* Moves each of those by up to a factor of two, to a sample that keeps its model's rules. */
bool simulate_disguise(Sample *sample, unsigned long seed, Error *error);
