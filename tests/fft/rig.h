/* An engine and an instrument for the tests of the transforms. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "compute/backend/driver.h"
#include "compute/instrument/instrument.h"
#include "compute/model/assign.h"
#include "compute/model/catalogue.h"
#include "tests/support/check.h"

static Catalogue *catalogue;
static Engine *engine;
static Instrument *instrument;

static const Method on_cpu = {.device.backend = BACKEND_CPU, .dtype = DTYPE_DOUBLE};

static int rig_open(void **state)
{
    (void)state;
    catalogue = catalogue_create();
    engine = engine_create(0);
    instrument = instrument_create(engine);
    return 0;
}

static int rig_close(void **state)
{
    (void)state;
    instrument_free(instrument);
    engine_free(engine);
    catalogue_free(catalogue);
    return 0;
}

/* From "MODEL NAME=VALUE ...". The background is 0 unless it is given. */
static Sample sample_of(const char *text)
{
    char copy[256], *rest = copy;
    snprintf(copy, sizeof copy, "%s", text);
    Error error;
    const Composite *composite = catalogue_compose(catalogue, strsep(&rest, " "), &error);
    assert_done(composite, &error);
    Sample sample;
    sample_init(&sample, composite);
    sample.settings[PARAMETER_BACKGROUND].value = 0;
    for (const char *word; (word = strsep(&rest, " "));)
        assert_done(assign_words(&sample, 1, &word, &error), &error);
    return sample;
}

/* One for each device. OpenCL on a CPU takes seconds over each program, so it waits for --all. */
static size_t rig_methods(Method methods[DEVICES_MAX])
{
    DeviceInfo infos[DEVICES_MAX];
    size_t count = 0;
    for (size_t i = 0, listed = devices_list(BACKEND_AUTO, 0, infos); i < listed; i++)
        if (!infos[i].absent[0] && infos[i].has_double &&
            (testing_all() || infos[i].is_gpu || infos[i].backend == BACKEND_CPU))
            methods[count++] = (Method){.device = {infos[i].backend, true, infos[i].number},
                                        .dtype = DTYPE_DOUBLE};
    return count;
}

static Notes measure(const char *text, Method method, Measurement measurement, double *values)
{
    const Sample sample = sample_of(text);
    Report report = {0};
    Error error;
    assert_done(
        instrument_measure(instrument, &sample, &method, &measurement, values, &report, &error),
        &error);
    return report.notes;
}

static bool noted(Notes notes, const char *part)
{
    for (size_t i = 0; i < notes.count; i++)
        if (strstr(notes.text[i], part))
            return true;
    return false;
}

/* Models' and helpers' together. */
static size_t programs_on_cpu(void)
{
    Error error;
    const Device *device = engine_device(engine, on_cpu.device, NULL, &error);
    size_t count = 0;
    for (const Program *program = device->programs; program; program = program->next)
        count++;
    return count;
}
