/* Measured data on screen, and fitting: what the feature's files share. */
#pragma once

#include "tui/features/data/loader.h"
#include "tui/features/data/measured.h"
#include "tui/features/data/picture.h"
#include "tui/views/chart.h"

enum { SOURCES_MAX = 12, SHOWN_MAX = 20 };

/* Entries of one file, from 1. */
typedef struct {
    size_t count;
    size_t numbers[SHOWN_MAX];
} Entries;

/* An open file. */
typedef struct {
    char *path;       /* absolute; for data that came from memory, only a name */
    const char *name; /* the last part of the path */
    bool in_memory;
    Entries entries;
    QUnit unit;     /* as the user wants it */
    Loaded *loaded; /* NULL until it has been read */
    QUnit loaded_unit;
    Loader *loader; /* while it is being read */
    bool restored;  /* by a saved state, which has settled its unit and the range of q */
} Source;

/* The sets on screen, with the live resolution and the range. Each copy holds their files. */
typedef struct {
    size_t count;
    DataSet sets[SHOWN_MAX];
    Loaded *files[SHOWN_MAX];
    Range include; /* a high of 0 is no limit */
} Selection;

/* The model against each set of a selection. */
typedef struct {
    Picture pictures[SHOWN_MAX];
    Misfit misfit;
    bool compared;         /* otherwise the pictures have only the data */
    const char *weighting; /* NULL where every set has its own errors */
    Notes notes;
    Error error;
} Comparison;

typedef struct {
    size_t free_count;
    char free[FIT_FREE_MAX][SLOT_NAME_SIZE]; /* by name, so that they outlast a change of model */

    bool running;
    bool moved; /* the run has changed the sample, and made its undo step */
    size_t step;
    Setup setup; /* as the run last left it: any other means that the user has stepped in */

    bool has_result;
    size_t fitted_count;
    Slot fitted[FIT_FREE_MAX];
    FitResult result;
} Fitting;

typedef struct {
    size_t source_count;
    Source *sources[SOURCES_MAX];
    bool starting; /* the command line's files are being opened */

    Selection selection;
    char labels[SHOWN_MAX][LABEL_SIZE];
    bool outdated; /* the selection has changed since the last comparison was asked for */
    Comparison comparison;
    double behind_since; /* when it ceased to be that of the live sample, or 0 */

    bool hide_residuals;
    Range covered;  /* the range of q that was last set to cover the data */
    size_t map;     /* which of its forms the 2-D view shows where there is room for one */
    Range map_held; /* its colour bar */
    Fitting fitting;
} DataState;

extern const Feature data_feature;

/* ---- sources.c: the open files ---- */

bool sources_open(Explorer *explorer, DataState *data, const char *path, QUnit unit, size_t entry,
                  Error *error);
/* Reads the file again; what is on screen stays until that has worked. */
bool source_reload(Explorer *explorer, DataState *data, Source *source, Error *error);
void source_close(Explorer *explorer, DataState *data, Source *source);
/* Takes in the files that have been read meanwhile. */
void sources_poll(Explorer *explorer, DataState *data);
bool entries_has(const Entries *entries, size_t number);

/* ---- choosing.c: commands about the open files ---- */

Handler data_run_data, data_run_datasets, data_run_entries, data_run_qunit, data_run_unload;
Completer complete_sources;
void sources_save(const DataState *data, FILE *out);
void source_ask_unit(Explorer *explorer, const DataState *data, const Source *source);

/* ---- comparing.c ---- */

/* After the files or their entries have changed. */
void selection_update(Explorer *explorer, DataState *data);
/* A copy for a job, which releases it. */
void selection_copy(const Explorer *explorer, const DataState *data, Selection *copy);
void selection_release(Selection *selection);
FitData selection_fit_data(const Selection *selection);
/* The first set along that axis, or -1. */
int selection_find(const Selection *selection, Axis axis);
void comparison_request(Explorer *explorer, DataState *data);
/* Whether it has been out of date for long enough to show it. */
bool comparison_is_stale(const DataState *data);
Handler data_run_include;
/* The unit of the range to include, as a Parameter spells it. */
const char *include_unit(const DataState *data);

/* ---- fitting.c ---- */

Handler data_run_free, data_run_fix, data_run_solve, data_run_fit;
/* The free numbers that the sample has and that can be fitted now. */
size_t fitting_slots(const Fitting *fitting, const Sample *sample, Slot slots[FIT_FREE_MAX]);
/* Ends a run, and forgets the last result. False if nothing was running. */
bool fitting_stop(Explorer *explorer, Fitting *fitting);
/* Stops if the sample or the instrument is no longer the fit's own. */
void fitting_check(Explorer *explorer, Fitting *fitting);

/* ---- results.c: numbers on screen ---- */

Handler data_run_errors;
wchar_t results_mark(Explorer *explorer, void *state, Slot slot, char *note, size_t size);
int results_height(Explorer *explorer, void *state, int width, int room);
void results_draw(Explorer *explorer, void *state, Grid *grid, Rect rect);

/* ---- overlay.c: in the curve views ---- */

void overlay_add(Explorer *explorer, void *state, Chart *chart);
int residuals_height(Explorer *explorer, void *state, int width, int room);
void residuals_draw(Explorer *explorer, void *state, Grid *grid, Rect rect);

/* ---- maps.c: 2-D data ---- */

extern const View data_views[];
