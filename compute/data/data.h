/* Measured data, read from a file whose format is told by its content. */
#pragma once

#include "compute/instrument/instrument.h"

typedef enum { Q_UNIT_AS_FILE, Q_UNIT_ANGSTROM, Q_UNIT_NANOMETRE } QUnit;

/* One data set, in file order, with q in 1/Ang and spin-echo lengths in Ang. */
typedef struct {
    char title[128];         /* the file's own bytes: make them safe before showing them */
    Measurement measurement; /* the points and their resolution; its arrays belong to the set */
    double *value;
    double *error;   /* one sigma; NULL where the file has none */
    size_t left_out; /* rows dropped for q <= 0 or a value that is not finite */
} DataSet;

typedef struct {
    const char *format; /* such as "canSAS XML" */
    size_t count;
    DataSet *sets;
    Notes notes;
} DataFile;

DataFile *data_read(const char *path, QUnit unit, Error *error);
void data_free(DataFile *file);
