#include "tui/cli/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compute/analysis/sanity.h"
#include "compute/model/assign.h"

enum { DISTANCES_DEFAULT = 201 };

static bool open_sample(Run *run, Error *error)
{
    const Options *options = run->options;
    if (!options->model && options->file_count)
        return FAIL(error, ERROR_USAGE,
                    "name a model; '%.200s' is none, as a model file ends in .c",
                    options->files[0]);
    if (!options->model)
        return FAIL(error, ERROR_USAGE, "name a model; `sascope models` lists them");
    run->catalogue = catalogue_create();
    if (!run->catalogue)
        return FAIL_MEMORY(error);
    const Composite *composite = catalogue_compose(run->catalogue, options->model, error);
    if (!composite)
        return false;
    sample_init(&run->sample, composite);
    run->sample.radiation = options->radiation;
    return assign_words(&run->sample, options->assignment_count, options->assignments, error) &&
           sample_check(&run->sample, NULL, error);
}

DataFile *run_read_data(const Options *options, const char *path, DataSet *set, Error *error)
{
    DataFile *file = data_read(path, options->q_unit, error);
    const DataSet *entry =
        file ? data_entry(file, options->entry ? options->entry : 1, error) : NULL;
    if (!entry) {
        data_free(file);
        return NULL;
    }
    *set = *entry;
    for (size_t i = 0; i < file->notes.count; i++)
        report_warning(options, "%s: %s", path, file->notes.text[i]);
    if (set->maybe_nanometre)
        report_warning(options, "--q-unit 1/nm, or --q-unit 1/A, settles the unit of q");
    if (file->count > 1 && !options->entry)
        report_warning(options,
                       "%s has %zu data sets; this is the first, and --entry takes another", path,
                       file->count);
    return file;
}

/* Puts in what the options say of the instrument. */
static void equip(const Options *options, Measurement *measurement)
{
    if (options->given[OPTION_PINHOLE] || options->given[OPTION_SLIT]) {
        const double *acceptance = measurement->resolution.acceptance;
        measurement->resolution = options->resolution;
        measurement->resolution.acceptance = acceptance;
    }
    measurement->multiple = options->multiple;
    measurement->order = options->order;
}

static bool open_data(Run *run, size_t files_max, Error *error)
{
    const Options *options = run->options;
    for (size_t i = 0; i < options->file_count; i++) {
        const char *word = options->files[i];
        if (word != options->given[OPTION_DATA] && !strpbrk(word, "./") && access(word, F_OK) != 0)
            return FAIL(error, ERROR_USAGE, "'%.200s' is neither a file nor NAME=VALUE", word);
    }
    if (options->file_count > files_max)
        return FAIL(error, ERROR_USAGE, "too many data files: the limit is %zu", files_max);
    if (!options->file_count)
        return !options->entry || FAIL(error, ERROR_USAGE, "--entry needs --data");
    if (files_max == 1 && (options->scan.kind != SCAN_NONE || options->axis != AXIS_Q))
        return FAIL(error, ERROR_USAGE, "the data file gives the points, so no option can");
    run->files = calloc(options->file_count, sizeof(DataFile *));
    run->sets = calloc(options->file_count, sizeof(DataSet));
    if (!run->files || !run->sets)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < options->file_count; i++) {
        run->files[i] = run_read_data(options, options->files[i], &run->sets[i], error);
        if (!run->files[i])
            return false;
        run->file_count++;
        equip(options, &run->sets[i].measurement);
    }
    return true;
}

static bool in_real_space(Axis axis)
{
    return axis == AXIS_PAIRS || axis == AXIS_GAMMA;
}

static bool open_points(Run *run, Error *error)
{
    const Options *options = run->options;
    const Composite *composite = run->sample.composite;
    if (run->file_count && options->scan.kind == SCAN_NONE && options->axis == AXIS_Q) {
        run->measurement = run->sets[0].measurement;
        return true;
    }
    Scan fallback = {SCAN_LOG, composite->q_min, composite->q_max, .count = SCAN_POINTS_DEFAULT};
    if (in_real_space(options->axis)) {
        if (!realspace_evaluate(instrument_realspace(run->instrument), &run->sample,
                                &options->method, (Distances){0}, &run->size, NULL, error))
            return false;
        fallback = (Scan){SCAN_EVEN, 0, run->size.range, .count = DISTANCES_DEFAULT};
    }
    const Scan *scan = &options->scan; /* a list has its points already */
    if (!scan->x) {
        run->scan = scan->kind == SCAN_NONE ? fallback : *scan;
        if (!scan_fill(&run->scan, error))
            return false;
        scan = &run->scan;
    }
    run->measurement =
        (Measurement){.axis = options->axis, .count = scan->count, .x = scan->x, .y = scan->y};
    equip(options, &run->measurement);
    return true;
}

