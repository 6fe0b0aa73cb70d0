#include "tui/features/data/picture.h"

#include <math.h>
#include <stdlib.h>

enum { CURVE_POINTS_MAX = 10000, SIDE_MAX = 128, CURVE_ARRAYS = 2 + LAYER_COUNT };

static bool allocate(Picture *picture)
{
    const size_t count = picture->count, pixels = picture->side * picture->side;
    double *next = calloc(CURVE_ARRAYS * count + LAYER_COUNT * pixels + 1, sizeof *next);
    if (!(picture->numbers = next))
        return false;
    picture->x = next;
    picture->dy = next + count;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        picture->y[layer] = next + (2 + layer) * count;
        picture->image[layer] = next + CURVE_ARRAYS * count + layer * pixels;
    }
    return true;
}

typedef struct {
    double x;
    size_t point;
} Ranked;

static int by_x(const void *a, const void *b)
{
    const Ranked *left = a, *right = b;
    return (left->x > right->x) - (left->x < right->x);
}

static bool make_curve(Picture *picture, const DataSet *set, const double *const *layers)
{
    const size_t points = set->measurement.count;
    picture->stride = points / (CURVE_POINTS_MAX + 1) + 1;
    picture->count = (points + picture->stride - 1) / picture->stride;
    Ranked *order = calloc(picture->count + 1, sizeof *order);
    if (!order || !allocate(picture)) {
        free(order);
        return false;
    }
    for (size_t i = 0; i < picture->count; i++)
        order[i] = (Ranked){set->measurement.x[i * picture->stride], i * picture->stride};
    qsort(order, picture->count, sizeof *order, by_x);
    for (size_t i = 0; i < picture->count; i++) {
        picture->x[i] = order[i].x;
        picture->dy[i] = set->error ? set->error[order[i].point] : 0;
        for (Layer layer = 0; layer < LAYER_COUNT; layer++)
            picture->y[layer][i] = layers[layer] ? layers[layer][order[i].point] : NAN;
    }
    free(order);
    return true;
}

static Range extent_of(const double *numbers, size_t count)
{
    Range range = {NAN, NAN};
    for (size_t i = 0; i < count; i++)
        range = (Range){fmin(range.low, numbers[i]), fmax(range.high, numbers[i])};
    return range;
}

static Range centred(Range range, double width)
{
    const double middle = (range.low + range.high) / 2;
    return (Range){middle - width / 2, middle + width / 2};
}

/* A square, so that rings are round, with bins no finer than the detector's pixels. */
static void frame_image(Picture *picture, const Measurement *at)
{
    const Range x = extent_of(at->x, at->count), y = extent_of(at->y, at->count);
    const double wide = fmax(x.high - x.low, y.high - y.low);
    const double narrow = fmin(x.high - x.low, y.high - y.low);
    const double side = narrow > 0 ? sqrt((double)at->count * wide / narrow) : (double)at->count;
    picture->side = (size_t)fmax(2, fmin(side + 1e-6, SIDE_MAX));
    const double width = wide > 0 ? wide * (1 + 1 / ((double)picture->side - 1)) : 1;
    picture->qx = centred(x, width);
    picture->qy = centred(y, width);
}

static size_t bin_of(Range range, size_t bins, double value)
{
    const double place = (value - range.low) / (range.high - range.low) * (double)bins;
    return (size_t)fmin(fmax(place, 0), (double)bins - 1);
}

static void average_image(Picture *picture, const Measurement *at, const double *values,
                          double *image)
{
    const size_t side = picture->side;
    unsigned counts[SIDE_MAX * SIDE_MAX] = {0};
    for (size_t i = 0; values && i < at->count; i++) {
        const size_t bin =
            bin_of(picture->qy, side, at->y[i]) * side + bin_of(picture->qx, side, at->x[i]);
        if (isfinite(values[i])) {
            image[bin] += values[i];
            counts[bin]++;
        }
    }
    for (size_t bin = 0; bin < side * side; bin++)
        image[bin] = counts[bin] ? image[bin] / counts[bin] : NAN;
}

/* A ring's residual is in the sigma of its mean, so that it scatters by 1 like a point's. */
static void average_rings(Picture *picture, const DataSet *set, const double *const *layers)
{
    const size_t rings = picture->count;
    const Range reach = {0, hypot(fmax(-picture->qx.low, picture->qx.high),
                                  fmax(-picture->qy.low, picture->qy.high))};
    double pixels[SIDE_MAX] = {0}, counted[SIDE_MAX] = {0};
    for (size_t i = 0; i < set->measurement.count; i++) {
        const double q = measurement_position(&set->measurement, i);
        const size_t ring = bin_of(reach, rings, q);
        pixels[ring]++;
        picture->x[ring] += q;
        if (set->error && isfinite(set->error[i]))
            picture->dy[ring] += set->error[i] * set->error[i];
        picture->y[LAYER_DATA][ring] += layers[LAYER_DATA][i];
        picture->y[LAYER_MODEL][ring] += layers[LAYER_MODEL] ? layers[LAYER_MODEL][i] : NAN;
        if (layers[LAYER_RESIDUALS] && isfinite(layers[LAYER_RESIDUALS][i])) {
            picture->y[LAYER_RESIDUALS][ring] += layers[LAYER_RESIDUALS][i];
            counted[ring]++;
        }
    }
    picture->count = 0;
    for (size_t ring = 0; ring < rings; ring++) {
        if (pixels[ring] == 0)
            continue;
        const size_t kept = picture->count++;
        picture->x[kept] = picture->x[ring] / pixels[ring];
        picture->dy[kept] = sqrt(picture->dy[ring]) / pixels[ring];
        for (Layer layer = 0; layer < LAYER_COUNT; layer++)
            picture->y[layer][kept] =
                picture->y[layer][ring] /
                (layer == LAYER_RESIDUALS ? sqrt(counted[ring]) : pixels[ring]);
    }
}

static bool make_detector(Picture *picture, const DataSet *set, const double *const *layers)
{
    frame_image(picture, &set->measurement);
    picture->stride = 1;
    picture->count = picture->side / 2;
    if (!allocate(picture))
        return false;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        average_image(picture, &set->measurement, layers[layer], picture->image[layer]);
    average_rings(picture, set, layers);
    return true;
}

bool picture_make(Picture *picture, const FitData *data, size_t set,
                  const double *const layers[LAYER_COUNT])
{
    const DataSet *measured = &data->sets[set];
    *picture = (Picture){.has_model = layers[LAYER_MODEL] != NULL};
    if (!(measured->measurement.y ? make_detector : make_curve)(picture, measured, layers)) {
        *picture = (Picture){0};
        return false;
    }
    if (!measured->error)
        picture->dy = NULL;
    const Measurement curve = {.count = picture->count, .x = picture->x};
    while (picture->first < picture->count && !fit_includes(data, &curve, picture->first))
        picture->first++;
    for (picture->end = picture->first;
         picture->end < picture->count && fit_includes(data, &curve, picture->end);)
        picture->end++;
    return true;
}

void picture_free(Picture *picture)
{
    free(picture->numbers);
    *picture = (Picture){0};
}
