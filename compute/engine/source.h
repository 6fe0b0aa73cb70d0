/* The device code of a model's program: its file, calls to its functions, and the kernels. */
#pragma once

#include "compute/model/model.h"

/* The caller frees it. */
char *model_source(const Model *model, Error *error);
