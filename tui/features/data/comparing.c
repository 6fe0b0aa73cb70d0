/* Keeps the model at the data's points, the residuals and chi-squared up to date. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/clock.h"
#include "compute/base/text.h"
#include "compute/model/quantity.h"
#include "tui/features/data/state.h"

/* Larger sets wait for the worker to make their pictures. */
enum { QUICK_POINTS_MAX = 100000 };

FitData selection_fit_data(const Selection *selection)
{
    return (FitData){selection->count, selection->sets, selection->include.low,
                     selection->include.high};
}

int selection_find(const Selection *selection, Axis axis)
{
    for (size_t i = 0; i < selection->count; i++)
        if (selection->sets[i].measurement.axis == axis)
            return (int)i;
    return -1;
}

void selection_release(Selection *selection)
{
    while (selection->count)
        loaded_drop(selection->files[--selection->count]);
}

void selection_copy(const Explorer *explorer, const DataState *data, Selection *copy)
{
    *copy = data->selection;
    for (size_t i = 0; i < copy->count; i++) {
        Measurement *measurement = &copy->sets[i].measurement;
        loaded_hold(copy->files[i]);
        if (measurement->axis == AXIS_SESANS)
            continue;
        measurement->multiple = explorer->setup.multiple;
        if (!resolution_is_ideal(&explorer->setup.resolution))
            measurement->resolution = explorer->setup.resolution;
    }
}

static void comparison_clear(Comparison *comparison)
{
    for (size_t i = 0; i < SHOWN_MAX; i++)
        picture_free(&comparison->pictures[i]);
    memset(comparison, 0, sizeof *comparison);
}

/* Unless the user has chosen a range of q, the curve covers the data. */
static void cover_data(Explorer *explorer, DataState *data)
{
    Setup *setup = &explorer->setup;
    Range extent = {NAN, NAN};
    for (size_t i = 0; i < data->selection.count; i++) {
        const Picture *picture = &data->comparison.pictures[i];
        if (data->selection.sets[i].measurement.axis == AXIS_SESANS || picture->count == 0)
            continue;
        extent.low = fmin(extent.low, picture->x[picture->x[0] == 0 && picture->count > 1]);
        extent.high = fmax(extent.high, picture->x[picture->count - 1]);
    }
    const bool ours = setup->q_min == data->covered.low && setup->q_max == data->covered.high;
    data->covered = extent.low > 0 && extent.low < extent.high ? extent : (Range){0};
    if (explorer->origin == ORIGIN_STATE || (setup->q_max != 0 && !ours))
        return;
    setup->q_min = data->covered.low;
    setup->q_max = data->covered.high;
}

static void select_entry(DataState *data, const Source *source, size_t entry)
{
    Selection *selection = &data->selection;
    const DataFile *file = loaded_file(source->loaded);
    if (entry > file->count || selection->count == SHOWN_MAX)
        return;
    const size_t set = selection->count++;
    selection->sets[set] = file->sets[entry - 1];
    selection->files[set] = loaded_hold(source->loaded);
    snprintf(data->labels[set], LABEL_SIZE, file->count > 1 ? "%.90s #%zu" : "%.90s", source->name,
             entry);
}

void selection_update(Explorer *explorer, DataState *data)
{
    Selection *selection = &data->selection;
    fitting_stop(explorer, &data->fitting);
    worker_forget(explorer->worker, &data->comparison);
    comparison_clear(&data->comparison);
    selection_release(selection);
    for (size_t i = 0; i < data->source_count; i++)
        for (size_t k = 0; data->sources[i]->loaded && k < data->sources[i]->entries.count; k++)
            select_entry(data, data->sources[i], data->sources[i]->entries.numbers[k]);
    if (data->source_count == 0)
        selection->include = (Range){0};
    const FitData all = selection_fit_data(selection);
    for (size_t i = 0; i < selection->count; i++) {
        const Measurement *at = &selection->sets[i].measurement;
        if (at->axis != AXIS_DETECTOR || at->count <= QUICK_POINTS_MAX)
            picture_make(&data->comparison.pictures[i], &all, i,
                         (const double *[LAYER_COUNT]){selection->sets[i].value});
    }
    cover_data(explorer, data);
    data->map_held = (Range){0};
    data->outdated = true;
    chart_refit(explorer);
    explorer_refresh(explorer);
}

typedef struct {
    Job job;
    Selection selection;
    Comparison comparison;
} ComparisonJob;

