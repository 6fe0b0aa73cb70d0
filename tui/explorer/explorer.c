/* Sets an explorer up, and takes it down. */
#include <stdlib.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "tui/explorer/core.h"
#include "tui/explorer/words.h"

static const Feature *const core_features[] = {&parameters_feature, &models_feature,
                                               &viewing_feature,    &method_feature,
                                               &states_feature,     &general_feature};

static bool enlist(Core *core, const Feature *feature, Error *error)
{
    if (core->member_count == FEATURES_MAX)
        return FAIL(error, ERROR_COMPUTE, "more than %d features", FEATURES_MAX);
    void *state = calloc(1, feature->state_size + 1);
    if (!state)
        return FAIL_MEMORY(error);
    core->members[core->member_count++] = (Member){.feature = feature, .state = state};
    for (const View *view = feature->views; view && view->name; view++) {
        if (core->view_count == VIEWS_MAX)
            return FAIL(error, ERROR_COMPUTE, "more than %d views", VIEWS_MAX);
        size_t at = core->view_count++;
        for (; at && core->views[at - 1].view->order > view->order; at--)
            core->views[at] = core->views[at - 1];
        core->views[at] = (ViewEntry){view, state};
    }
    return true;
}

static bool enlist_all(Explorer *explorer, Error *error)
{
    Core *core = explorer->core;
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(core_features); i++)
        done = enlist(core, core_features[i], error);
    for (const Feature *const *feature = features; done && *feature; feature++)
        done = enlist(core, *feature, error);
    if (!done || !shortcuts_create(explorer, error))
        return false;
    explorer->view = core->views[0].view;
    EACH_MEMBER (member, core)
        if (member->feature->create)
            member->feature->create(explorer, member->state);
    return true;
}

static bool run_with(Explorer *explorer, const char *command, const char *argument, Error *error)
{
    char line[COMMAND_LINE_MAX + 1];
    return explorer_command(explorer, ORIGIN_CONFIG,
                            argument ? words_join(command, argument, line) : command, error);
}

static bool open_work(Explorer *explorer, Error *error)
{
    const Options *options = explorer->options;
    if (options->resume && !run_with(explorer, "resume", NULL, error))
        return false;
    for (size_t i = 0; i < options->file_count; i++)
        if (state_is_file(options->files[i]) &&
            !run_with(explorer, "open", options->files[i], error))
            return false;
    return !options->model || run_with(explorer, state_is_file(options->model) ? "open" : "model",
                                       options->model, error);
}

static bool apply_options(Explorer *explorer, Error *error)
{
    const Options *options = explorer->options;
    const char *const *given = options->given;
    Setup *setup = &explorer->setup;
    if (given[OPTION_DEVICE])
        explorer->method.device = options->method.device;
    if (given[OPTION_DTYPE])
        explorer->method.dtype = options->method.dtype;
    if (given[OPTION_CUTOFF])
        explorer->method.cutoff = options->method.cutoff;
    if (given[OPTION_PINHOLE] || given[OPTION_SLIT])
        setup->resolution = options->resolution;
    if (given[OPTION_MULTIPLE])
        setup->multiple = options->multiple;
    if (options->assignment_count && explorer->core->refused[0])
        return FAIL(error, ERROR_USAGE,
                    "the state names a model file and will ask first, so set "
                    "its values once it is open");
    if (given[OPTION_RADIATION])
        setup->sample.radiation = options->radiation;
    explorer->ascii |= options->ascii || glyphs_need_ascii();
    return assign_words(&setup->sample, options->assignment_count, options->assignments, error) &&
           (!options->assignment_count || sample_check(&setup->sample, NULL, error)) &&
           (!given[OPTION_Q] || setup_take_q(setup, &options->scan, error)) &&
           (!options->theme || theme_load(&explorer->theme, options->theme, error)) &&
           (!options->view || run_with(explorer, "view", options->view, error));
}

static bool set_up(Explorer *explorer, Error *error)
{
    const Composite *sphere = catalogue_compose(explorer->catalogue, "sphere", error);
    if (!sphere || !(explorer->worker = worker_start(explorer->options->threads, error)))
        return false;
    sample_init(&explorer->setup.sample, sphere);
    explorer->theme = theme_default();
    explorer->method = explorer->options->method;
    if (!enlist_all(explorer, error))
        return false;
    configuration_read(explorer);
    if (!open_work(explorer, error) || !apply_options(explorer, error))
        return false;
    if (explorer->options->lesson)
        model_chosen(explorer);
    if (!explorer->core->chosen && !explorer->core->panel)
        picker_open(explorer, PICK_MODEL);
    return true;
}

Explorer *explorer_create(const Options *options, Error *error)
{
    Explorer *explorer = calloc(1, sizeof *explorer);
    if (!explorer || !(explorer->core = calloc(1, sizeof *explorer->core))) {
        free(explorer);
        return FAIL_MEMORY_NULL(error);
    }
    explorer->options = options;
    explorer->core->inotify = -1;
    explorer->core->changed = ~0U;
    explorer->catalogue = catalogue_create();
    if (explorer->catalogue ? set_up(explorer, error) : FAIL_MEMORY(error))
        return explorer;
    explorer_free(explorer);
    return NULL;
}

bool explorer_start(Explorer *explorer, Error *error)
{
    EACH_MEMBER (member, explorer->core)
        if (member->feature->start && !member->feature->start(explorer, member->state, error))
            return false;
    history_free(explorer);
    explorer->core->started = explorer->core->redraw = true;
    return true;
}

bool explorer_free(Explorer *explorer)
{
    Core *core = explorer->core;
    prompt_finish();
    while (core->panel)
        panel_close(explorer);
    EACH_MEMBER (member, core)
        if (member->feature->destroy)
            member->feature->destroy(explorer, member->state);
    curve_free(explorer, &explorer->curve);
    curve_free(explorer, &explorer->view_curve);
    const bool stopped = !explorer->worker || worker_stop(explorer->worker);
    if (!stopped)
        return false;
    EACH_MEMBER (member, core)
        free(member->state);
    watches_free(explorer);
    shortcuts_free(explorer);
    history_free(explorer);
    if (explorer->catalogue)
        catalogue_free(explorer->catalogue);
    free(core->requests.clipboard);
    free(core->requests.file_to_edit);
    scan_free(&core->q);
    free(core);
    free(explorer);
    return true;
}

void *explorer_state(const Explorer *explorer, const Feature *feature)
{
    EACH_MEMBER (member, explorer->core)
        if (member->feature == feature)
            return member->state;
    return NULL;
}

Requests *explorer_requests(Explorer *explorer)
{
    return &explorer->core->requests;
}
