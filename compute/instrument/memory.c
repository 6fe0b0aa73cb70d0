#include "compute/instrument/memory.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

enum { MEMORIES_BYTES_MAX = 16 << 20 };

/* Panels are only ever split, so they are laid out afresh once a value has moved by this share. */
#define DRIFT 0.25

static uint64_t key_of(const Composite *composite, const Measurement *measurement)
{
    const Resolution *resolution = &measurement->resolution;
    const double numbers[] = {
        measurement->axis,   (double)measurement->order, measurement->multiple,
        resolution->pinhole, resolution->slit_length,    resolution->slit_width,
    };
    Measurement copy = *measurement;
    const double **arrays[MEASUREMENT_ARRAYS];
    measurement_arrays(&copy, arrays);
    uint64_t key =
        XXH3_64bits_withSeed(numbers, sizeof numbers, (uintptr_t)composite ^ composite->hash);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        key = XXH3_64bits_withSeed(*arrays[i], *arrays[i] ? measurement->count * sizeof(double) : 0,
                                   key);
    return key;
}

static bool near(double a, double b, double share)
{
    return fabs(a - b) <= share * fabs(b);
}

static bool samples_near(const Sample *a, const Sample *b, double share)
{
    for (size_t i = 0; i < a->composite->parameter_count; i++) {
        const Spread *one = &a->settings[i].spread, *other = &b->settings[i].spread;
        if (!near(a->settings[i].value, b->settings[i].value, share) ||
            !near(one->width, other->width, share) || !near(one->sigmas, other->sigmas, share) ||
            !near(one->points, other->points, share) || one->shape != other->shape)
            return false;
    }
    return true;
}

static void forget(Memory **memory)
{
    if (*memory)
        integrals_free(&(*memory)->smear.integrals);
    free(*memory);
    *memory = NULL;
}

void memories_free(Memories *memories)
{
    for (size_t i = 0; i < MEMORIES_MAX; i++)
        forget(&memories->memory[i]);
}

static size_t bytes_of(const Memory *memory)
{
    const Integrals *integrals = &memory->smear.integrals;
    return memory->count * sizeof(double) + integrals->bytes + integrals->count * sizeof(Row) +
           integrals->panels.count * sizeof(Panel);
}

void memories_shrink(Memories *memories, size_t keep)
{
    for (Memory **memory = memories->memory; memory < memories->memory + MEMORIES_MAX; memory++) {
        if (*memory && bytes_of(*memory) > keep)
            integrals_free(&(*memory)->smear.integrals);
        if (*memory && bytes_of(*memory) > keep)
            forget(memory);
    }
}

/* Forgets the oldest until there is a free place, and the rest are small enough. */
static Memory **make_room(Memories *memories)
{
    for (;;) {
        Memory **oldest = NULL, **place = NULL;
        size_t bytes = 0;
        for (Memory **memory = memories->memory; memory < memories->memory + MEMORIES_MAX;
             memory++) {
            if (!*memory) {
                place = memory;
                continue;
            }
            bytes += bytes_of(*memory);
            oldest = !oldest || (*memory)->used < (*oldest)->used ? memory : oldest;
        }
        if (!oldest || (place && bytes <= MEMORIES_BYTES_MAX))
            return place;
        forget(oldest);
    }
}

static Memory *find(Memories *memories, uint64_t key, size_t count)
{
    for (size_t i = 0; i < MEMORIES_MAX; i++)
        if (memories->memory[i] && memories->memory[i]->key == key &&
            memories->memory[i]->count == count)
            return memories->memory[i];
    Memory **place = make_room(memories);
    *place = calloc(1, sizeof(Memory) + count * sizeof(double));
    if (*place) {
        (*place)->key = key;
        (*place)->count = count;
    }
    return *place;
}

Memory *memories_recall(Memories *memories, const Sample *sample, const Method *method,
                        const Measurement *measurement)
{
    Memory *memory = find(memories, key_of(sample->composite, measurement), measurement->count);
    if (!memory)
        return NULL;
    memory->used = ++memories->clock;
    bool same_method = method_equal(method, &memory->method);
    if (memory->known && same_method && samples_near(sample, &memory->sample, 0))
        return memory;
    /* Panels that a rough result has laid out are a good start for the converged one, and serve
     * the next rough one too. */
    if (!memory->smear.integrals.rows || method->dtype != memory->method.dtype ||
        !samples_near(sample, &memory->planned, DRIFT)) {
        integrals_free(&memory->smear.integrals);
        memory->planned = *sample;
    }
    memory->known = false;
    memory->sample = *sample;
    memory->method = *method;
    memory->report = (Report){0};
    return memory;
}
