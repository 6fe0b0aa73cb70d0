#pragma once

#include <stdlib.h>

#include "compute/base/error.h"

/* Doubles that only ever grow, so that a repeated job allocates nothing. Start from all zeros. */
typedef struct {
    double *at;
    size_t capacity;
} Doubles;

/* Keeps what it held. */
static inline bool doubles_reserve(Doubles *array, size_t count, Error *error)
{
    if (array->at && count <= array->capacity)
        return true;
    const size_t capacity = 1 + (count > 2 * array->capacity ? count : 2 * array->capacity);
    double *grown = reallocarray(array->at, capacity, sizeof *grown);
    if (!grown)
        return FAIL_MEMORY(error);
    *array = (Doubles){grown, capacity};
    return true;
}

static inline void doubles_free(Doubles *array)
{
    free(array->at);
    *array = (Doubles){0};
}

/* Frees it if it takes more than `keep` bytes, and says whether it did. */
static inline bool doubles_shrink(Doubles *array, size_t keep)
{
    const bool large = array->capacity * sizeof *array->at > keep;
    if (large)
        doubles_free(array);
    return large;
}
