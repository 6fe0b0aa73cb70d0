/* Edits the text of a model expression such as "sphere@hardsphere+power_law". Components count
 * from 0. Results are cut to `size`. */
#pragma once

#include <stddef.h>

/* With that component's structure factor replaced, or removed if `structure` is NULL. */
void expression_with_structure(const char *expression, size_t component, const char *structure,
                               char *result, size_t size);

void expression_without(const char *expression, size_t component, char *result, size_t size);

/* With each model file named by its whole path, so that it is found from any folder. */
void expression_anchored(const char *expression, char *result, size_t size);
