/* Pinhole resolution on the detector: the mean over a 2-D Gaussian around each pixel. */
#pragma once

#include "compute/instrument/instrument.h"
#include "compute/instrument/source.h"

/* The largest |q| that the pixels' resolution takes in. */
double blur_reach(const Measurement *measurement);

bool blur_pixels(const Measurement *measurement, Source source, const Ideal *ideal, double *values,
                 Error *error);
