/* Measured data on screen, and fitting. docs/data.md describes them. */
#include "compute/base/text.h"
#include "compute/model/quantity.h"
#include "tui/features/data/state.h"

static bool data_run_residuals(Explorer *explorer, void *state, const Arguments *arguments,
                               Error *error)
{
    (void)explorer;
    DataState *data = state;
    bool shown = !data->hide_residuals;
    if (!command_switch(arguments, &shown, error))
        return false;
    data->hide_residuals = !shown;
    return true;
}

static void complete_second(Explorer *explorer, void *state, Completion *completion)
{
    if (completion->before->count > 0)
        complete_sources(explorer, state, completion);
}

static bool start(Explorer *explorer, void *state, Error *error)
{
    DataState *data = state;
    const Options *options = explorer->options;
    bool done = true;
    data->starting = true;
    for (size_t i = 0; done && i < options->file_count; i++)
        done = state_is_file(options->files[i]) ||
               sources_open(explorer, data, options->files[i], options->q_unit,
                            options->given[OPTION_ENTRY] ? options->entry : 0, error);
    data->starting = false;
    return done;
}

static void reset(Explorer *explorer, void *state)
{
    DataState *data = state;
    while (data->source_count)
        source_close(explorer, data, data->sources[0]);
    data->selection.include = data->covered = (Range){0};
    data->fitting.free_count = 0;
    data->hide_residuals = false;
    data->map = 0;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    DataState *data = state;
    fitting_check(explorer, &data->fitting);
    if (data->outdated || changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD))
        comparison_request(explorer, data);
}

static void wake(Explorer *explorer, void *state)
{
    sources_poll(explorer, state);
}

static bool cancel(Explorer *explorer, void *state)
{
    DataState *data = state;
    if (data->fitting.running)
        return fitting_stop(explorer, &data->fitting);
    Source *last = data->source_count ? data->sources[data->source_count - 1] : NULL;
    if (!last || !last->loader || last->loaded)
        return false;
    explorer_say(explorer, "Stopped reading %s", last->name);
    source_close(explorer, data, last);
    return true;
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    const DataState *data = state;
    const Sample *sample = &explorer->setup.sample;
    const Range include = data->selection.include;
    char low[NUMBER_TEXT_SIZE], high[NUMBER_TEXT_SIZE], name[SLOT_NAME_SIZE];
    sources_save(data, out);
    if (include.low > 0 || include.high > 0)
        fprintf(out, "include %s:%s\n", quantity_format(include.low, low),
                include.high > 0 ? quantity_format(include.high, high) : "");
    if (data->hide_residuals)
        fputs("residuals off\n", out);
    Slot slots[FIT_FREE_MAX];
    const size_t count = fitting_slots(&data->fitting, sample, slots);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s %s%s", i ? "" : "free", slot_name(sample->composite, slots[i], name),
                i + 1 == count ? "\n" : "");
}

static const Command commands[] = {
    {"data", "FILE", "Show measured data", data_run_data, complete_files, COMMAND_REST},
    {"datasets", NULL, "Choose among the open data sets", data_run_datasets, NULL, 0},
    {"entries", "LIST [FILE]", "Show a file's sets: 1,3-5, all or none", data_run_entries,
     complete_second, COMMAND_REST},
    {"qunit", "1/A|1/nm|file [FILE]", "Say what unit a file's q is in", data_run_qunit,
     complete_second, COMMAND_REST},
    {"unload", "[FILE]", "Close a data file, or all", data_run_unload, complete_sources,
     COMMAND_REST},
    {"residuals", "[on|off]", "Show the residuals, in σ", data_run_residuals, NULL, 0},
    {"include", "MIN:MAX", "Count only this range of q, or all", data_run_include, NULL,
     COMMAND_REST},
    {"solve", NULL, "Solve for scale and background", data_run_solve, NULL, 0},
    {"free", "[NAME...]", "Free or fix the selected row; free these", data_run_free, complete_slots,
     0},
    {"fix", "NAME...", "Keep these, or all, out of the fit", data_run_fix, complete_slots, 0},
    {"fit", "[NAME...]", "Fit the free numbers, and these, to the data", data_run_fit,
     complete_slots, 0},
    {"errors", NULL, "Show the last fit's errors and correlations", data_run_errors, NULL, 0},
    {0},
};

static const Binding bindings[] = {
    {"o", "prompt data ", NULL, NULL, "Open a data file"},
    {"D", "datasets", NULL, NULL, NULL},
    {"z", "residuals", NULL, NULL, NULL},
    {"z", "view data2d", "data2d", "next map", "Show the next map, where only one fits"},
    {"Z", "prompt include ", NULL, NULL, "Count only a range of q"},
    {"l", "solve", NULL, NULL, NULL},
    {"f", "free", NULL, NULL, "Free or fix the selected row"},
    {"F", "fit", NULL, NULL, "Fit the free numbers to the data"},
    {0},
};

static const Strip strips[] = {
    {STRIP_BELOW, 10, residuals_height, residuals_draw},
    {STRIP_BOTTOM, 10, results_height, results_draw},
    {0},
};

const Feature data_feature = {
    .name = "data",
    .title = "Data and fitting",
    .state_size = sizeof(DataState),
    .commands = commands,
    .bindings = bindings,
    .views = data_views,
    .strips = strips,
    .start = start,
    .destroy = reset,
    .update = update,
    .wake = wake,
    .cancel = cancel,
    .mark = results_mark,
    .save = save,
    .reset = reset,
    .overlay = &(const Overlay){overlay_add},
};
