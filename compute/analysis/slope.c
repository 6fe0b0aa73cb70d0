#include "compute/analysis/slope.h"

#include <math.h>
#include <stdlib.h>

#include "compute/model/assign.h"

enum { TRIES = 4 };

/* Second differences above this share of the first put about 0.2 % into the slope. */
#define BEND_MAX 0.05

/* The relative change of the values that stands clear of rounding, and of the small jumps where
 * the engine changes a quadrature order. */
static const double clear_change[DTYPE_COUNT] = {
    [DTYPE_AUTO] = 2e-3,   [DTYPE_HALF] = 5e-2,   [DTYPE_FAST] = 1e-2,
    [DTYPE_SINGLE] = 2e-3, [DTYPE_DOUBLE] = 1e-4, [DTYPE_QUAD] = 1e-4,
};

double slope_variable(Slot slot, double value)
{
    return slot.field == FIELD_WIDTH ? value * fabs(value) : value;
}

bool slope_put(Sample *sample, Slot slot, double variable, Error *error)
{
    return sample_put(
        sample, slot,
        slot.field == FIELD_WIDTH ? copysign(sqrt(fabs(variable)), variable) : variable, error);
}

double slope_unit(const Sample *sample, Slot slot)
{
    const Parameter *parameter = &sample->composite->parameters[slot.parameter];
    double value = fabs(sample_get(sample, slot));
    if (slot.field == FIELD_WIDTH)
        return slope_variable(slot, fmax(value, parameter->role == ROLE_ANGLE ? 10 : 0.1));
    if (parameter->role == ROLE_ANGLE)
        return 30;
    if (parameter->role == ROLE_SLD)
        return fmax(value, 1);
    double usual = parameter->initial != 0 ? fabs(parameter->initial) : 1;
    return value > 0 && parameter->lower >= 0 ? value : fmax(value, usual);
}

bool error_is_of_values(const Error *error)
{
    return error->kind == ERROR_USAGE || error->kind == ERROR_COMPUTE;
}

static bool respond(const Response *response, const Sample *sample, Slot slot, double offset,
                    double *values, Error *error)
{
    Sample moved = *sample;
    return slope_put(&moved, slot, slope_variable(slot, sample_get(sample, slot)) + offset,
                     error) &&
           assign_follow(&moved, error) &&
           response->evaluate(response->context, &moved, values, error);
}

/* The values at two offsets besides 0: opposite ones, or h and 2h on the side that exists. */
typedef struct {
    double near, far;
    double *at_near, *at_far;
} Stencil;

static bool fill_stencil(const Response *response, const Sample *sample, Slot slot, double step,
                         Stencil *stencil, Error *error)
{
    stencil->near = step;
    if (!respond(response, sample, slot, step, stencil->at_near, error)) {
        stencil->near = -step;
        if (!error_is_of_values(error) ||
            !respond(response, sample, slot, -step, stencil->at_near, error))
            return false;
    } else {
        stencil->far = -step;
        if (respond(response, sample, slot, -step, stencil->at_far, error))
            return true;
        if (!error_is_of_values(error))
            return false;
    }
    stencil->far = 2 * stencil->near;
    return respond(response, sample, slot, stencil->far, stencil->at_far, error);
}

/* Writes the slope of the parabola through the three values, and returns the factor by which the
 * step should change. */
static double take_slope(const Response *response, const Stencil *stencil, double *slope)
{
    double size = 0, change = 0, bend = 0;
    for (size_t i = 0; i < response->count; i++) {
        double near = (stencil->at_near[i] - response->values[i]) / stencil->near;
        double far = (stencil->at_far[i] - response->values[i]) / stencil->far;
        double curved = (far - near) / (stencil->far - stencil->near) * stencil->near;
        double square = response->weights[i] * response->weights[i];
        slope[i] = near - curved;
        if (square > 0) {
            size += square * response->values[i] * response->values[i];
            change += square * slope[i] * slope[i];
            bend += square * curved * curved;
        }
    }
    if (size == 0)
        return 1;
    double clearance = fabs(stencil->near) * sqrt(change / size) / clear_change[response->dtype];
    if (clearance < 0.2)
        return 1 / fmax(clearance, 0.01);
    bend = sqrt(bend / change);
    return bend > BEND_MAX && clearance > 2 ? fmax(0.3 * BEND_MAX / bend, 1 / clearance) : 1;
}

bool slope_compute(const Response *response, const Sample *sample, Slot slot, double *step,
                   double *slope, Error *error)
{
    double *room = malloc(2 * response->count * sizeof *room);
    if (!room)
        return FAIL_MEMORY(error);
    Stencil stencil = {.at_near = room, .at_far = room + response->count};
    double unit = slope_unit(sample, slot), longest = 0.05 * unit;
    double next = fmin(*step > 0 ? *step : clear_change[response->dtype] * unit, longest);
    bool done = false;
    for (int tries = 0; tries < TRIES; tries++) {
        if (fill_stencil(response, sample, slot, next, &stencil, error)) {
            done = true;
            *step = next;
            next = fmin(next * take_slope(response, &stencil, slope), longest);
            if (next == *step)
                break;
        } else if (!error_is_of_values(error)) {
            done = false;
            break;
        } else if (done) {
            break;
        } else {
            next /= 10;
        }
    }
    free(room);
    return done;
}
