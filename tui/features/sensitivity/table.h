/* The sensitivities of some numbers along the live curve, and how they are drawn. */
#pragma once

#include "tui/views/chart.h"
#include "tui/views/thinned.h"

enum { TABLE_SLOTS = 40 };

typedef struct {
    Thinned curve;
    const Composite *composite;
    size_t slot_count;
    Slot slots[TABLE_SLOTS];
    double rows[]; /* one for each slot */
} Table;

/* One row of bars for each number, and those that cannot be told apart. */
void table_draw_bars(Explorer *explorer, const Table *table, Grid *grid, Rect rect);

/* All as lines in one chart. */
void table_draw_lines(Explorer *explorer, const Table *table, Grid *grid, Rect rect);

/* One number, in line with the chart above. */
void table_draw_strip(Explorer *explorer, const Table *table, Slot slot, Grid *grid, Rect rect);
