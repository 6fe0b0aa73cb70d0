/* What an instrument keeps of its last few measurements: the result, and how it was laid out. */
#pragma once

#include "compute/instrument/smear.h"

enum { MEMORIES_MAX = 24 };

typedef struct {
    uint64_t key;       /* of the measurement and the models */
    unsigned long used; /* when, by Memories.clock */
    Smear smear;
    Sample planned; /* what the panels were first laid out for */

    bool known; /* `values` and `report` are the result for `sample` and `method` */
    Sample sample;
    Method method;
    Report report;
    size_t count;
    double values[];
} Memory;

/* Start from all zeros. */
typedef struct {
    Memory *memory[MEMORIES_MAX];
    unsigned long clock;
} Memories;

void memories_free(Memories *memories);
/* One of more than `keep` bytes loses its layout, and if that is not enough, its result. */
void memories_shrink(Memories *memories, size_t keep);

/* The memory of that measurement, or a new one, made ready for a sample with a scale of 1 and no
 * background. It may push out the others. NULL if memory ran out. */
Memory *memories_recall(Memories *memories, const Sample *sample, const Method *method,
                        const Measurement *measurement);
