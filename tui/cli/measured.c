/* `data` and `fit`. */
#include <stdlib.h>
#include <string.h>

#include "compute/analysis/fit.h"
#include "compute/base/text.h"
#include "tui/cli/run.h"
#include "tui/cli/subcommands.h"

enum { FIT_FILES_MAX = 64 };

static void write_data(const DataFile *file, const DataSet *set)
{
    const Measurement *points = &set->measurement;
    const Resolution *resolution = &points->resolution;
    report_comment(stdout, "format", "%s", file->format);
    if (set->title[0])
        report_comment(stdout, "title", "%s", set->title);
    report_comment(stdout, "kind", "%s", data_kind_name(set));
    report_comment(stdout, "entries", "%zu", file->count);
    report_comment(stdout, "resolution", "%s", data_resolution_name(set));
    report_comment(stdout, "points", "%zu", points->count);
    report_comment(stdout, "left_out", "%zu", set->left_out);

    Table table = run_axis_table(points);
    table_add(&table, run_value_name(points->axis), set->value);
    table_add(&table, "error", set->error);
    const struct {
        const char *name;
        const double *column;
    } extras[] = {
        {"dq", resolution->sigma},
        {"dq_across", resolution->across},
        {"slit_length", resolution->slit_lengths},
        {"slit_width", resolution->slit_widths},
        {"q_acceptance", resolution->acceptance},
        {"masked", set->mask},
    };
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        if (extras[i].column)
            table_add(&table, extras[i].name, extras[i].column);
    table_write(&table, stdout);
}

bool data_main(const Options *options, Error *error)
{
    if (options->file_count != 1)
        return FAIL(error, ERROR_USAGE, "data takes one file");
    DataSet set;
    DataFile *file = run_read_data(options, options->files[0], &set, error);
    if (!file)
        return false;
    write_data(file, &set);
    data_free(file);
    return true;
}

static bool add_free(const Sample *sample, const char *name, Fit *fit, Error *error)
{
    Slot slot;
    if (!slot_find(sample->composite, name, &slot, error) || !fit_can_free(sample, slot, error))
        return false;
    for (size_t i = 0; i < fit->free_count; i++)
        if (slot_equal(fit->free[i], slot))
            return FAIL(error, ERROR_USAGE, "--free names %s twice", name);
    if (fit->free_count == FIT_FREE_MAX)
        return FAIL(error, ERROR_USAGE, "at most %d values can be free", FIT_FREE_MAX);
    fit->free[fit->free_count++] = slot;
    return true;
}

static bool parse_free(const Sample *sample, const char *names, Fit *fit, Error *error)
{
    char *copy = strdup(names);
    bool done = copy || FAIL_MEMORY(error);
    for (char *rest = copy; done && rest;)
        done = add_free(sample, text_trim(strsep(&rest, ",")), fit, error);
    free(copy);
    return done;
}

static bool parse_range(const char *text, FitData *data, Error *error)
{
    if (!text)
        return true;
    Scan range = {0};
    const char *unit = data->sets[0].measurement.axis == AXIS_SESANS ? "Ang" : "1/Ang";
    if (!strchr(text, ':') || strchr(text, ':') != strrchr(text, ':'))
        return FAIL(error, ERROR_USAGE, "--range takes MIN:MAX");
    if (!scan_parse(text, unit, SCAN_EVEN, &range, error)) {
        error_prefix(error, "--range: ");
        return false;
    }
    data->x_min = range.min;
    data->x_max = range.max;
    return true;
}

static void write_fit(const Run *run, const Fit *fit, const FitResult *result)
{
    report_comment(stdout, "model", "%s", run->sample.composite->expression);
    report_engine(stdout, "engine", &result->report);
    report_comment(stdout, "points", "%zu", result->misfit.points);
    report_comment(stdout, "weighting", "%s", result->weighting);
    report_comment(stdout, "steps", "%zu", result->steps);
    report_comment(stdout, "converged", "%s", result->converged ? "yes" : "no");
    puts("# name value error");
    for (size_t i = 0; i < fit->free_count; i++) {
        char name[SLOT_NAME_SIZE];
        printf("%-24s % .14e %.14e\n", slot_name(run->sample.composite, fit->free[i], name),
               result->value[i], result->error[i]);
    }
    printf("%-24s % .14e\n", "chi2_reduced", result->chi2_reduced);
}

static bool fit_data(Run *run, Error *error)
{
    const Options *options = run->options;
    Fit fit = {.data = {.set_count = run->file_count, .sets = run->sets}};
    FitResult result;
    if (!parse_free(&run->sample, options->given[OPTION_FREE], &fit, error) ||
        !parse_range(options->given[OPTION_RANGE], &fit.data, error) ||
        !fit_run(run->instrument, &run->sample, &options->method, &fit, &result, error))
        return false;
    report_notes(options, &result.report.notes);
    write_fit(run, &fit, &result);
    return true;
}

bool fit_main(const Options *options, Error *error)
{
    if (!options->file_count)
        return FAIL(error, ERROR_USAGE, "fit needs --data FILE");
    if (!options->given[OPTION_FREE])
        return FAIL(error, ERROR_USAGE, "fit needs --free A,B, the values to fit");
    Run run;
    const bool done = run_open(&run, options, FIT_FILES_MAX, error) && fit_data(&run, error);
    run_free(&run);
    return done;
}
