/* A catalogue and an engine, for tests that run through the built-in models. */
#pragma once

#include "compute/engine/engine.h"
#include "compute/model/catalogue.h"

typedef struct {
    Catalogue *catalogue;
    Engine *engine;
    /* Double on cpu; under testing_all(), on each back end present, and auto on cpu and GPUs. */
    size_t method_count;
    Method methods[6];
} ModelRig;

/* For cmocka's group set-up and tear-down; the state is a ModelRig. */
int model_rig_open(void **state);
int model_rig_close(void **state);

/* `settings` is NAME=VALUE words separated by spaces. Fails the test if anything is refused. */
void model_rig_sample(ModelRig *rig, const char *expression, const char *settings, Sample *sample);

/* Each model costs a compile, so only a few are run unless testing_all(). */
bool model_rig_covers(const Composite *composite);

/* "cpu, double", for messages. It lasts until the next call. */
const char *model_rig_label(const Method *method);
