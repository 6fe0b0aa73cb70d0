#include "tui/explorer/steps.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double clamp(double value, double lower, double upper)
{
    return fmin(fmax(value, lower), upper);
}

/* The largest of 1, 2 and 5 times a power of ten that is no more than `value`. */
static double round_below(double value)
{
    value *= 1 + 1e-9;
    const double decade = pow(10, floor(log10(value)));
    return decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1);
}

/* A step of 1 to 2.5 % that divides the stretch from 1 to 2, 2 to 5 or 5 to 10. */
static double rung(double value)
{
    return round_below(round_below(value) / 40);
}

/* 0.3 rather than 0.30000000000000004. */
static double tidy(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.12g", value);
    return strtod(text, NULL) + 0.0;
}

/* The next multiple of `size` that is a visible distance away. */
static double next_multiple(double value, double size, int direction)
{
    const double place = value / size;
    return size * (direction > 0 ? floor(place + 1.25) : ceil(place - 1.25));
}

static double next_by_ratio(const Steps *steps, double value, int direction, Stride stride)
{
    if (value == 0)
        return direction > 0 ? steps->size : 0;
    if (value == steps->size && direction < 0 && steps->lower <= 0)
        return 0;
    const int power = (int)stride + (steps->kind == STEPS_DECADE);
    if (power > 1)
        return value * pow(10, direction);
    const double ahead = fabs(value) * (direction * value > 0 ? 1 : 1 - 1e-6);
    return next_multiple(value, rung(ahead) * pow(10, power), direction);
}

static double next_value(const Steps *steps, double value, int direction, Stride stride)
{
    const double times = pow(10, stride);
    switch (steps->kind) {
    case STEPS_WHOLE:
        return next_multiple(value, stride == STRIDE_COARSE ? steps->size : 1, direction);
    case STEPS_SIGNED:
        if (fabs(value) > 100 * steps->size)
            return next_by_ratio(steps, value, direction, stride);
        return next_multiple(value, steps->size * times, direction);
    case STEPS_SUM:
        return tidy(value + direction * steps->size * times) *
               (fabs(value + direction * steps->size * times) > 1e-9 * steps->size);
    default:
        return next_by_ratio(steps, value, direction, stride);
    }
}

double steps_next(const Steps *steps, double value, int direction, Stride stride)
{
    const double next = tidy(next_value(steps, value, direction, stride));
    return isfinite(next) ? clamp(next, steps->lower, steps->upper) : value;
}

static bool is_logarithmic(const Steps *steps)
{
    return steps->kind == STEPS_RATIO || steps->kind == STEPS_DECADE;
}

double steps_fraction(const Steps *steps, double value)
{
    const double fraction = is_logarithmic(steps)
                                ? log(value / steps->left) / log(steps->right / steps->left)
                                : (value - steps->left) / (steps->right - steps->left);
    return clamp(fraction, 0, 1); /* which takes NaN to 0 */
}

double steps_value(const Steps *steps, double fraction)
{
    fraction = clamp(fraction, 0, 1);
    const double value = is_logarithmic(steps)
                             ? steps->left * pow(steps->right / steps->left, fraction)
                             : steps->left + fraction * (steps->right - steps->left);
    const double size = is_logarithmic(steps)        ? rung(value)
                        : steps->kind == STEPS_WHOLE ? 1
                                                     : steps->size;
    return clamp(tidy(size * round(value / size)), steps->lower, steps->upper);
}

static Steps by_sum(StepKind kind, double size, double left, double right)
{
    return (Steps){.kind = kind, .size = size, .left = left, .right = right};
}

static Steps by_ratio(double typical)
{
    return (Steps){.kind = STEPS_RATIO,
                   .size = round_below(typical / 100),
                   .left = typical / 20,
                   .right = typical * 20};
}

static Steps plain_steps(const Parameter *parameter)
{
    const double typical = parameter->initial != 0 ? fabs(parameter->initial) : 1;
    const double range = parameter->upper - parameter->lower;
    if (range > 0 && range <= 100 * typical)
        return by_sum(STEPS_SUM, round_below(range / 70), parameter->lower, parameter->upper);
    if (parameter->initial > 0 && (parameter->lower >= 0 || strstr(parameter->unit, "Ang")))
        return by_ratio(typical);
    return by_sum(STEPS_SIGNED, rung(typical), parameter->initial - 2 * typical,
                  parameter->initial + 2 * typical);
}

static Steps value_steps(const Parameter *parameter)
{
    if (strcmp(parameter->unit, "degrees") == 0)
        return by_sum(STEPS_SUM, 1, -180, 180);
    switch (parameter->role) {
    case ROLE_SIZE:
        return by_ratio(parameter->initial > 0 ? parameter->initial : 10);
    case ROLE_SLD:
        return by_sum(STEPS_SUM, 0.1, fmin(-2, parameter->initial), fmax(10, parameter->initial));
    case ROLE_MAGNETIC:
        return by_sum(STEPS_SUM, 0.1, -10, 10);
    case ROLE_COUNT:
        return by_sum(STEPS_WHOLE, 10, 0, fmax(10, 3 * parameter->initial));
    case ROLE_CHOICE:
        return by_sum(STEPS_WHOLE, 1, parameter->lower, parameter->upper);
    case ROLE_SCALE:
        return (Steps){.kind = STEPS_DECADE, .size = 1e-9, .left = 1e-4, .right = 100};
    case ROLE_BACKGROUND:
        return (Steps){.kind = STEPS_DECADE, .size = 1e-6, .left = 1e-6, .right = 10};
    default:
        return plain_steps(parameter);
    }
}

static Steps field_steps(const Parameter *parameter, Field field)
{
    switch (field) {
    case FIELD_WIDTH:
        return parameter->role == ROLE_ANGLE ? by_sum(STEPS_SUM, 1, 0, 90)
                                             : by_sum(STEPS_SUM, 0.01, 0, 0.5);
    case FIELD_POINTS:
        return by_sum(STEPS_WHOLE, 10, 1, 200);
    case FIELD_SIGMAS:
        return by_sum(STEPS_SUM, 0.25, 0, 10);
    case FIELD_SHAPE:
        return by_sum(STEPS_WHOLE, 1, 0, SHAPE_COUNT - 1);
    default:
        return value_steps(parameter);
    }
}

Steps steps_for_slot(const Composite *composite, Slot slot)
{
    Steps steps = field_steps(&composite->parameters[slot.parameter], slot.field);
    slot_limits(composite, slot, &steps.lower, &steps.upper);
    /* To the sample, 0 points or widths stand for the default. */
    if (slot.field == FIELD_POINTS || slot.field == FIELD_SIGMAS)
        steps.lower = fmax(steps.lower, slot.field == FIELD_POINTS ? 1 : steps.size);
    steps.left = fmax(steps.left, steps.lower);
    steps.right = fmin(steps.right, steps.upper);
    return steps;
}
