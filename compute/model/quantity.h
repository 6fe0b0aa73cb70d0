/* Numbers as people type them, with units. */
#pragma once

#include "compute/model/formula.h"

enum { NUMBER_TEXT_SIZE = 32, QUANTITY_TEXT_SIZE = FORMULA_LENGTH_MAX + 1 };

/* A finite number or constant formula, in `unit` as a Parameter spells it: "5nm" is 50 in "Ang",
 * "0.5/nm" is 0.05 in "1/Ang", and "10%" is 0.1 in "". */
bool quantity_parse(const char *text, const char *unit, double *value, Error *error);

/* The same formula with each number that has a unit converted, ready for formula_compile. */
bool quantity_expand(const char *text, const char *unit, char formula[QUANTITY_TEXT_SIZE],
                     Error *error);

/* A whole number from `least` to `most`. `what` names it in the message. */
bool quantity_count(const char *text, const char *what, size_t least, size_t most, size_t *count,
                    Error *error);

/* The shortest text that reads back as the same double. */
const char *quantity_format(double value, char text[NUMBER_TEXT_SIZE]);