bool run_open(Run *run, const Options *options, size_t files_max, Error *error)
{
    *run = (Run){.options = options};
    if (!open_sample(run, error) || !open_data(run, files_max, error))
        return false;
    run->engine = engine_create(options->threads);
    run->instrument = run->engine ? instrument_create(run->engine) : NULL;
    if (!run->instrument)
        return FAIL_MEMORY(error);
    if (!open_points(run, error))
        return false;
    run->values = malloc(run->measurement.count * sizeof(double));
    return run->values || FAIL_MEMORY(error);
}

void run_free(Run *run)
{
    free(run->values);
    scan_free(&run->scan);
    if (run->instrument)
        instrument_free(run->instrument);
    if (run->engine)
        engine_free(run->engine);
    for (size_t i = 0; i < run->file_count; i++)
        data_free(run->files[i]);
    free(run->files);
    free(run->sets);
    if (run->catalogue)
        catalogue_free(run->catalogue);
}

bool run_measure(Run *run, Error *error)
{
    run->report = (Report){0};
    return instrument_measure(run->instrument, &run->sample, &run->options->method,
                              &run->measurement, run->values, &run->report, error);
}

void run_warn(Run *run)
{
    if (run->options->given[OPTION_QUIET])
        return;
    Findings findings = {0};
    sanity_check(run->instrument, &run->sample, &run->options->method, &run->measurement,
                 run->values, &run->report, &findings);
    const Notes *notes = &run->report.notes;
    for (size_t i = 0; i < notes->count; i++)
        if (!sanity_covers(&findings, notes->text[i]))
            report_warning(run->options, "%s", notes->text[i]);
    for (const Finding *found = findings.finding; found < findings.finding + findings.count;
         found++)
        report_warning(run->options, "%s%s%s", found->why, found->argument[0] ? "; try " : "",
                       found->argument);
}

Table run_axis_table(const Measurement *measurement)
{
    static const char *const names[] = {
        [AXIS_Q] = "q[1/Ang]",   [AXIS_DETECTOR] = "qx[1/Ang]", [AXIS_SESANS] = "xi[Ang]",
        [AXIS_PAIRS] = "r[Ang]", [AXIS_GAMMA] = "r[Ang]",
    };
    Table table = {.rows = measurement->count};
    table_add(&table, names[measurement->axis], measurement->x);
    if (measurement->axis == AXIS_DETECTOR)
        table_add(&table, "qy[1/Ang]", measurement->y);
    return table;
}

const char *run_value_name(Axis axis)
{
    static const char *const names[] = {
        [AXIS_Q] = "I[1/cm]",
        [AXIS_DETECTOR] = "I[1/cm]",
        [AXIS_SESANS] = "G-G0[1/cm/Ang^2]",
        [AXIS_PAIRS] = "p[1/cm/Ang]",
        [AXIS_GAMMA] = "gamma",
    };
    return names[axis];
}

void run_write_header(const Run *run, FILE *out)
{
    const Composite *composite = run->sample.composite;
    report_comment(out, "model", "%s", composite->expression);
    Slot slots[SLOTS_MAX];
    const size_t count = assign_changes(&run->sample, slots);
    for (size_t i = 0; i < count; i++) {
        char name[SLOT_NAME_SIZE], text[VALUE_TEXT_SIZE];
        report_comment(out, "set", "%s=%s", slot_name(composite, slots[i], name),
                       assign_format(&run->sample, slots[i], text));
    }
}

bool run_write_table(const void *context, FILE *out, Error *error)
{
    (void)error;
    const Run *run = context;
    run_write_header(run, out);
    report_engine(out, "engine", &run->report);
    if (in_real_space(run->measurement.axis)) {
        report_comment(out, "dmax", "%.6g", run->size.dmax);
        report_comment(out, "rg", "%.6g", run->size.rg);
    }
    Table table = run_axis_table(&run->measurement);
    table_add(&table, run_value_name(run->measurement.axis), run->values);
    table_write(&table, out);
    return true;
}
