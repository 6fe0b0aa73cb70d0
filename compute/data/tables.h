/* Finds the tables in a text, among titles, headers and footers that may hold numbers too. */
#pragma once

#include "compute/data/row.h"

#include "compute/base/error.h"

/* Rows of one shape, with nothing but blank lines and comments between them. */
typedef struct {
    Span text;
    size_t line, last_line; /* from 1 */
    char separator;
    size_t first, width, filled; /* as in Row */
    unsigned used;
    size_t rows, offset; /* row r starts at Tables.numbers[offset + r * width] */
    bool spaced;         /* it has blank lines or comments in it */
    size_t table;        /* from 1; 0 for numbers that are not data */
} Block;

/* The blocks from `first` to `last` that have this table's number. */
typedef struct {
    const Block *first, *last;
    size_t rows;
    size_t skipped; /* lines in it or at its ends that are not rows */
    Span header;    /* the text since the table before */
} Table;

typedef struct {
    Block *blocks;
    size_t block_count;
    double *numbers;
    Table *tables;
    size_t count;
} Tables;

typedef struct {
    Span text;
    size_t line; /* the number of its first line */
    bool single; /* the format has one table, whose first column need not be in order */
} TableSource;

/* Fails if there is no table. The caller clears `tables` in any case. */
bool tables_find(TableSource source, Tables *tables, Notes *notes, Error *error);
void tables_clear(Tables *tables);

/* Goes through a table's rows: start from {.tables = tables, .table = table}. */
typedef struct {
    const Tables *tables;
    const Table *table;
    const Block *block;
    size_t row;
} RowCursor;

bool cursor_next(RowCursor *cursor);
/* The number in that cell of the line, from 0; NaN for none, and for cell -1. */
double cursor_cell(const RowCursor *cursor, int cell);
