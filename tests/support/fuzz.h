/* Each parser behind one signature: for libFuzzer (tests/fuzz/fuzzer.c), and for the test that
 * replays the seeds in tests/fuzz/seeds/NAME. A broken promise aborts. */
#pragma once

#include "compute/base/error.h"

typedef struct {
    const char *name;
    bool (*run)(char *text, size_t size); /* true if it was accepted; text[size] is NUL */
} FuzzTarget;

/* The last row is zeros. */
extern const FuzzTarget fuzz_targets[];

bool fuzz_run(const FuzzTarget *target, const void *bytes, size_t size, Error *refusal);
