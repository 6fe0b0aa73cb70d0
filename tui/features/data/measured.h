/* What other features may do with the data on screen. */
#pragma once

#include "compute/data/data.h"
#include "tui/explorer/explorer.h"

/* Shows data that are in no file, in place of any of the same name, and takes `file` over even if
 * it fails. A saved state does not keep them. */
bool measured_show(Explorer *explorer, const char *name, DataFile *file, Error *error);

/* Does nothing if there are none of that name. */
void measured_remove(Explorer *explorer, const char *name);

/* The first set on screen along that axis, or NULL. It lasts until the next command or result. */
const DataSet *measured_first(const Explorer *explorer, Axis axis);

/* The open file of that index, from 0, among those with a set on screen; false past the last.
 * `entry` is the first that it shows. */
bool measured_file(const Explorer *explorer, size_t index, const char **path, size_t *entry,
                   QUnit *unit);

bool measured_is_free(const Explorer *explorer, Slot slot);
/* Does nothing for a number that cannot be free. */
void measured_set_free(Explorer *explorer, Slot slot, bool free);
