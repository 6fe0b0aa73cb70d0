/* Turns what curses reads into events. Terminfo knows the common keys; the sequences that entries
 * often lack (modified arrows, mouse reports, pastes) are read here. */
#pragma once

#include "tui/explorer/event.h"

typedef enum {
    READ_NOTHING,
    READ_EVENT,
    READ_IGNORED,
    READ_STATUS_QUESTION,
    READ_STATUS_ANSWER,
} Read;

/* After curses has started. */
void input_prepare(void);
Read input_read(Event *event);
