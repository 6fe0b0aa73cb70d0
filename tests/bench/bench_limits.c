/* How long the program takes to refuse what is past its limits, and to print what is within. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "compute/base/clock.h"
#include "tests/support/excess.h"
#include "tests/support/process.h"

static bool report(const char *what, const char *words, int status, double target)
{
    Process process = {.memory = MEMORY_CAP, .output = open("/dev/null", O_WRONLY | O_CLOEXEC)};
    const double start = clock_seconds();
    process_start(&process, words);
    const bool right = process_finish(&process)->status == status;
    const double seconds = clock_seconds() - start;
    close(process.output);
    printf("%-32s %9.1f ms%s\n", what, 1e3 * seconds,
           !right             ? "  WRONG STATUS"
           : seconds > target ? "  OVER TARGET"
                              : "");
    return right && seconds <= target;
}

int main(void)
{
    bool good = true;
    puts("Refusals, with 1 GB of memory (target: 1 s)");
    for (const Excess *excess = excesses(); excess->words; excess++)
        good &= report(excess->what, excess->words, excess->status, 1);
    puts("\nWhole processes, with a warm cache");
    process_run("eval sphere --device cpu");
    good &= report("eval sphere (target: 50 ms)", "eval sphere --device cpu", 0, 0.05);
    good &= report("eval of 5000000 points", "eval sphere --q 0.001:1:5000000 --device cpu", 0, 10);
    good &=
        report("eval of 2048 x 2048 pixels", "eval sphere --detector 0.2:2048 --device cpu", 0, 10);
    return !good;
}
