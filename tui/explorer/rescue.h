/* Keeps the state through a crash, which a driver or a user's model can cause on any thread. */
#pragma once

#include "tui/explorer/explorer.h"

/* Takes the snapshot that a crash would save; NULL drops it. */
void rescue_prepare(Explorer *explorer);
/* For a signal handler: writes it where `resume` looks, and says so on stderr. */
void rescue_write(void);
