/* Parts of a measurement. */
#include "compute/instrument/instrument.h"

#include <math.h>

double measurement_position(const Measurement *measurement, size_t point)
{
    const double x = measurement->x[point];
    return measurement->y ? hypot(x, measurement->y[point]) : fabs(x);
}

void measurement_arrays(Measurement *measurement, const double **arrays[MEASUREMENT_ARRAYS])
{
    Resolution *resolution = &measurement->resolution;
    const double **all[MEASUREMENT_ARRAYS] = {
        &measurement->x,         &measurement->y,           &resolution->sigma,
        &resolution->across,     &resolution->slit_lengths, &resolution->slit_widths,
        &resolution->acceptance,
    };
    for (size_t i = 0; i < MEASUREMENT_ARRAYS; i++)
        arrays[i] = all[i];
}

Measurement measurement_pick(const Measurement *measurement, size_t count, const size_t *points,
                             double *room)
{
    Measurement picked = *measurement;
    const double **arrays[MEASUREMENT_ARRAYS];
    measurement_arrays(&picked, arrays);
    for (size_t a = 0; a < MEASUREMENT_ARRAYS; a++) {
        if (!*arrays[a])
            continue;
        for (size_t i = 0; i < count; i++)
            room[i] = (*arrays[a])[points[i]];
        *arrays[a] = room;
        room += count;
    }
    picked.count = count;
    return picked;
}
