/* A data set that a reader is filling. The rules that all formats share are applied here. */
#pragma once

#include "compute/data/data.h"

typedef enum {
    COLUMN_X, /* q, qx or the spin-echo length */
    COLUMN_Y, /* qy */
    COLUMN_SIGMA,
    COLUMN_ACROSS,
    COLUMN_LENGTH,
    COLUMN_WIDTH,
    COLUMN_VALUE, /* the columns before this one are in the unit of q */
    COLUMN_ERROR,
    COLUMN_ACCEPTANCE,
    COLUMN_MASK,
    COLUMN_COUNT,
} Column;

/* NaN stands for a number that the file does not give. */
typedef struct {
    double at[COLUMN_COUNT];
} Point;

/* Start from all zeros but the axis. */
typedef struct {
    Axis axis;
    char title[DATA_TITLE_SIZE];
    double q_unit; /* the file's unit of q in 1/Ang, already applied; 0 if it states none */
    size_t count, capacity, left_out;
    double *columns[COLUMN_COUNT]; /* each is made when its first number comes */
} Draft;

/* The file that is being read. */
typedef struct {
    DataFile *file;
    QUnit unit;
    size_t points, left_out; /* in all sets so far */
    size_t empty_sets;
    Error *error;
} Reading;

Point point_empty(void);

/* Adds the point, or counts it as left out. */
bool draft_add(Draft *draft, const Point *point, Error *error);
void draft_clear(Draft *draft);

/* Moves the draft into the file, unless it has no points, and leaves it empty. */
bool reading_keep(Reading *reading, Draft *draft);

/* Fails if this many points are too many. */
bool points_allowed(size_t count, Error *error);
