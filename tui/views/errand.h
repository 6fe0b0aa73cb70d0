/* Work that a view sends to the worker again and again, keeping the last good result. */
#pragma once

#include "tui/explorer/explorer.h"

typedef struct Errand Errand;
typedef struct ErrandJob ErrandJob;
typedef bool ErrandRun(ErrandJob *work, Instrument *instrument);

/* The first member of a larger struct that points to nothing of its own, and may end in an array. */
struct ErrandJob {
    Job job;
    Errand *errand;
    ErrandRun *run;
    size_t size;
};

/* Start from all zeros. It must not move while a job is out. */
struct Errand {
    void *result; /* a copy of the last job that succeeded; NULL before any */
    Error error;  /* ERROR_NONE, or why the last job failed */
    double asked; /* since when the result has been out of date; 0 while it is not */
};

/* A zeroed job of `size` bytes for the live sample and method; NULL without memory. */
void *errand_create(Explorer *explorer, Errand *errand, ErrandRun *run, size_t size);
void errand_submit(Explorer *explorer, ErrandJob *work, Priority priority);

/* Whether the result has been out of date for long enough to show it. */
bool errand_is_stale(const Errand *errand);

/* Says that there is no result yet, or why. */
void errand_notice(const Errand *errand, Grid *grid, Rect rect);

/* Drops the result and any job. */
void errand_free(Explorer *explorer, Errand *errand);
/* The same as a Feature's `destroy`, for a state that starts with its Errand. */
void errand_destroy(Explorer *explorer, void *state);
