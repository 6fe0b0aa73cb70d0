#include "compute/engine/beam.h"

#include <math.h>
#include <string.h>

#include "compute/engine/mesh.h"
#include "kernels/job.h"

static const double DEGREE = M_PI / 180;

enum { X, Y, Z };

/* Expresses the view's two vectors in a frame that has been turned about one of its own axes. */
static void turn(double view[VIEW_SIZE], int axis, double cosine, double sine)
{
    const int i = (axis + 1) % 3, j = (axis + 2) % 3;
    for (double *vector = view + VIEW_X; vector < view + VIEW_SIZE; vector += 3) {
        const double first = vector[i], second = vector[j];
        vector[i] = cosine * first + sine * second;
        vector[j] = cosine * second - sine * first;
    }
}

/* Replaces each view by one for each jitter point about this axis. */
static bool add_jitter(const Parameter *parameter, Spread spread, int axis, Doubles *views,
                       size_t *count, Error *error)
{
    const size_t most = spread.width > 0 ? spread_points(&spread) : 1;
    if ((double)most * (double)*count > JITTER_POINTS_MAX)
        return FAIL(error, ERROR_USAGE, "the angles have over %.0e jitter points; lower some _pd_n",
                    JITTER_POINTS_MAX);
    if (!doubles_reserve(views, most * (*count * VIEW_SIZE + 2), error))
        return false;
    double *angles = views->at + most * *count * VIEW_SIZE, *weights = angles + most;
    const size_t points = spread_sample(&spread, parameter, 0, angles, weights);
    for (size_t k = points; k-- > 0;) {
        const double cosine = cos(angles[k] * DEGREE), sine = sin(angles[k] * DEGREE);
        /* Tilting towards a pole of the jitter's own globe leaves less solid angle. */
        const double weight = weights[k] * (axis == Y ? fabs(cosine) : 1);
        double *block = views->at + k * *count * VIEW_SIZE;
        memmove(block, views->at, *count * VIEW_SIZE * sizeof *block);
        for (size_t i = 0; i < *count; i++) {
            block[i * VIEW_SIZE + VIEW_WEIGHT] *= weight;
            turn(block + i * VIEW_SIZE, axis, cosine, sine);
        }
    }
    *count *= points;
    return true;
}

/* Drops the views under the cut-off, and makes the weights of the rest add up to 1. */
static size_t normalise(double *views, size_t count, double cutoff)
{
    size_t kept = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const double weight = views[i * VIEW_SIZE + VIEW_WEIGHT];
        if (weight < cutoff || weight < 1e-30)
            continue;
        total += weight;
        memmove(views + kept++ * VIEW_SIZE, views + i * VIEW_SIZE, VIEW_SIZE * sizeof *views);
    }
    for (size_t i = 0; i < kept; i++)
        views[i * VIEW_SIZE + VIEW_WEIGHT] /= total;
    return kept;
}

/* The particle is turned by Rz(phi) Ry(theta) Rz(psi) Rx(dphi) Ry(dtheta) Rz(dpsi). */
bool beam_views(const Model *model, const Setting *settings, const Method *method, Doubles *views,
                size_t *count, Error *error)
{
    static const struct {
        size_t angle; /* from theta */
        int view_axis, jitter_axis;
    } order[] = {{1, Z, X}, {0, Y, Y}, {2, Z, Z}};
    static const double unturned[VIEW_SIZE] = {1, 1, 0, 0, 0, 1, 0};
    const size_t theta = (size_t)model->physics->theta, angles = model->physics->angle_count;
    if (!doubles_reserve(views, VIEW_SIZE, error))
        return false;
    memcpy(views->at, unturned, sizeof unturned);
    *count = 1;
    for (size_t i = 0; i < angles && i < COUNT_OF(order); i++) {
        const double angle = settings[theta + order[i].angle].value * DEGREE;
        turn(views->at, order[i].view_axis, cos(angle), sin(angle));
    }
    for (size_t i = 0; i < angles && i < COUNT_OF(order); i++) {
        const size_t index = theta + order[i].angle;
        if (!add_jitter(&model->parameters[index],
                        spread_thinned(settings[index].spread, method->effort),
                        order[i].jitter_axis, views, count, error))
            return false;
    }
    *count = normalise(views->at, *count, method->cutoff);
    return *count > 0 ||
           FAIL(error, ERROR_USAGE, "no jitter point is within the limits and over the cut-off");
}

static void direction(double theta, double phi, double length, double vector[3])
{
    vector[X] = length * sin(theta * DEGREE) * cos(phi * DEGREE);
    vector[Y] = length * sin(theta * DEGREE) * sin(phi * DEGREE);
    vector[Z] = length * cos(theta * DEGREE);
}

void beam_moment(const Setting magnetic[3], double moment[3])
{
    direction(magnetic[1].value, magnetic[2].value, magnetic[0].value, moment);
}

/* Without a flip the neutron sees the nuclear SLD plus or minus the magnetisation along the
 * polarisation. With one it sees the two other components, whose intensities add and are the same
 * for both senses of flip. */
size_t beam_channels(const Setting spin[4], double *channels)
{
    const double in = spin[0].value, out = spin[1].value, theta = spin[2].value,
                 phi = spin[3].value;
    const double flip = in * (1 - out) + (1 - in) * out;
    const struct {
        double weight, nuclear, theta, phi, sign;
    } all[CHANNELS_MAX] = {
        {in * out, 1, theta, phi, 1},
        {(1 - in) * (1 - out), 1, theta, phi, -1},
        {flip, 0, theta + 90, phi, 1},
        {flip, 0, 90, phi + 90, 1},
    };
    size_t count = 0;
    for (size_t i = 0; i < CHANNELS_MAX; i++) {
        if (all[i].weight == 0)
            continue;
        double *channel = channels + count++ * CHANNEL_SIZE;
        channel[CHANNEL_WEIGHT] = all[i].weight / fmax(out, 1 - out);
        channel[CHANNEL_NUCLEAR] = all[i].nuclear;
        direction(all[i].theta, all[i].phi, all[i].sign, channel + CHANNEL_AXIS);
    }
    return count;
}
