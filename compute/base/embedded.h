/* Kernels, models, themes and lessons, copied into the program when it is built. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* from the top of the source tree, such as "models/sphere/sphere.c" */
    const char *text;
} Embedded;

/* Sorted by path; the last row's path is NULL. */
extern const Embedded embedded_files[];

/* NULL if there is no such file. */
const char *embedded_text(const char *path);
