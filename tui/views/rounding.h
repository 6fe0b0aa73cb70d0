#pragma once

#include <math.h>

/* The least of 1, 2 and 5 times a power of ten that is not below a positive value. */
static inline double round_up_nicely(double value)
{
    double decade = pow(10, floor(log10(value))), digit = value / decade;
    return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}
