/* Points and resolution as they are typed, on the command line or at the prompt. A parser that
 * fails changes nothing. Lengths and q take units: "0.01/nm:5/nm:200". */
#pragma once

#include "compute/engine/engine.h"

enum { GRID_POINTS_DEFAULT = 500, DETECTOR_SIDE_DEFAULT = 128, DETECTOR_SIDE_MAX = 2048 };

typedef enum {
    GRID_NONE,
    GRID_LOG,    /* `count` points from min to max, by equal ratios */
    GRID_EVEN,   /* likewise, by equal steps */
    GRID_LIST,   /* `count` points at x */
    GRID_PIXELS, /* `count` points at (x, y) */
    GRID_SQUARE, /* `side` by `side` points over -max to max; x runs fastest */
} GridKind;

/* Only lists and pixels own memory, until grid_fill. */
typedef struct {
    GridKind kind;
    double min, max; /* of a list too; for pixels, max is the largest |x| or |y| */
    size_t count, side;
    double *x, *y;
} Grid;

/* MIN:MAX[:N] or A,B,C. `unit` is "1/Ang" or "Ang", and `spacing` GRID_LOG or GRID_EVEN. */
bool grid_parse(const char *text, const char *unit, GridKind spacing, Grid *grid, Error *error);
/* X:Y,X:Y */
bool grid_parse_pixels(const char *text, Grid *grid, Error *error);
/* QMAX[:N] */
bool grid_parse_square(const char *text, Grid *grid, Error *error);

/* Works out x and y, if they are not there yet. */
bool grid_fill(Grid *grid, Error *error);
void grid_free(Grid *grid);

/* sigma/q, as 0.05 or 5%. */
bool pinhole_parse(const char *text, double *pinhole, Error *error);
/* LENGTH[:WIDTH] */
bool slit_parse(const char *text, double *length, double *width, Error *error);
/* A probability below 1, as 0.3 or 30%. */
bool multiple_parse(const char *text, double *multiple, Error *error);
