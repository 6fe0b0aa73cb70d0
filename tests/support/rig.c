#include "tests/support/rig.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "compute/base/files.h"
#include "tests/support/model_rig.h"
#include "tests/support/screen.h"

Rig rig;

int rig_open(void **state)
{
    (void)state;
    rig = (Rig){.catalogue = catalogue_create(), .engine = engine_create(0)};
    for (BackendKind backend = BACKEND_CPU; backend > BACKEND_AUTO; backend--) {
        Error error;
        const DeviceChoice choice = {.backend = backend};
        const Device *device = engine_device(rig.engine, choice, NULL, &error);
        if (!device) {
            print_message("skipping %s\n", error.text);
            continue;
        }
        rig.devices[rig.device_count++] = choice;
        if (backend == BACKEND_CPU || device_info(device)->is_gpu || testing_all())
            rig.quick_count = rig.device_count;
    }
    return rig.device_count && rig.devices[0].backend == BACKEND_CPU ? 0 : -1;
}

int rig_close(void **state)
{
    (void)state;
    engine_free(rig.engine);
    catalogue_free(rig.catalogue);
    return 0;
}

void rig_sample(Sample *sample, const char *expression, const char *settings)
{
    model_rig_sample(&(ModelRig){.catalogue = rig.catalogue}, expression, settings, sample);
}

const char *rig_model_file(const char *name, const char *text)
{
    static char path[PATH_MAX];
    Error error;
    snprintf(path, sizeof path, "%s/%s", screen_folder(), name);
    assert_done(file_write(path, text, strlen(text), &error), &error);
    return path;
}

void rig_curve(const Sample *sample, Method method, Points points, double *intensity)
{
    Error error;
    assert_done(engine_evaluate(rig.engine, sample, &method, points, intensity, NULL, &error),
                &error);
}

const Error *rig_refusal(const Sample *sample, Method method, Points points)
{
    static Error error;
    double *intensity = test_calloc(points.count + 1, sizeof *intensity);
    const bool done = engine_evaluate(rig.engine, sample, &method, points, intensity, NULL, &error);
    test_free(intensity);
    assert_false(done);
    return &error;
}

void log_spaced(double low, double high, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = low * pow(high / low, (double)i / (double)(count - 1));
}

double envelope_error(const double *got, const double *want, size_t count)
{
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        double envelope = 0;
        for (size_t j = i > 3 ? i - 3 : 0; j < count && j <= i + 3; j++)
            envelope = fmax(envelope, fabs(want[j]));
        const double error = fabs(got[i] - want[i]) / envelope;
        if (isnan(error))
            return INFINITY;
        worst = fmax(worst, error);
    }
    return worst;
}
