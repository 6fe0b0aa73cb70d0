#include "compute/model/spread.h"

#include <math.h>

const char *const shape_names[SHAPE_COUNT] = {"gaussian", "lognormal", "schulz",
                                              "uniform",  "rectangle", "boltzmann"};

static bool is_skewed(Shape shape)
{
    return shape == SHAPE_LOGNORMAL || shape == SHAPE_SCHULZ;
}

unsigned spread_points(const Spread *spread)
{
    return spread->points ? spread->points : is_skewed(spread->shape) ? 80 : 35;
}

double spread_sigmas(const Spread *spread)
{
    if (spread->sigmas > 0)
        return spread->sigmas;
    return spread->shape == SHAPE_RECTANGLE ? sqrt(3) : is_skewed(spread->shape) ? 8 : 3;
}

/* The logarithm of the density, but for a constant, at z widths from the centre. */
static double log_density(const Spread *spread, double z)
{
    const double width = spread->width, excess = z * width;
    if (is_skewed(spread->shape) && excess <= -1 + 1e-12)
        return -INFINITY;
    switch (spread->shape) {
    case SHAPE_GAUSSIAN:
        return -0.5 * z * z;
    case SHAPE_LOGNORMAL:
        return -0.5 * pow(log1p(excess) / width, 2) - log1p(excess);
    case SHAPE_SCHULZ:
        return (log1p(excess) - excess) / width / width - log1p(excess);
    case SHAPE_RECTANGLE:
        return fabs(z) <= sqrt(3) * (1 + 1e-12) ? 0 : -INFINITY;
    case SHAPE_BOLTZMANN:
        return -fabs(z);
    default:
        return 0;
    }
}

size_t spread_sample(const Spread *spread, const Parameter *parameter, double value, double *points,
                     double *weights)
{
    const bool angle = parameter->role == ROLE_ANGLE;
    const double centre = angle ? 0 : value, width = angle ? spread->width : spread->width * value;
    const unsigned count = spread_points(spread);
    if (width == 0 || count < 2) {
        points[0] = centre;
        weights[0] = 1;
        return 1;
    }
    const double reach = spread->shape == SHAPE_UNIFORM ? 1 : spread_sigmas(spread);
    double peak = -INFINITY, total = 0;
    size_t kept = 0;
    for (unsigned i = 0; i < count; i++) {
        const double z = reach * (2.0 * i - (count - 1)) / (count - 1);
        points[kept] = centre + z * width;
        weights[kept] = log_density(spread, z);
        if (points[kept] >= parameter->lower && points[kept] <= parameter->upper &&
            isfinite(weights[kept]))
            peak = fmax(peak, weights[kept++]);
    }
    for (size_t i = 0; i < kept; i++)
        total += weights[i] = exp(weights[i] - peak);
    for (size_t i = 0; i < kept; i++)
        weights[i] /= total;
    return kept;
}
