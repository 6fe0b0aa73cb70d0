#include "compute/analysis/sensitivity.h"

#include <math.h>
#include <stdlib.h>

#include "compute/analysis/slope.h"
#include "compute/instrument/source.h"
#include "compute/model/assign.h"

enum { ENVELOPE_POINTS = 4 }; /* on each side */

bool sensitivity_exists(const Sample *sample, Slot slot)
{
    const Parameter *parameter = &sample->composite->parameters[slot.parameter];
    Role role = parameter->role;
    if (slot.field > FIELD_WIDTH || role == ROLE_ANGLE || role == ROLE_MAGNETIC ||
        role == ROLE_SPIN || !sample_uses(sample, slot.parameter))
        return false;
    return slot.field == FIELD_WIDTH ? parameter->disperse
                                     : role != ROLE_COUNT && role != ROLE_CHOICE;
}

size_t sensitivity_slots(const Sample *sample, Slot *slots, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->composite->parameter_count; i++)
        for (Field field = FIELD_VALUE; field <= FIELD_WIDTH && count < most; field++) {
            Slot slot = {i, field};
            if (sensitivity_exists(sample, slot) && sample_get(sample, slot) != 0 &&
                !assign_tie(sample, slot))
                slots[count++] = slot;
        }
    return count;
}

typedef struct {
    Instrument *instrument;
    const Method *method;
    const Measurement *measurement;
} Probe;

static bool measure(void *context, const Sample *sample, double *values, Error *error)
{
    const Probe *probe = context;
    return method_proceed(probe->method, 0, error) &&
           instrument_measure(probe->instrument, sample, probe->method, probe->measurement, values,
                              NULL, error);
}

/* By the envelope, so that the steps are not chosen for the sake of the zeros. */
static void fill_weights(const double *values, size_t count, double *weights)
{
    for (size_t i = 0; i < count; i++) {
        double envelope = 0;
        for (size_t j = i > ENVELOPE_POINTS ? i - ENVELOPE_POINTS : 0;
             j <= i + ENVELOPE_POINTS && j < count; j++)
            envelope = fmax(envelope, fabs(values[j]));
        weights[i] = envelope > 1e-100 && isfinite(values[i]) ? 1 / envelope : 0;
    }
}

bool sensitivity_compute(Instrument *instrument, const Sample *sample, const Method *method,
                         const Measurement *measurement, size_t slot_count, const Slot *slots,
                         double *rows, Error *error)
{
    size_t count = measurement->count;
    double *values = malloc(2 * count * sizeof *values);
    if (!values)
        return FAIL_MEMORY(error);
    bool done = instrument_measure(instrument, sample, method, measurement, values, NULL, error);
    if (done)
        fill_weights(values, count, values + count);
    Probe probe = {instrument, method, measurement};
    Response response = {measure, &probe, count, values, values + count, method->dtype};
    for (size_t k = 0; done && k < slot_count; k++) {
        Sample untied = *sample;
        assign_untie(&untied, slots[k]);
        double step = 0, *row = rows + k * count, value = sample_get(sample, slots[k]);
        value = slots[k].field == FIELD_WIDTH ? 2 * slope_variable(slots[k], value) : value;
        done = slope_compute(&response, &untied, slots[k], &step, row, error);
        for (size_t i = 0; done && i < count; i++)
            row[i] =
                values[i] != 0 && isfinite(values[i]) ? row[i] * value / values[i] : (double)NAN;
    }
    free(values);
    return done;
}

double sensitivity_likeness(const double *one, const double *other, size_t count)
{
    double product = 0, one_square = 0, other_square = 0;
    for (size_t i = 0; i < count; i++) {
        /* Without this weight the poles at the curve's zeros would be all that counts. */
        double weight = 1 / (1 + one[i] * one[i] + other[i] * other[i]);
        if (!(weight > 0))
            continue;
        product += weight * one[i] * other[i];
        one_square += weight * one[i] * one[i];
        other_square += weight * other[i] * other[i];
    }
    const double nothing = 1e-12;
    return fmin(one_square, other_square) > nothing ? product / sqrt(one_square * other_square) : 0;
}