/* The data are drawn even where the model fails. */
static bool compare_set(ComparisonJob *self, Instrument *instrument, size_t index, double *model)
{
    Job *job = &self->job;
    Comparison *comparison = &self->comparison;
    const FitData all = selection_fit_data(&self->selection);
    const DataSet *set = &all.sets[index];
    double *residuals = model + set->measurement.count;
    if (!fit_has_errors(set))
        comparison->weighting = fit_sigmas(set, residuals);
    const bool done = instrument_measure(instrument, &job->sample, &job->method, &set->measurement,
                                         model, &job->report, &job->error) &&
                      fit_misfit(&all, index, model, residuals, &comparison->misfit, &job->error);
    if (!done && job->error.kind == ERROR_CANCELLED)
        return false;
    if (!done) {
        comparison->compared = false;
        comparison->error = job->error;
    }
    const double *layers[LAYER_COUNT] = {set->value, done ? model : NULL, done ? residuals : NULL};
    return picture_make(&comparison->pictures[index], &all, index, layers) ||
           FAIL_MEMORY(&job->error);
}

static bool run(Job *job, Instrument *instrument)
{
    ComparisonJob *self = (ComparisonJob *)job;
    comparison_clear(&self->comparison);
    self->comparison.compared = true;
    bool done = true;
    for (size_t i = 0; done && i < self->selection.count; i++) {
        double *numbers =
            calloc(2 * self->selection.sets[i].measurement.count + 1, sizeof *numbers);
        done = numbers ? compare_set(self, instrument, i, numbers) : FAIL_MEMORY(&job->error);
        free(numbers);
    }
    return done;
}

static void release(Job *job)
{
    ComparisonJob *self = (ComparisonJob *)job;
    comparison_clear(&self->comparison);
    selection_release(&self->selection);
}

static void finish(Job *job, void *context)
{
    ComparisonJob *self = (ComparisonJob *)job;
    const Explorer *explorer = context;
    DataState *data = explorer_state(explorer, &data_feature);
    data->behind_since = worker_holds(explorer->worker, job->lane) ? clock_seconds() : 0;
    if (!job->done) {
        data->comparison.compared = false;
        data->comparison.error = job->error;
        return;
    }
    const Comparison old = data->comparison;
    data->comparison = self->comparison;
    data->comparison.notes = job->report.notes;
    self->comparison = old;
}

void comparison_request(Explorer *explorer, DataState *data)
{
    static const JobType type = {.run = run, .release = release, .finish = finish};
    data->outdated = false;
    if (data->selection.count == 0)
        return;
    ComparisonJob *self = (ComparisonJob *)job_create(&type, sizeof *self, &explorer->setup.sample,
                                                      &explorer->method);
    if (!self) {
        data->comparison.compared = FAIL_MEMORY(&data->comparison.error);
        return;
    }
    selection_copy(explorer, data, &self->selection);
    if (data->behind_since == 0)
        data->behind_since = clock_seconds();
    self->job.lane = &data->comparison;
    self->job.priority = PRIORITY_NEXT;
    worker_submit(explorer->worker, &self->job);
}

bool comparison_is_stale(const DataState *data)
{
    return !data->comparison.compared ||
           (data->behind_since > 0 && clock_seconds() - data->behind_since > STALE_SECONDS);
}

const char *include_unit(const DataState *data)
{
    const Selection *selection = &data->selection;
    return selection->count && selection->sets[0].measurement.axis == AXIS_SESANS ? "Ang" : "1/Ang";
}

static bool parse_end(const Explorer *explorer, const char *text, const char *unit, double *value,
                      Error *error)
{
    if (strcmp(text, "cursor") == 0)
        return chart_cursor(explorer, value) || FAIL(error, ERROR_USAGE, "the cursor is off");
    return !text[0] || quantity_parse(text, unit, value, error);
}

static bool includes_a_point(const Selection *selection, Range range)
{
    const FitData data = {.x_min = range.low, .x_max = range.high};
    for (const DataSet *set = selection->sets; set < selection->sets + selection->count; set++)
        for (size_t i = 0; i < set->measurement.count; i++)
            if (fit_includes(&data, &set->measurement, i))
                return true;
    return selection->count == 0;
}

bool data_run_include(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    DataState *data = state;
    Range range = {0};
    char text[2 * QUANTITY_TEXT_SIZE], *high = text;
    snprintf(text, sizeof text, "%s", arguments->words[0]);
    const char *low = text_trim(strsep(&high, strchr(text, ':') ? ":" : " "));
    if (!high && strcmp(low, "all") != 0)
        return FAIL(error, ERROR_USAGE, "give MIN:MAX, such as 0.01:0.2, 0.01: or :0.2; or all");
    if (high && !(parse_end(explorer, low, include_unit(data), &range.low, error) &&
                  parse_end(explorer, high, include_unit(data), &range.high, error)))
        return false;
    if (range.low < 0 || (high && high[0] && range.high <= range.low))
        return FAIL(error, ERROR_USAGE, "the range must rise, from 0 or more");
    if (explorer->origin != ORIGIN_STATE && !includes_a_point(&data->selection, range))
        return FAIL(error, ERROR_USAGE, "no point of the data lies in that range");
    fitting_stop(explorer, &data->fitting);
    data->selection.include = range;
    data->outdated = true;
    return true;
}
