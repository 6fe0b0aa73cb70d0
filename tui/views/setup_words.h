/* A sample and its instrument as the words of a command: [MODEL] NAME=VALUE..., where a name may
 * also be pinhole, slit or multiple. The words end with NULL. */
#pragma once

#include "tui/explorer/explorer.h"

/* Starts from the model's defaults, or from the live setup if no model is named. */
bool setup_read(Explorer *explorer, const char *const *words, Setup *setup, Error *error);
bool setup_amend(Setup *setup, const char *const *words, Error *error);

/* As a line for `command`, and as many for `continuation` as its values need. */
void setup_write(const Setup *setup, const char *command, const char *continuation, FILE *out);
