#include "compute/analysis/observed.h"

#include <math.h>
#include <stdlib.h>

static size_t numbers_in(Measurement measurement)
{
    const double **arrays[MEASUREMENT_ARRAYS];
    size_t count = 0;
    measurement_arrays(&measurement, arrays);
    for (size_t i = 0; i < MEASUREMENT_ARRAYS; i++)
        count += *arrays[i] ? measurement.count : 0;
    return count;
}

/* Lists the points that count in `picked`, and returns how many there are. */
static size_t add_set(Observed *observed, const FitData *data, const DataSet *set, double *sigmas,
                      size_t *picked)
{
    size_t count = 0;
    const char *weighting = fit_sigmas(set, sigmas);
    bool has_errors = fit_has_errors(set);
    observed->has_errors |= has_errors;
    if (!observed->weighting || !has_errors)
        observed->weighting = weighting;
    for (size_t i = 0; i < set->measurement.count; i++) {
        if (!observed_wants(data, set, i))
            continue;
        if (sigmas[i] > 0) {
            picked[count++] = i;
            observed->value[observed->count] = set->value[i];
            observed->weight[observed->count] = 1 / sigmas[i];
            observed->has_background[observed->count++] = set->measurement.axis != AXIS_SESANS;
        } else {
            observed->without_error++;
        }
    }
    return count;
}

bool observed_gather(Observed *observed, const FitData *data, Error *error)
{
    size_t points = 0, numbers = 0;
    for (size_t s = 0; s < data->set_count; s++) {
        points += data->sets[s].measurement.count;
        numbers += numbers_in(data->sets[s].measurement);
    }
    *observed = (Observed){.set_count = data->set_count};
    if (points == 0)
        return FAIL(error, ERROR_USAGE, "there are no data to fit");
    observed->numbers = malloc((3 * points + numbers) * sizeof *observed->numbers);
    observed->has_background = malloc(points * sizeof *observed->has_background);
    observed->measurements = malloc(data->set_count * sizeof *observed->measurements);
    size_t *picked = malloc(points * sizeof *picked);
    if (!observed->numbers || !observed->has_background || !observed->measurements || !picked) {
        free(picked);
        observed_free(observed);
        return FAIL_MEMORY(error);
    }
    observed->value = observed->numbers;
    observed->weight = observed->value + points;
    double *sigmas = observed->weight + points, *room = sigmas + points;
    for (size_t s = 0; s < data->set_count; s++) {
        size_t count = add_set(observed, data, &data->sets[s], sigmas, picked);
        observed->measurements[s] =
            measurement_pick(&data->sets[s].measurement, count, picked, room);
        room += numbers_in(observed->measurements[s]);
    }
    free(picked);
    if (observed->count > 0)
        return true;
    observed_free(observed);
    return FAIL(error, ERROR_USAGE, "no data point lies in the range to include");
}

void observed_free(Observed *observed)
{
    free(observed->numbers);
    free(observed->has_background);
    free(observed->measurements);
    *observed = (Observed){0};
}

bool observed_model(const Observed *observed, Instrument *instrument, const Sample *sample,
                    const Method *method, double *model, Report *report, Error *error)
{
    for (size_t s = 0; s < observed->set_count; s++) {
        const Measurement *measurement = &observed->measurements[s];
        if (measurement->count > 0 &&
            !instrument_measure(instrument, sample, method, measurement, model, report, error))
            return false;
        for (size_t i = 0; i < measurement->count; i++)
            if (!isfinite(model[i]))
                return FAIL(error, ERROR_COMPUTE, "the model is not finite at the data point at %g",
                            measurement->x[i]);
        model += measurement->count;
    }
    return true;
}
