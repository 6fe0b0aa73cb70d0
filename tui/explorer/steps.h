/* How a number moves under the arrow keys and along its slider. Steps land on round values. */
#pragma once

#include "compute/model/sample.h"

typedef enum {
    STEPS_RATIO,  /* by about 2 % */
    STEPS_DECADE, /* by about 15 %, for what spans many decades */
    STEPS_SUM,    /* by `size` */
    STEPS_SIGNED, /* by `size` near zero, and by ratio beyond */
    STEPS_WHOLE,
} StepKind;

typedef struct {
    StepKind kind;
    double lower, upper;
    double size;        /* with ratios: the first value above zero */
    double left, right; /* the slider's ends */
} Steps;

typedef enum { STRIDE_FINE = -1, STRIDE_PLAIN, STRIDE_COARSE } Stride;

Steps steps_for_slot(const Composite *composite, Slot slot);

/* The next value up (direction 1) or down (-1), within the limits. */
double steps_next(const Steps *steps, double value, int direction, Stride stride);

/* Where a value lies on the slider, from 0 to 1, and the round value at such a place. */
double steps_fraction(const Steps *steps, double value);
double steps_value(const Steps *steps, double fraction);
