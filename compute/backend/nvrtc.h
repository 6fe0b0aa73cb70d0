/* NVIDIA's run-time compiler. It works without a GPU. */
#pragma once

#include "compute/backend/driver.h"

/* Its version as 10 x major + minor, or 0 if the library is not installed. */
int nvrtc_version(void);

/* Compiles assembled source for a compute capability such as 90. */
bool nvrtc_compile(const char *source, Dtype dtype, int capability, Binary *cubin, Error *error);

/* Assembles and compiles device code as a recent GPU would, to test it where there is none. */
bool nvrtc_check(const char *source, Dtype dtype, Error *error);
