/* Which column of a text table is which: by its heading if that is understood, else by place. */
#pragma once

#include "compute/data/draft.h"
#include "compute/data/tables.h"

typedef struct {
    int cell[COLUMN_COUNT]; /* from 0, or -1 */
    double q_unit;          /* in 1/Ang; 0 if the headings give none */
    bool named;             /* the headings gave q and I */
    bool full_width;        /* the resolution is a FWHM, not a sigma */
    bool angle;             /* the first column is not q at all */
    int guessed;            /* a cell with a strange heading that is taken as dq, or -1 */
} Layout;

/* No column at all. */
Layout layout_empty(void);

Layout layout_of(const Table *table, Notes *notes);

/* The cursor's row, with q in 1/Ang. */
Point layout_point(const Layout *layout, const RowCursor *cursor);
