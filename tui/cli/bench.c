/* `bench`: what one key press costs, from a new value to the finished curve. */
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "compute/base/clock.h"
#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/cli/run.h"
#include "tui/cli/subcommands.h"

enum { RUNS_MAX = 200, WARM_UPS_MAX = 3 };
static const double step_ratio = 1.0001, budget_seconds = 1.5, warm_up_seconds = 0.1;

typedef struct {
    Slot slot;
    double ratio;
    double first; /* seconds, with opening the device and building */
    size_t count;
    double seconds[RUNS_MAX];
} Timing;

/* Upwards, unless the runs would leave what is allowed. */
static bool choose_step(const Sample *sample, const char *name, Timing *timing, Error *error)
{
    if (!slot_find(sample->composite, name, &timing->slot, error))
        return false;
    const double value = sample_get(sample, timing->slot);
    if (value == 0)
        return FAIL(error, ERROR_USAGE, "%s is 0, which 0.01%% does not change", name);
    if (!sample_uses(sample, timing->slot.parameter))
        return FAIL(error, ERROR_USAGE, "%s is not in use, so changing it costs nothing", name);
    const double ratios[] = {step_ratio, 1 / step_ratio};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        Sample last = *sample;
        timing->ratio = ratios[i];
        if (assign_number(&last, timing->slot, value * pow(ratios[i], RUNS_MAX + WARM_UPS_MAX),
                          error) &&
            sample_check(&last, NULL, error))
            return true;
    }
    error_prefix(error, "%s cannot be varied: ", name);
    return false;
}

/* Runs until `most` runs, or `budget` seconds, are used. */
static bool time_runs(Run *run, size_t most, double budget, Timing *timing, Error *error)
{
    double total = 0;
    for (timing->count = 0; timing->count < most && total < budget; timing->count++) {
        const double value = sample_get(&run->sample, timing->slot) * timing->ratio;
        const double start = clock_seconds();
        if (!assign_number(&run->sample, timing->slot, value, error) || !run_measure(run, error))
            return false;
        timing->seconds[timing->count] = clock_seconds() - start;
        total += timing->seconds[timing->count];
    }
    return true;
}

static void write_timing(const Run *run, Timing *timing, double launches)
{
    char value[NUMBER_TEXT_SIZE];
    gsl_sort(timing->seconds, 1, timing->count);
    report_comment(stdout, "model", "%s", run->sample.composite->expression);
    report_engine(stdout, "engine", &run->report);
    printf("device %s\n", backend_name(run->report.backend));
    printf("dtype %s\n", dtype_names[run->report.dtype]);
    printf("points %zu\n", run->measurement.count);
    printf("runs %zu\n", timing->count);
    printf("builds %zu\n", engine_counts(run->engine).builds);
    printf("launches_per_run %.4g\n", launches / (double)timing->count);
    printf("last_value %s\n", quantity_format(sample_get(&run->sample, timing->slot), value));
    printf("first_ms %.6g\n", 1e3 * timing->first);
    printf("min_ms %.6g\n", 1e3 * timing->seconds[0]);
    printf("median_ms %.6g\n",
           1e3 * gsl_stats_median_from_sorted_data(timing->seconds, 1, timing->count));
    printf("max_ms %.6g\n", 1e3 * timing->seconds[timing->count - 1]);
}

static bool bench(Run *run, Error *error)
{
    const char *const *given = run->options->given;
    Timing timing;
    if (!choose_step(&run->sample, given[OPTION_VARY], &timing, error))
        return false;
    const double start = clock_seconds();
    if (!run_measure(run, error))
        return false;
    timing.first = clock_seconds() - start;
    report_notes(run->options, &run->report.notes);
    if (!time_runs(run, WARM_UPS_MAX, warm_up_seconds, &timing, error))
        return false;
    const size_t launches = engine_counts(run->engine).launches;
    if (!time_runs(run, RUNS_MAX, budget_seconds, &timing, error) ||
        (given[OPTION_CURVE] && !report_to_file(given[OPTION_CURVE], run_write_table, run, error)))
        return false;
    write_timing(run, &timing, (double)(engine_counts(run->engine).launches - launches));
    return true;
}

bool bench_main(const Options *options, Error *error)
{
    if (!options->given[OPTION_VARY])
        return FAIL(error, ERROR_USAGE, "bench needs --vary NAME, the value that each run changes");
    Run run;
    const bool done = run_open(&run, options, 1, error) && bench(&run, error);
    run_free(&run);
    return done;
}
