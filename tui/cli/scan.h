/* Points and resolution as they are typed, on the command line or at the prompt. A parser that
 * fails changes nothing; one that succeeds frees the scan that it replaces, so start from {0}.
 * Lengths and q take units: "0.01/nm:5/nm:200". */
#pragma once

#include "compute/engine/engine.h"

enum { SCAN_POINTS_DEFAULT = 500, DETECTOR_SIDE_DEFAULT = 128, DETECTOR_SIDE_MAX = 2048 };

typedef enum {
    SCAN_NONE,
    SCAN_LOG,    /* `count` points from min to max, by equal ratios */
    SCAN_EVEN,   /* likewise, by equal steps */
    SCAN_LIST,   /* `count` points at x */
    SCAN_PIXELS, /* `count` points at (x, y) */
    SCAN_SQUARE, /* `side` by `side` points over -max to max; x runs fastest */
} ScanKind;

/* Only lists and pixels own memory, until scan_fill. */
typedef struct {
    ScanKind kind;
    double min, max; /* of a list too; for pixels, max is the largest |x| or |y| */
    size_t count, side;
    double *x, *y;
} Scan;

/* MIN:MAX[:N] or A,B,C. `unit` is "1/Ang" or "Ang", and `spacing` SCAN_LOG or SCAN_EVEN. */
bool scan_parse(const char *text, const char *unit, ScanKind spacing, Scan *scan, Error *error);
/* X:Y,X:Y */
bool scan_parse_pixels(const char *text, Scan *scan, Error *error);
/* QMAX[:N] */
bool scan_parse_square(const char *text, Scan *scan, Error *error);

/* Works out x and y, if they are not there yet. */
bool scan_fill(Scan *scan, Error *error);
void scan_free(Scan *scan);

/* sigma/q, as 0.05 or 5%. */
bool pinhole_parse(const char *text, double *pinhole, Error *error);
/* LENGTH[:WIDTH] */
bool slit_parse(const char *text, double *length, double *width, Error *error);
/* A probability below 1, as 0.3 or 30%. */
bool multiple_parse(const char *text, double *multiple, Error *error);
