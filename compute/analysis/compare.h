/* One measurement computed in two ways, and how far the results are apart. */
#pragma once

#include "compute/instrument/instrument.h"

/* Reads "A,B". Each side is DEVICE/DTYPE, a device or a dtype, such as "opencl/single,cpu/quad"
 * or "single,double"; what a side leaves out comes from `base`. */
bool compare_parse(const char *text, const Method *base, Method methods[2], Error *error);

typedef struct {
    Report reports[2];
    double seconds[2]; /* for one curve, with the program already built */
    size_t worst;      /* the point with the largest difference */
    double largest, median;
} Comparison;

/* Fills values[0], values[1] and `difference`, one entry per point. The difference is
 * |a - b|/|b|: 0 where they are equal, and infinite where only one is finite. */
bool compare_run(Instrument *instrument, const Sample *sample, const Method methods[2],
                 const Measurement *measurement, double *const values[2], double *difference,
                 Comparison *comparison, Error *error);
