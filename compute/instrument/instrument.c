#include "compute/instrument/instrument.h"

#include <stdlib.h>

struct Instrument {
    Engine *engine;
};

Instrument *instrument_create(Engine *engine)
{
    Instrument *instrument = calloc(1, sizeof *instrument);
    if (instrument)
        instrument->engine = engine;
    return instrument;
}

void instrument_free(Instrument *instrument)
{
    free(instrument);
}

Engine *instrument_engine(const Instrument *instrument)
{
    return instrument->engine;
}

bool resolution_is_ideal(const Resolution *resolution)
{
    return resolution->pinhole == 0 && resolution->slit_length == 0 &&
           resolution->slit_width == 0 && !resolution->sigma && !resolution->across &&
           !resolution->slit_lengths && !resolution->slit_widths;
}

bool instrument_measure(Instrument *instrument, const Sample *sample, const Method *method,
                        const Measurement *measurement, double *values, Report *report,
                        Error *error)
{
    bool detector = measurement->axis == AXIS_DETECTOR;
    if ((!detector && measurement->axis != AXIS_Q) || measurement->multiple != 0 ||
        !resolution_is_ideal(&measurement->resolution))
        return FAIL(error, ERROR_USAGE, "only an ideal instrument is supported");
    Points points = {measurement->count, measurement->x, detector ? measurement->y : NULL};
    return engine_evaluate(instrument->engine, sample, method, points, values, report, error);
}
