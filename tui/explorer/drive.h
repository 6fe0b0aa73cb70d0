/* The explorer without a terminal: events go in and cells come out. run.c connects it to one, and
 * tests drive it directly. */
#pragma once

#include "tui/explorer/event.h"
#include "tui/explorer/explorer.h"

/* Reads the configuration and applies the options, which must outlast it. */
Explorer *explorer_create(const Options *options, Error *error);

/* Opens the files that the options name. Call it after the first explorer_draw. */
bool explorer_start(Explorer *explorer, Error *error);

/* False if the worker had to be left behind: see worker_stop. */
bool explorer_free(Explorer *explorer);

void explorer_handle(Explorer *explorer, Event event);

/* Takes results, looks at files and timers, and acts on all that has changed. Never waits. True
 * if the screen should be drawn again. */
bool explorer_advance(Explorer *explorer);

enum { EXPLORER_DESCRIPTORS = 2 };

/* Call explorer_advance when one of these is readable, or at the deadline (by clock_seconds;
 * infinite when idle). */
void explorer_descriptors(const Explorer *explorer, int descriptors[EXPLORER_DESCRIPTORS]);
double explorer_deadline(Explorer *explorer);

/* Advances until nothing is being computed. */
void explorer_settle(Explorer *explorer);

typedef struct {
    bool shown;
    int x, y;
} Caret;

/* Fills the grid, which has been given its size. */
Caret explorer_draw(Explorer *explorer, Grid *grid);

/* What commands have asked of the terminal. Whoever does it clears the field. */
typedef struct {
    bool quit, suspend, repaint;
    bool mouse;      /* a setting, which stays */
    char *clipboard; /* these two are on the heap */
    char *file_to_edit;
} Requests;

Requests *explorer_requests(Explorer *explorer);

/* Saves the state for `resume`. One that was interrupted is kept until it has been resumed. */
bool explorer_keep(Explorer *explorer, bool interrupted, Error *error);
