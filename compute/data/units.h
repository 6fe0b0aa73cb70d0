/* Units of length as data files spell them. */
#pragma once

#include "compute/data/draft.h"
#include "compute/data/span.h"

/* The size in Ang of a unit such as "nm" or "Angstrom"; 0 if it is not one. */
double unit_length(Span name);

/* The size in 1/Ang of a unit such as "1/nm", "A^{-1}" or "n_m^-1"; 0 if it is not one. */
double unit_reciprocal(Span name);

/* The unit that a line of free text gives to q, as in "q (1/nm)" or "unit: 1/A"; or 0. */
double unit_of_q_in(Span line);

/* The same for the label of a column of q, which may be the unit alone. */
double unit_in_label(Span label);

/* For a format's own unit attribute: 0 with a note if it is unknown, and an error for an angle. */
bool unit_of_attribute(Reading *reading, Span name, double *unit);

/* Notes an intensity that is absolute but not in 1/cm. */
void unit_check_intensity(Reading *reading, Span name);
