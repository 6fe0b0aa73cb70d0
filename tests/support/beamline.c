#include "tests/support/beamline.h"

#include <math.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"

static Catalogue *catalogue;
static Engine *engine;
static Instrument *instrument;

int beamline_open(void **state)
{
    (void)state;
    catalogue = catalogue_create();
    engine = engine_create(0);
    instrument = instrument_create(engine);
    return catalogue && engine && instrument ? 0 : -1;
}

int beamline_close(void **state)
{
    (void)state;
    instrument_free(instrument);
    engine_free(engine);
    catalogue_free(catalogue);
    return 0;
}

Instrument *beamline_instrument(void)
{
    return instrument;
}

Catalogue *beamline_catalogue(void)
{
    return catalogue;
}

Method beamline_method(Dtype dtype)
{
    return (Method){.device = {.backend = BACKEND_CPU}, .dtype = dtype};
}

Sample beamline_sample(const char *words)
{
    char text[1024], *rest = text;
    const char *assignments[32];
    size_t count = 0;
    Error error;
    assert_true(text_copy(text, sizeof text, words));
    const Composite *composite = catalogue_compose(catalogue, strsep(&rest, " "), &error);
    assert_done(composite, &error);
    while (rest && count < COUNT_OF(assignments))
        assignments[count++] = strsep(&rest, " ");
    Sample sample;
    sample_init(&sample, composite);
    assert_done(assign_words(&sample, count, assignments, &error), &error);
    return sample;
}

Slot beamline_slot(const Sample *sample, const char *name)
{
    Slot slot;
    Error error;
    assert_done(slot_find(sample->composite, name, &slot, &error), &error);
    return slot;
}

Report beamline_measure(const Sample *sample, Dtype dtype, const Measurement *measurement,
                        double *values)
{
    Method method = beamline_method(dtype);
    Report report = {0};
    Error error;
    assert_done(
        instrument_measure(instrument, sample, &method, measurement, values, &report, &error),
        &error);
    return report;
}

Measurement beamline_range(double min, double max, size_t count, double *q)
{
    for (size_t i = 0; i < count; i++)
        q[i] = min * pow(max / min, (double)i / (double)(count - 1));
    return (Measurement){.count = count, .x = q};
}

bool notes_mention(const Notes *notes, const char *part)
{
    for (size_t i = 0; i < notes->count; i++)
        if (strstr(notes->text[i], part))
            return true;
    return false;
}
