/* The points that count in a fit, from all its data sets, in one row. */
#pragma once

#include "compute/analysis/fit.h"

typedef struct {
    size_t count;
    double *value, *weight; /* the weight is 1/sigma */
    bool *has_background;
    size_t set_count;
    Measurement *measurements; /* of each set's points that count */
    const char *weighting;
    bool has_errors;      /* some set has its own */
    size_t without_error; /* points in the range that are left out for want of one */
    double *numbers;      /* holds all the arrays of numbers */
} Observed;

/* Whether the point is within the range, and not masked. */
bool observed_wants(const FitData *data, const DataSet *set, size_t point);

/* Fails, with nothing to free, if no point counts. */
bool observed_gather(Observed *observed, const FitData *data, Error *error);
void observed_free(Observed *observed);

/* The sample's value at each point. One that is not finite is an error. */
bool observed_model(const Observed *observed, Instrument *instrument, const Sample *sample,
                    const Method *method, double *model, Report *report, Error *error);

/* Gives the sample the best scale, the best background, or both. */
bool observed_solve(const Observed *observed, Instrument *instrument, Sample *sample,
                    const Method *method, bool scale, bool background, Report *report,
                    Error *error);
