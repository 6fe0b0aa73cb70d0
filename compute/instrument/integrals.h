/* Many integrals over one intensity, each with a weight function of its own: one row for each
 * point of a measurement. The panels are refined where some row needs it, and no further, and the
 * weights are kept, so that a slightly different intensity costs one sparse product. */
#pragma once

#include "compute/instrument/panels.h"

typedef struct {
    double low, high; /* the weight is 0 outside; a row with high <= low is left out */
    double value;
    double size; /* what the row's tolerance is relative to */
    double variance;
    size_t panels; /* that it reaches */
} Row;

/* Adds to `weights` what the row gives to each of the panel's values. */
typedef void Weigh(const void *context, size_t row, const Panel *panel,
                   double weights[PANEL_NODES]);

/* Start from all zeros. */
typedef struct {
    Panels panels;
    size_t count;
    Row *rows;
    double least_size; /* of any row, as a share of the largest */
    double beyond;     /* if not 0, panels past this q are evaluated but do not count */
    size_t bytes;      /* of the weights that are kept */
} Integrals;

/* Frees what there was, and makes rows of zeros. The caller sets their spans, and the panels. */
bool integrals_start(Integrals *integrals, size_t count, Error *error);
void integrals_free(Integrals *integrals);

/* Refines the panels and fills in the rows' values. `weigh` must be the same function of the row as
 * at the last call. `ideal` gives the tolerance and the watch; panels.limited says if a work limit
 * ended the refinement. */
bool integrals_compute(Integrals *integrals, Weigh *weigh, const void *context, Source source,
                       const Ideal *ideal, Error *error);

/* The panel rule's nodes and weights, moved to low..high. */
void gauss_points(double low, double high, double x[PANEL_NODES], double weight[PANEL_NODES]);
