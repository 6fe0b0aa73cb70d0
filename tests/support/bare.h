/* An explorer in the test's own process, with no terminal. It works in screen_folder(). */
#pragma once

#include "tests/support/screen.h"
#include "tui/explorer/drive.h"

/* On the cpu. One at a time. */
Explorer *bare_start(const char *model);
void bare_free(Explorer *explorer);

/* Fails the test if the command fails. */
void bare_run(Explorer *explorer, const char *line);
/* Why the command is refused; fails the test if it is not. Lasts until the next call. */
const char *bare_refusal(Explorer *explorer, Origin origin, const char *line);

/* The value of a slot, by name. */
double bare_value(const Explorer *explorer, const char *name);

/* The screen at that size, which lasts until the next call. */
const char *bare_screen(Explorer *explorer, int columns, int rows);
