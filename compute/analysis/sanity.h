/* Finds what makes a curve misleading although it is allowed. docs/checks.md lists the checks. */
#pragma once

#include "compute/instrument/instrument.h"

typedef enum {
    SANITY_CONTRAST,
    SANITY_PRECISION,
    SANITY_CROWDED,
    SANITY_FEW_POINTS,
    SANITY_CUT_BY_LIMIT,
    SANITY_CUT_BY_RANGE,
    SANITY_BACKGROUND,
    SANITY_GUINIER,
} SanityKind;

enum { FINDINGS_MAX = 8, FIX_SIZE = 128 };

typedef struct {
    SanityKind kind;
    char why[NOTE_SIZE];
    char command[FIX_SIZE];  /* the fix in the explorer: "set radius_pd_n 120" */
    char argument[FIX_SIZE]; /* and on the command line: "radius_pd_n=120" */
} Finding;

/* The gravest first. */
typedef struct {
    size_t count;
    Finding finding[FINDINGS_MAX];
} Findings;

/* Judges the `values` and `report` that instrument_measure gave. Builds nothing, and evaluates a
 * few more points only to confirm a suspicion; a check that cannot be made finds nothing. */
void sanity_check(Instrument *instrument, const Sample *sample, const Method *method,
                  const Measurement *measurement, const double *values, const Report *report,
                  Findings *findings);

/* Whether a finding already says what this note of the report says. */
bool sanity_covers(const Findings *findings, const char *note);
