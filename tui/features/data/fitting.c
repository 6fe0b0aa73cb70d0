/* Which numbers are free, and the fit as a task on the worker. */
#include <string.h>

#include "compute/base/clock.h"
#include "compute/base/text.h"
#include "tui/features/data/state.h"

static int index_of(const Fitting *fitting, const char *name)
{
    for (size_t i = 0; i < fitting->free_count; i++)
        if (strcmp(fitting->free[i], name) == 0)
            return (int)i;
    return -1;
}

size_t fitting_slots(const Fitting *fitting, const Sample *sample, Slot slots[FIT_FREE_MAX])
{
    size_t count = 0;
    Error unused;
    for (size_t i = 0; i < fitting->free_count; i++)
        if (slot_find(sample->composite, fitting->free[i], &slots[count], &unused) &&
            fit_can_free(sample, slots[count], &unused))
            count++;
    return count;
}

static bool mark(Fitting *fitting, const Sample *sample, Slot slot, bool free, Error *error)
{
    char name[SLOT_NAME_SIZE];
    const int index = index_of(fitting, slot_name(sample->composite, slot, name));
    if (free && !fit_can_free(sample, slot, error))
        return false;
    if (free && index < 0) {
        if (fitting->free_count == FIT_FREE_MAX)
            return FAIL(error, ERROR_USAGE, "at most %d numbers can be free", FIT_FREE_MAX);
        text_copy(fitting->free[fitting->free_count++], SLOT_NAME_SIZE, name);
    } else if (!free && index >= 0) {
        memmove(fitting->free[index], fitting->free[index + 1],
                (--fitting->free_count - (size_t)index) * SLOT_NAME_SIZE);
    }
    return true;
}

bool measured_is_free(const Explorer *explorer, Slot slot)
{
    const DataState *data = explorer_state(explorer, &data_feature);
    const Sample *sample = &explorer->setup.sample;
    char name[SLOT_NAME_SIZE];
    Error unused;
    return index_of(&data->fitting, slot_name(sample->composite, slot, name)) >= 0 &&
           fit_can_free(sample, slot, &unused);
}

void measured_set_free(Explorer *explorer, Slot slot, bool free)
{
    DataState *data = explorer_state(explorer, &data_feature);
    Error unused;
    mark(&data->fitting, &explorer->setup.sample, slot, free, &unused);
}

/* Names may have commas between them, as for --free. All are marked, or none. */
static bool mark_named(Fitting *fitting, const Sample *sample, const Arguments *arguments,
                       bool free, Error *error)
{
    Fitting marked = *fitting;
    char list[COMMAND_LINE_MAX], *rest = list;
    text_copy(list, sizeof list, arguments->text);
    for (const char *name; (name = strsep(&rest, ", \t"));) {
        Slot slot;
        if (name[0] && !(slot_find(sample->composite, name, &slot, error) &&
                         mark(&marked, sample, slot, free, error)))
            return false;
    }
    *fitting = marked;
    return true;
}

bool data_run_free(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Fitting *fitting = &((DataState *)state)->fitting;
    const Sample *sample = &explorer->setup.sample;
    if (arguments->count)
        return mark_named(fitting, sample, arguments, true, error);
    Slot slot;
    char name[SLOT_NAME_SIZE];
    if (!explorer_selected(explorer, &slot))
        return FAIL(error, ERROR_USAGE, "only the model's own numbers can be fitted");
    const bool free = index_of(fitting, slot_name(sample->composite, slot, name)) < 0;
    if (!mark(fitting, sample, slot, free, error))
        return false;
    if (free)
        explorer_say(explorer, "%s is free; %s fits", name, explorer_key(explorer, "fit"));
    else
        explorer_say(explorer, "%s is fixed", name);
    return true;
}

bool data_run_fix(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Fitting *fitting = &((DataState *)state)->fitting;
    if (strcmp(arguments->text, "all") != 0)
        return mark_named(fitting, &explorer->setup.sample, arguments, false, error);
    fitting->free_count = 0;
    return true;
}

/* Interim jobs carry only their sample and the step. */
typedef struct {
    Job job;
    Selection selection;
    bool linear;
    Fit fit;
    size_t step;
    double step_began;
    FitResult result;
} FitJob;

static const JobType fit_type;

static const double SLOW_STEP_SECONDS = 0.05;
static const long ASKING_NANOSECONDS = 10000000;

static bool on_progress(void *context, const Sample *sample, size_t step, double chi2_reduced)
{
    (void)chi2_reduced;
    FitJob *self = context;
    Job *job = &self->job;
    FitJob *interim = (FitJob *)job_create(&fit_type, sizeof *interim, sample, &job->method);
    if (interim) {
        interim->step = step;
        job_post(job, &interim->job);
    }
    /* The screen needs a moment to ask for the new curve, which would else wait a whole step. */
    if (clock_seconds() - self->step_began > SLOW_STEP_SECONDS)
        nanosleep(&(struct timespec){.tv_nsec = ASKING_NANOSECONDS}, NULL);
    const bool go_on = job_yield(job);
    self->step_began = clock_seconds();
    return go_on;
}

