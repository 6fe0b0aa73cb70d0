/* Words for labels and legends. */
#pragma once

#include "compute/analysis/readout.h"
#include "tui/views/chart.h"

/* Adds to the end of a label, as far as it fits. */
PRINTF_LIKE(2, 3) void label_append(char label[LABEL_SIZE], const char *format, ...);

/* A value in a unit as a Parameter spells it, as it is shown now: "46.476 Å". */
Pretty label_quantity(const Explorer *explorer, double value, int digits, const char *unit);

/* Labels an axis "name (unit)", and gives the factor to that unit. */
double label_axis(const Explorer *explorer, PlotAxis *axis, const char *name, const char *unit);

/* Adds "radius 30", after a comma if the label is not empty. */
void label_slot(const Explorer *explorer, const Sample *sample, Slot slot, char label[LABEL_SIZE]);

/* Adds what `sample` has that `other` has not: its values, or its model and what is not that
 * model's default. `other` may be NULL. */
void label_differences(const Explorer *explorer, const Sample *sample, const Sample *other,
                       char label[LABEL_SIZE]);

/* Adds a fact such as "min 0.0225 at 0.074725", if there is that turn. `offset` is added to its
 * height. */
void label_turn(Chart *chart, const char *name, Turn turn, double offset);
