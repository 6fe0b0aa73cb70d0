/* The weights of data, chi-squared, and the linear part of a fit. */
#include <math.h>
#include <stdlib.h>

#include "compute/analysis/fit.h"
#include "compute/analysis/observed.h"
#include "compute/model/assign.h"

/* Where a set has no errors, this share of the intensity stands in. */
#define ASSUMED_ERROR 0.05
enum { NEIGHBOURS = 2 };

static bool is_error(double error)
{
    return isfinite(error) && error != 0;
}

bool fit_has_errors(const DataSet *set)
{
    for (size_t i = 0; set->error && i < set->measurement.count; i++)
        if (is_error(set->error[i]))
            return true;
    return false;
}

/* A mean, so that a point that noise has put near zero does not outweigh all the others. */
static double level_around(const DataSet *set, size_t point)
{
    size_t first = point > NEIGHBOURS ? point - NEIGHBOURS : 0, taken = 0;
    double sum = 0;
    for (size_t i = first; i <= point + NEIGHBOURS && i < set->measurement.count; i++, taken++)
        sum += fabs(set->value[i]);
    return sum / (double)taken;
}

const char *fit_sigmas(const DataSet *set, double *sigmas)
{
    size_t count = set->measurement.count;
    if (fit_has_errors(set)) {
        for (size_t i = 0; i < count; i++)
            sigmas[i] = is_error(set->error[i]) ? fabs(set->error[i]) : 0;
        return "1/dI";
    }
    if (set->measurement.axis != AXIS_SESANS) {
        for (size_t i = 0; i < count; i++)
            sigmas[i] = ASSUMED_ERROR * level_around(set, i);
        return "no errors given: dI = 5 % of I";
    }
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(set->value[i]));
    for (size_t i = 0; i < count; i++)
        sigmas[i] = ASSUMED_ERROR * largest;
    return "no errors given: 5 % of the largest value";
}

bool fit_includes(const FitData *data, const Measurement *measurement, size_t point)
{
    double x = measurement_position(measurement, point);
    return x >= data->x_min && (data->x_max == 0 || x <= data->x_max);
}

bool observed_wants(const FitData *data, const DataSet *set, size_t point)
{
    return fit_includes(data, &set->measurement, point) && !(set->mask && set->mask[point] != 0);
}

bool fit_misfit(const FitData *data, size_t set, const double *model, double *residuals,
                Misfit *misfit, Error *error)
{
    const DataSet *measured = &data->sets[set];
    double *sigmas = malloc((measured->measurement.count + 1) * sizeof *sigmas);
    if (!sigmas)
        return FAIL_MEMORY(error);
    fit_sigmas(measured, sigmas);
    for (size_t i = 0; i < measured->measurement.count; i++) {
        double residual = NAN;
        if (sigmas[i] > 0 && observed_wants(data, measured, i)) {
            residual = (measured->value[i] - model[i]) / sigmas[i];
            misfit->chi2 += residual * residual;
            misfit->points++;
        }
        if (residuals)
            residuals[i] = residual;
    }
    free(sigmas);
    return true;
}

typedef struct {
    double scale, background;
} Line;

/* `shape` is the model with a scale of 1 and no background. The background is eliminated first,
 * which keeps the digits of a curve that is nearly flat. */
static Line solve_line(const Observed *observed, const double *shape, Line line, bool free_scale,
                       bool free_background)
{
    double total = 0, mean_shape = 0, mean_value = 0;
    for (size_t i = 0; i < observed->count; i++) {
        double weight = observed->has_background[i] ? observed->weight[i] * observed->weight[i] : 0;
        total += weight;
        mean_shape += weight * shape[i];
        mean_value += weight * observed->value[i];
    }
    free_background &= total > 0;
    mean_shape = free_background ? mean_shape / total : 0;
    mean_value = free_background ? mean_value / total : line.background;
    double product = 0, square = 0, plain_square = 0;
    for (size_t i = 0; i < observed->count; i++) {
        double flat = observed->has_background[i], weight = observed->weight[i];
        double x = weight * (shape[i] - flat * mean_shape);
        product += x * weight * (observed->value[i] - flat * mean_value);
        square += x * x;
        plain_square += weight * shape[i] * weight * shape[i];
    }
    if (free_scale && square > 1e-14 * plain_square)
        line.scale = fmax(0, product / square);
    line.background = mean_value - line.scale * mean_shape;
    return line;
}

static const Slot scale_slot = {PARAMETER_SCALE, FIELD_VALUE};
static const Slot background_slot = {PARAMETER_BACKGROUND, FIELD_VALUE};

bool observed_solve(const Observed *observed, Instrument *instrument, Sample *sample,
                    const Method *method, bool scale, bool background, Report *report, Error *error)
{
    Line line = {sample_get(sample, scale_slot), sample_get(sample, background_slot)};
    Sample solved = sample_unscaled(sample);
    double *shape = malloc(observed->count * sizeof *shape);
    if (!shape)
        return FAIL_MEMORY(error);
    bool done = observed_model(observed, instrument, &solved, method, shape, report, error);
    if (done)
        line = solve_line(observed, shape, line, scale, background);
    free(shape);
    if (done && scale && line.scale == 0)
        return FAIL(error, ERROR_COMPUTE, "no scale above 0 brings this model nearer to the data");
    done = done && sample_put(&solved, scale_slot, line.scale, error) &&
           sample_put(&solved, background_slot, line.background, error) &&
           assign_follow(&solved, error);
    if (done)
        *sample = solved;
    return done;
}

bool fit_linear(Instrument *instrument, Sample *sample, const Method *method, const FitData *data,
                Report *report, Error *error)
{
    Observed observed;
    if (!observed_gather(&observed, data, error))
        return false;
    bool done =
        observed_solve(&observed, instrument, sample, method, !assign_tie(sample, scale_slot),
                       !assign_tie(sample, background_slot), report, error);
    observed_free(&observed);
    return done;
}
