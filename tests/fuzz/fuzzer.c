/* libFuzzer's entry. $SASCOPE_FUZZ names the target. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = getenv("SASCOPE_FUZZ");
    for (const FuzzTarget *target = fuzz_targets; name && target->name; target++) {
        if (strcmp(target->name, name) == 0) {
            Error refusal;
            fuzz_run(target, bytes, size, &refusal);
            return 0;
        }
    }
    fputs("set SASCOPE_FUZZ to the name of a folder in tests/fuzz/seeds\n", stderr);
    exit(2);
}
