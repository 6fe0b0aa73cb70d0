/* An engine with a catalogue, for tests of the engine and of the models. */
#pragma once

#include "compute/engine/engine.h"
#include "compute/model/catalogue.h"
#include "tests/support/check.h"

typedef struct {
    Catalogue *catalogue;
    Engine *engine;
    /* One for each back end that is present, cpu first. OpenCL on a CPU, which is slow to compile,
     * is among the first `quick_count` only under testing_all(). */
    size_t device_count, quick_count;
    DeviceChoice devices[3];
    /* For running through the models: double on cpu; under testing_all(), on each back end, and auto
 * on cpu and GPUs. */
    size_t method_count;
    Method methods[6];
} Rig;

extern Rig rig;

/* For cmocka's group set-up and tear-down. */
int rig_open(void **state);
int rig_close(void **state);

/* `settings` is NAME=VALUE words separated by spaces. */
void rig_sample(Sample *sample, const char *expression, const char *settings);

/* Saves a model file in a scratch folder, and gives its path, which lasts until the next call. */
const char *rig_model_file(const char *name, const char *text);

void rig_curve(const Sample *sample, Method method, Points points, double *intensity);

/* Why the sample cannot be computed; fails the test if it can. */
const Error *rig_refusal(const Sample *sample, Method method, Points points);

void log_spaced(double low, double high, size_t count, double *values);

/* The largest difference between two curves, against the largest of `want` within three points. */
double envelope_error(const double *got, const double *want, size_t count);

/* Each model costs a compile, so only a few are run unless testing_all(). */
bool rig_covers(const Composite *composite);
/* "cpu, double", for messages. It lasts until the next call. */
const char *rig_label(const Method *method);
