/* Pinhole resolution on the detector: the mean over a 2-D Gaussian around each pixel. */
#pragma once

#include "compute/instrument/instrument.h"
#include "compute/instrument/source.h"

bool blur_pixels(const Measurement *measurement, Source source, const Ideal *ideal, double *values,
                 Error *error);
