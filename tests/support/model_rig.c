#include "tests/support/model_rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "tests/support/check.h"

static void add_backend(ModelRig *rig, BackendKind backend)
{
    DeviceInfo infos[DEVICES_MAX];
    size_t chosen = 0;
    for (size_t i = devices_list(backend, 0, infos); i-- > 0;)
        chosen = infos[i].is_gpu ? i : chosen;
    if (infos[0].absent[0]) {
        print_message("skipping %s: %s\n", backend_name(backend), infos[0].absent);
        return;
    }
    const DeviceChoice device = {.backend = backend};
    if (!infos[chosen].has_double) {
        print_message("skipping %s: it has no double precision\n", backend_name(backend));
        return;
    }
    rig->methods[rig->method_count++] = (Method){.device = device, .dtype = DTYPE_DOUBLE};
    /* OpenCL on a CPU takes seconds to compile each model, so it gets one precision. */
    if (testing_all() && (backend == BACKEND_CPU || infos[chosen].is_gpu))
        rig->methods[rig->method_count++] =
            (Method){.device = device, .dtype = DTYPE_AUTO, .widen = true};
}

int model_rig_open(void **state)
{
    ModelRig *rig = *state = calloc(1, sizeof *rig);
    if (!rig || !(rig->catalogue = catalogue_create()) || !(rig->engine = engine_create(0)))
        return -1;
    add_backend(rig, BACKEND_CPU);
    if (testing_all()) {
        add_backend(rig, BACKEND_OPENCL);
        add_backend(rig, BACKEND_CUDA);
    }
    return rig->method_count ? 0 : -1;
}

int model_rig_close(void **state)
{
    ModelRig *rig = *state;
    engine_free(rig->engine);
    catalogue_free(rig->catalogue);
    free(rig);
    return 0;
}

void model_rig_sample(ModelRig *rig, const char *expression, const char *settings, Sample *sample)
{
    Error error;
    const Composite *composite = catalogue_compose(rig->catalogue, expression, &error);
    assert_done(composite, &error);
    sample_init(sample, composite);

    char text[2048], *rest = NULL;
    const char *words[COUNT_OF(text) / 2];
    size_t count = 0;
    assert_true(text_copy(text, sizeof text, settings));
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    assert_done(assign_words(sample, count, words, &error), &error);
}

static bool covers(const Model *model)
{
    static const char *const few[] = {
        "sphere",
        "vesicle",
        "cylinder",
        "hardsphere",
        "stickyhardsphere",
        "hayter_msa",
        "two_yukawa",
        "pearl_necklace",
        "binary_hard_sphere",
        "flexible_cylinder",
        "rpa",
        "gaussian_peak",
        "ellipsoid",
        "truncated_octahedron",
        "sc_paracrystal",
        "onion",
    };
    bool found = !model || testing_all();
    for (size_t i = 0; !found && i < COUNT_OF(few); i++)
        found = strcmp(model->name, few[i]) == 0;
    return found;
}

bool model_rig_covers(const Composite *composite)
{
    for (size_t i = 0; i < composite->component_count; i++)
        if (!covers(composite->components[i].form) || !covers(composite->components[i].structure))
            return false;
    return true;
}

const char *model_rig_label(const Method *method)
{
    static char label[64];
    snprintf(label, sizeof label, "%s, %s", backend_name(method->device.backend),
             dtype_names[method->dtype]);
    return label;
}
