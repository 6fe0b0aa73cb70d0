/* Text to a sample's numbers, and back. Every function here keeps ties up to date, and leaves the
 * sample as it was if it fails. Limits are checked; the models' validity rules are not (see
 * sample_check). */
#pragma once

#include "compute/model/sample.h"

/* `text` is a number with an optional unit ("5nm", "10%"), the name of a choice or of a
 * distribution, a material for an SLD ("SiO2@2.2"), or a formula. A formula that names other
 * parameters ties the slot to them; anything else unties it. */
bool assign_slot(Sample *sample, Slot slot, const char *text, Error *error);

/* Words of the form NAME=VALUE, as one change: the last word for a name wins, and a tie sees the
 * values that later words set. */
bool assign_words(Sample *sample, size_t count, const char *const *words, Error *error);

/* Sets and unties the slot. */
bool assign_number(Sample *sample, Slot slot, double value, Error *error);

/* Back to the default, untied. */
bool assign_reset(Sample *sample, Slot slot, Error *error);

/* Evaluates the ties again, after sample_put. Costs nothing where there are none. */
bool assign_follow(Sample *sample, Error *error);

/* The formula that the slot is tied to, or NULL. */
const char *assign_tie(const Sample *sample, Slot slot);

/* The slot keeps its present value. */
void assign_untie(Sample *sample, Slot slot);

enum { VALUE_TEXT_SIZE = TIE_SIZE, SLOTS_MAX = 5 * PARAMETERS_MAX };

/* Text that assign_slot reads back exactly: the tie, a name, or the shortest number. It may hold
 * spaces. */
const char *assign_format(const Sample *sample, Slot slot, char text[VALUE_TEXT_SIZE]);

/* The slots that are tied or differ from their defaults, in the table's order with the ties last,
 * so that assigning them one by one to a fresh sample gives this one. Returns how many. */
size_t assign_changes(const Sample *sample, Slot slots[SLOTS_MAX]);

/* Gives `to` what has been changed in `from`, by name, also across the A_ prefix of a mixture.
 * What `to` has no place for, or what its limits or rules refuse, is left out. */
void assign_carry(Sample *to, const Sample *from);
