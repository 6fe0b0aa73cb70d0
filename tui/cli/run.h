/* What the subcommands that compute share: a sample, its points, and an engine. */
#pragma once

#include "compute/analysis/realspace.h"
#include "compute/model/catalogue.h"
#include "tui/cli/report.h"
#include "tui/cli/table.h"

typedef struct {
    const Options *options;
    Catalogue *catalogue;
    Sample sample;
    size_t file_count;
    DataFile **files;
    DataSet *sets; /* one of each file, borrowed, with the options' resolution if they give one */
    Engine *engine;
    Instrument *instrument;
    Scan scan; /* the points, unless they are the first set's */
    Measurement measurement;
    RealSize size;  /* in real space */
    double *values; /* one for each point */
    Report report;
} Run;

/* Checks all that can be checked, and reads the files. Free the run whether or not it succeeds. */
bool run_open(Run *run, const Options *options, size_t files_max, Error *error);
void run_free(Run *run);

/* Fills the values and the report afresh. */
bool run_measure(Run *run, Error *error);

/* The report's notes and the sanity checks, on stderr. */
void run_warn(Run *run);

/* Reads a file and warns of what is doubtful in it. `set` gets the entry that was asked for. */
DataFile *run_read_data(const Options *options, const char *path, DataSet *set, Error *error);

/* The measurement's axis columns, and the name of its values. */
Table run_axis_table(const Measurement *measurement);
const char *run_value_name(Axis axis);

/* Comments that say what was computed. */
void run_write_header(const Run *run, FILE *out);

/* A Writer of a run: the header and the table that `eval` prints. */
Writer run_write_table;
