/* `eval`, and `compare`, which is two of them. */
#include <stdlib.h>

#include "compute/analysis/compare.h"
#include "tui/cli/run.h"
#include "tui/cli/subcommands.h"

bool eval_main(const Options *options, Error *error)
{
    Run run;
    const bool done = run_open(&run, options, 1, error) && run_measure(&run, error);
    if (done) {
        run_warn(&run);
        run_write_table(&run, stdout, error);
    }
    run_free(&run);
    return done;
}

static void write_comparison(const Run *run, const Comparison *comparison, double *const values[2],
                             const double *difference)
{
    const Measurement *points = &run->measurement;
    run_write_header(run, stdout);
    report_engine(stdout, "a", &comparison->reports[0]);
    report_engine(stdout, "b", &comparison->reports[1]);
    report_comment(stdout, "a_ms", "%.4g", 1e3 * comparison->seconds[0]);
    report_comment(stdout, "b_ms", "%.4g", 1e3 * comparison->seconds[1]);
    report_comment(stdout, "median_error", "%.3g", comparison->median);
    report_comment(stdout, "worst_error", "%.3g", comparison->largest);
    if (points->y)
        report_comment(stdout, "worst_q", "%.6g:%.6g", points->x[comparison->worst],
                       points->y[comparison->worst]);
    else
        report_comment(stdout, points->axis == AXIS_Q ? "worst_q" : "worst_length", "%.6g",
                       points->x[comparison->worst]);
    Table table = run_axis_table(points);
    table_add(&table, "a", values[0]);
    table_add(&table, "b", values[1]);
    table_add(&table, "|a-b|/|b|", difference);
    table_write(&table, stdout);
}

static bool compare(Run *run, const Method methods[2], Error *error)
{
    double *second = malloc(2 * run->measurement.count * sizeof(double));
    if (!second)
        return FAIL_MEMORY(error);
    double *const values[2] = {run->values, second}, *difference = second + run->measurement.count;
    Comparison comparison;
    const bool done = compare_run(run->instrument, &run->sample, methods, &run->measurement, values,
                                  difference, &comparison, error);
    if (done) {
        Notes *notes = &comparison.reports[0].notes;
        notes_merge(notes, &comparison.reports[1].notes);
        report_notes(run->options, notes);
        write_comparison(run, &comparison, values, difference);
    }
    free(second);
    return done;
}

bool compare_main(const Options *options, Error *error)
{
    const char *engines = options->given[OPTION_ENGINES];
    Method methods[2];
    if (!compare_parse(engines ? engines : "", &options->method, methods, error)) {
        error_prefix(error, "--engines: ");
        return false;
    }
    Run run;
    const bool done = run_open(&run, options, 1, error) && compare(&run, methods, error);
    run_free(&run);
    return done;
}
