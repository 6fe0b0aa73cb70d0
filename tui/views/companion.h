/* A curve beside the live one: of its own sample and instrument, on the live curve's q. */
#pragma once

#include "tui/views/chart.h"

/* Start from all zeros. It must not move while its curve is being computed. */
typedef struct {
    Setup setup; /* its q range is not used */
    Curve curve;
    Range asked; /* in q */
    size_t count;
} Companion;

void companion_request(Explorer *explorer, Companion *companion);

/* Whether the live curve's q has changed since it was asked for. */
bool companion_is_behind(Explorer *explorer, const Companion *companion);

/* Adds it to a view of I(q). One that has failed is named in the legend all the same. */
void companion_add(const Companion *companion, Chart *chart, Tone tone, Dash dash,
                   const char *label);
