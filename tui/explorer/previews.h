/* Each built-in model's curve at its default values, stored so that browsing builds nothing.
 * models/make-previews writes them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { PREVIEW_POINTS_MAX = 256 };

typedef struct {
    size_t count;
    double q[PREVIEW_POINTS_MAX], intensity[PREVIEW_POINTS_MAX];
} Preview;

/* False if none is stored. */
bool preview_find(const char *model, Preview *preview);
