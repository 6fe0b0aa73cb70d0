/* Arithmetic on named numbers, through muparser. One thread uses a formula at a time. */
#pragma once

#include "compute/base/error.h"

enum { FORMULA_LENGTH_MAX = 1000, FORMULA_DEPTH_MAX = 32, FORMULA_INPUTS_MAX = 32 };

typedef struct Formula Formula;

/* Where the formula will find that name's value each time it is evaluated; or NULL, with the
 * error filled in. */
typedef double *FormulaLookup(void *context, const char *name, Error *error);

/* Knows + - * / ^, comparisons, && || ?:, pi, the usual functions (log is natural), and those
 * that docs/models.md lists. Refuses assignments and lists such as "1,5". */
Formula *formula_compile(const char *text, FormulaLookup *lookup, void *context, Error *error);
double formula_value(Formula *formula);
void formula_free(Formula *formula);
