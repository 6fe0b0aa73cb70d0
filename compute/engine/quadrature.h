/* Gauss-Legendre rules on a ladder of orders, laid out as kernels/job.h describes. A rule is named
 * by its half: `nodes` points on 0..1 of a rule of twice as many on -1..1. */
#pragma once

#include "compute/base/array.h"

enum { RULE_NODES_MAX = 1 << 16, RULE_RUNGS = 104 };

/* Start from all zeros. */
typedef struct {
    Doubles table;
    size_t used;
    int offsets[RULE_RUNGS]; /* 0 until the rule is first needed */
} Rules;

/* The degree of polynomial, or the harmonic, past which exp(i phase x) has nothing left that
 * matters: to 1e-5 of the local envelope if `fine`, else to 1e-3. */
double rule_degree(double phase, bool fine);

/* The next order on the ladder, whose steps are 4 and then an eighth of an octave. */
int rule_round(double nodes);

/* Where the rule starts in the table; 0 if memory ran out. `nodes` is from rule_round. */
int rules_find(Rules *rules, int nodes, Error *error);

/* Forgets them all if they take more than `keep` bytes, and says whether it did. */
bool rules_shrink(Rules *rules, size_t keep);
