#include "tui/views/thinned.h"

void thinned_copy(Thinned *thinned, const Curve *curve)
{
    size_t all = curve->measurement.count, points[THINNED_POINTS];
    size_t count = all < THINNED_POINTS ? all : THINNED_POINTS;
    for (size_t i = 0; i < count; i++) {
        points[i] = count > 1 ? i * (all - 1) / (count - 1) : 0;
        thinned->values[i] = curve->values[points[i]];
    }
    thinned->measurement = measurement_pick(&curve->measurement, count, points, thinned->room);
}

bool curve_is_current(const Curve *curve)
{
    return curve->measurement.count > 0 && !curve->pending && !curve->coarse &&
           curve->error.kind == ERROR_NONE;
}