static bool run(Job *job, Instrument *instrument)
{
    FitJob *self = (FitJob *)job;
    self->fit.data = selection_fit_data(&self->selection);
    if (self->linear)
        return fit_linear(instrument, &job->sample, &job->method, &self->fit.data, &job->report,
                          &job->error);
    self->fit.progress = on_progress;
    self->fit.progress_context = self;
    self->step_began = clock_seconds();
    if (!fit_run(instrument, &job->sample, &job->method, &self->fit, &self->result, &job->error))
        return false;
    job->sample = self->result.sample;
    return true;
}

static void release(Job *job)
{
    selection_release(&((FitJob *)job)->selection);
}

bool fitting_stop(Explorer *explorer, Fitting *fitting)
{
    const bool was_running = fitting->running;
    fitting->running = fitting->has_result = false;
    if (!was_running)
        return false;
    worker_forget(explorer->worker, fitting);
    if (fitting->moved)
        explorer_say(explorer, "Fit stopped at step %zu; %s undoes it", fitting->step,
                     explorer_key(explorer, "undo"));
    else
        explorer_say(explorer, "Fit stopped");
    return true;
}

void fitting_check(Explorer *explorer, Fitting *fitting)
{
    if ((fitting->running || fitting->has_result) &&
        !setup_scatters_alike(&fitting->setup, &explorer->setup))
        fitting_stop(explorer, fitting);
}

static void conclude(Explorer *explorer, Fitting *fitting, const FitJob *self)
{
    const Setting *settings = self->job.sample.settings;
    const char *undo = explorer_key(explorer, "undo");
    if (self->linear) {
        explorer_say(explorer, "Solved: scale %s, background %s; %s undoes it",
                     pretty_number(settings[PARAMETER_SCALE].value, 4).text,
                     pretty_number(settings[PARAMETER_BACKGROUND].value, 4).text, undo);
        return;
    }
    fitting->has_result = true;
    fitting->result = self->result;
    fitting->fitted_count = self->fit.free_count;
    memcpy(fitting->fitted, self->fit.free, sizeof fitting->fitted);
    (self->result.converged ? explorer_say : explorer_warn)(
        explorer, "Fit %s at step %zu; %s undoes it, :errors tells more",
        self->result.converged ? "converged" : "did not converge", self->result.steps, undo);
}

static void finish(Job *job, void *context)
{
    Explorer *explorer = context;
    Fitting *fitting = job->lane;
    const FitJob *self = (FitJob *)job;
    fitting_check(explorer, fitting);
    if (!fitting->running)
        return;
    if (!job->done) {
        fitting_stop(explorer, fitting);
        if (job->error.kind != ERROR_CANCELLED)
            explorer_fail(explorer, &job->error);
        return;
    }
    if (!fitting->moved && !sample_equal(&job->sample, &fitting->setup.sample)) {
        explorer_checkpoint(explorer);
        fitting->moved = true;
    }
    explorer->setup.sample = fitting->setup.sample = job->sample;
    fitting->step = self->step;
    fitting->running = job->interim;
    if (!job->interim)
        conclude(explorer, fitting, self);
}

static const JobType fit_type = {.run = run, .release = release, .finish = finish};

static bool begin(Explorer *explorer, DataState *data, bool linear, Error *error)
{
    Fitting *fitting = &data->fitting;
    const Sample *sample = &explorer->setup.sample;
    Fit fit = {0};
    fit.free_count = fitting_slots(fitting, sample, fit.free);
    if (!linear && fit.free_count == 0)
        return FAIL(error, ERROR_USAGE, "nothing is free: %s frees the selected row",
                    explorer_key(explorer, "free"));
    FitJob *self = (FitJob *)job_create(&fit_type, sizeof *self, sample, &explorer->method);
    if (!self)
        return FAIL_MEMORY(error);
    worker_forget(explorer->worker, fitting);
    selection_copy(explorer, data, &self->selection);
    self->linear = linear;
    self->fit = fit;
    self->job.lane = fitting;
    self->job.priority = PRIORITY_TASK;
    fitting->running = true;
    fitting->has_result = fitting->moved = false;
    fitting->step = 0;
    fitting->setup = explorer->setup;
    worker_submit(explorer->worker, &self->job);
    return true;
}

static bool has_data(const Explorer *explorer, const DataState *data, Error *error)
{
    return data->selection.count > 0 ||
           FAIL(error, ERROR_USAGE, "there are no data on screen: %s opens a file",
                explorer_key(explorer, "prompt data "));
}

bool data_run_solve(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)arguments;
    return has_data(explorer, state, error) && begin(explorer, state, true, error);
}

bool data_run_fit(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    DataState *data = state;
    return has_data(explorer, data, error) &&
           mark_named(&data->fitting, &explorer->setup.sample, arguments, true, error) &&
           begin(explorer, data, false, error);
}
