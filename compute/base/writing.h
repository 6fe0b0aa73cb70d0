/* A string that is written with stdio. */
#pragma once

#include <stdio.h>

#include "compute/base/error.h"

/* It must not move while it is open. */
typedef struct {
    FILE *out;
    char *text;
    size_t size; /* without the closing NUL; set by writing_close */
} Writing;

/* `error` may be NULL in both. */
bool writing_open(Writing *writing, Error *error);
/* The text, which the caller frees. NULL if memory ran out, or if the writer says that it is not
 * `done`, having filled in the error itself. */
char *writing_close(Writing *writing, bool done, Error *error);
