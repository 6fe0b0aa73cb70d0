/* Replays the fuzzers' seeds, among them what the fuzzers have found. A seed is accepted unless its
 * name starts with "bad". */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "tests/support/check.h"
#include "tests/support/fuzz.h"

static void seeds_are_judged_as_named(void **state)
{
    (void)state;
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        char pattern[PATH_MAX];
        snprintf(pattern, sizeof pattern, TESTS_FOLDER "/fuzz/seeds/%s/*", target->name);
        glob_t seeds;
        assert_int_equal(glob(pattern, 0, NULL, &seeds), 0);
        for (size_t i = 0; i < seeds.gl_pathc; i++) {
            Error error;
            size_t size;
            char *bytes = file_read(seeds.gl_pathv[i], 1 << 20, &size, &error);
            assert_done(bytes, &error);
            const bool accepted = fuzz_run(target, bytes, size, &error);
            free(bytes);
            if (accepted == text_starts(basename(seeds.gl_pathv[i]), "bad"))
                fail_msg("%s: %s", seeds.gl_pathv[i], accepted ? "accepted" : error.text);
        }
        globfree(&seeds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(seeds_are_judged_as_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
