/* Least squares of a sample against measured data. docs/fitting.md has the method. */
#pragma once

#include "compute/data/data.h"

enum { FIT_FREE_MAX = 32 };

/* The data that count. To give a set another resolution, or multiple scattering, pass a copy of
 * its DataSet with that measurement. */
typedef struct {
    size_t set_count;
    const DataSet *sets;
    double x_min, x_max; /* on |q|, or the spin-echo length; an x_max of 0 is no limit */
} FitData;

/* Whether the point is within the range. */
bool fit_includes(const FitData *data, const Measurement *measurement, size_t point);

/* False too where all its errors are 0. */
bool fit_has_errors(const DataSet *set);

/* The error that weights a point: the file's; a stated one where the set has none; or 0, which
 * leaves the point out, where the others have one and it has not. Fills one entry per point, and
 * returns the weighting in words, such as "1/dI". */
const char *fit_sigmas(const DataSet *set, double *sigmas);

typedef struct {
    double chi2;   /* the sum, not reduced */
    size_t points; /* that counted */
} Misfit;

/* Adds set number `set` to `misfit`, given the model's value at each of its points. `residuals`
 * may be NULL; it gets (data - model)/sigma, or NaN where a point does not count. Needs no engine. */
bool fit_misfit(const FitData *data, size_t set, const double *model, double *residuals,
                Misfit *misfit, Error *error);

/* Sets the scale and background that fit best, which is linear. One that is tied stays, as does
 * the background for SESANS. `report` may be NULL. */
bool fit_linear(Instrument *instrument, Sample *sample, const Method *method, const FitData *data,
                Report *report, Error *error);

/* Called on the computing thread at the start and after each step that improved the fit.
 * Returning false ends the fit with ERROR_CANCELLED, as the method's watch can. */
typedef bool FitProgress(void *context, const Sample *sample, size_t step, double chi2_reduced);

typedef struct {
    FitData data;
    size_t free_count;
    Slot free[FIT_FREE_MAX]; /* values and widths */
    FitProgress *progress;   /* may be NULL */
    void *progress_context;
} Fit;

/* The arrays are in the order of Fit.free. */
typedef struct {
    Sample sample; /* the best found, with its ties followed */
    double value[FIT_FREE_MAX];
    double error[FIT_FREE_MAX]; /* one sigma; infinite where the data do not determine it */
    bool at_limit[FIT_FREE_MAX];
    double correlation[FIT_FREE_MAX][FIT_FREE_MAX];
    Misfit misfit;
    double chi2_reduced; /* by points minus free parameters */
    const char *weighting;
    size_t steps, evaluations;
    bool converged;
    /* Its notes warn of strong correlations, values at a limit, points left out and a fit that
     * has not converged. */
    Report report;
} FitResult;

/* Fails with ERROR_USAGE, and the reason, for a number that cannot be fitted: a choice, a count, or
 * one that is tied or not in use. */
bool fit_can_free(const Sample *sample, Slot slot, Error *error);

bool fit_run(Instrument *instrument, const Sample *start, const Method *method, const Fit *fit,
             FitResult *result, Error *error);
