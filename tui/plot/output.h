/* A figure or a map as a file. */
#pragma once

#include "tui/plot/figure.h"
#include "tui/plot/heat.h"

typedef enum { FORMAT_OTHER, FORMAT_TEXT, FORMAT_SVG, FORMAT_CSV } Format;

/* By its ending: .txt, .svg or .csv, in any letter case. */
Format output_format(const char *path);

typedef struct {
    Format format; /* any other is text */
    const char *title;
    const Theme *theme; /* for SVG; NULL for dark ink on white */
    int columns, rows;  /* these three are for text */
    bool ascii;
} Output;

/* One of `figure` and `heat` is NULL. */
bool output_write(const Output *output, const Figure *figure, const Heat *heat, FILE *out,
                  Error *error);
