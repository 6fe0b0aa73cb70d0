#include "tests/support/excess.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/screen.h"

#define TIMES_6(text) text text text text text text
#define TIMES_36(text) TIMES_6(TIMES_6(text))

/* `rows` copies of a row, then a hole up to `size` bytes. */
static void write_large(const char *name, const char *row, size_t rows, off_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", screen_folder(), name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (size_t i = 0; i < rows; i++)
        fputs_unlocked(row, file);
    assert_int_equal(fclose(file), 0);
    if (size)
        assert_int_equal(truncate(path, size), 0);
}

const Excess *excesses(void)
{
    static const Excess table[] = {
        {"q points", "eval sphere --q 0.001:1:5000001", "5000000", 2},
        {"q points, overflowing", "eval sphere --q 0.001:1:99999999999999999999999", "5000000", 2},
        {"detector", "eval sphere --detector 0.2:2049", "2048", 2},
        {"distribution", "eval sphere radius_pd=0.1 radius_pd_n=1e9", "10000", 2},
        {"size mesh",
         "eval parallelepiped --device cpu length_a_pd=0.1 length_b_pd=0.1 length_c_pd=0.1 "
         "length_a_pd_n=999 length_b_pd_n=999 length_c_pd_n=999",
         "limit", 2},
        {"angle mesh",
         "eval cylinder --device cpu --detector 0.2:8 theta_pd=5 phi_pd=5 theta_pd_n=9999 "
         "phi_pd_n=9999",
         "1e+06", 2},
        {"nesting", "eval sphere radius=" TIMES_36("(") "1" TIMES_36(")"), "32", 2},
        {"formula", "eval sphere radius=1" TIMES_36(TIMES_36("+1")), "1000", 2},
        {"components", "eval sphere" TIMES_36("+sphere"), "8", 2},
        {"threads", "eval sphere --threads 100000", "1024", 2},
        {"model file", "eval large.c", "limit", 1},
        {"data file", "data large.txt", "limit", 1},
        {"endless file", "data /dev/zero", "not a file", 1},
        {"data points", "data long.txt", "5 million", 1},
        {0},
    };
    write_large("large.c", "", 0, (off_t)1 << 32);
    write_large("large.txt", "1 1\n", 10, (off_t)1 << 32);
    write_large("long.txt", "1 1\n", 5000001, 0);
    return table;
}
