/* From what has changed to what must be computed. */
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "compute/base/clock.h"
#include "tui/explorer/core.h"

enum { Q_POINTS_MAX = 100000, ROUNDS_MAX = 4 };

static const double PROGRESS_SECONDS = 0.15;

size_t view_index(const Explorer *explorer)
{
    size_t at = 0;
    while (explorer->core->views[at].view != explorer->view)
        at++;
    return at;
}

void *view_state(const Explorer *explorer)
{
    return explorer->core->views[view_index(explorer)].state;
}

bool explorer_shows(const Explorer *explorer, const char *view)
{
    return strcmp(explorer->view->name, view) == 0;
}

const Curve *front_curve(const Explorer *explorer)
{
    return explorer->core->view_measures ? &explorer->view_curve : &explorer->curve;
}

bool setup_take_q(Setup *setup, const Scan *scan, Error *error)
{
    if (!(scan->min > 0 && scan->max > scan->min))
        return FAIL(error, ERROR_USAGE, "the explorer needs a range of q above 0, as 0.001:0.5");
    const size_t count = scan->kind == SCAN_LIST ? 0 : scan->count;
    if (count == 1 || count > Q_POINTS_MAX)
        return FAIL(error, ERROR_USAGE, "the explorer takes from 2 to %d points", Q_POINTS_MAX);
    setup->q_min = scan->min;
    setup->q_max = scan->max;
    setup->q_count = count == SCAN_POINTS_DEFAULT ? 0 : count;
    return true;
}

Measurement explorer_measurement(Explorer *explorer)
{
    const Setup *setup = &explorer->setup;
    const Composite *composite = setup->sample.composite;
    const bool own = setup->q_max > 0;
    const Scan wanted = {.kind = SCAN_LOG,
                         .min = own ? setup->q_min : composite->q_min,
                         .max = own ? setup->q_max : composite->q_max,
                         .count = setup->q_count ? setup->q_count : SCAN_POINTS_DEFAULT};
    Scan *q = &explorer->core->q;
    if (q->min != wanted.min || q->max != wanted.max || q->count != wanted.count) {
        scan_free(q);
        *q = wanted;
    }
    Error error;
    return (Measurement){.axis = AXIS_Q,
                         .count = scan_fill(q, &error) ? q->count : 0,
                         .x = q->x,
                         .resolution = setup->resolution,
                         .multiple = setup->multiple};
}

void explorer_refresh(Explorer *explorer)
{
    explorer->core->remeasure = true;
}

void explorer_wake_in(Explorer *explorer, const Feature *feature, double seconds)
{
    EACH_MEMBER (member, explorer->core)
        if (member->feature == feature)
            member->wake_at = seconds < 0 ? 0 : clock_seconds() + seconds;
}

static unsigned take_changes(Explorer *explorer)
{
    Core *core = explorer->core;
    const Setup *setup = &explorer->setup;
    Seen *seen = &core->seen;
    const RowId row = rows_list(explorer)->id;
    const unsigned changed =
        core->changed |
        (setup->sample.composite != seen->setup.sample.composite ? CHANGED_MODEL : 0U) |
        (!sample_equal(&setup->sample, &seen->setup.sample) ? CHANGED_SAMPLE : 0U) |
        (!measuring_equal(setup, &seen->setup) ? CHANGED_MEASUREMENT : 0U) |
        (!method_equal(&explorer->method, &seen->method) ? CHANGED_METHOD : 0U) |
        (explorer->view != seen->view ? CHANGED_VIEW : 0U) |
        (strcmp(row.name, seen->row.name) != 0 ? CHANGED_SELECTION : 0U) |
        (explorer->nanometres != seen->nanometres ? CHANGED_UNITS : 0U);
    core->changed = 0;
    if (changed)
        *seen = (Seen){*setup, explorer->method, explorer->view, row, explorer->nanometres};
    return changed;
}

/* A new size alone seldom changes the points, and is then no reason to start again. */
static void measure_view(Explorer *explorer, bool size_alone)
{
    Core *core = explorer->core;
    const View *view = explorer->view;
    Measurement measurement = explorer_measurement(explorer);
    core->view_measures =
        view->measure && view->measure(explorer, view_state(explorer), view, &measurement);
    core->view_axis = core->view_measures ? measurement.axis : AXIS_Q;
    if (!core->view_measures)
        return;
    const uint64_t points = XXH3_64bits(measurement.x, measurement.count * sizeof(double));
    if (!size_alone || points != core->view_points)
        curve_request(explorer, &explorer->view_curve, &explorer->setup.sample, &measurement,
                      PRIORITY_FRONT);
    core->view_points = points;
}

static void request_curves(Explorer *explorer, unsigned changed)
{
    Core *core = explorer->core;
    const bool inputs = changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD);
    const bool size_alone = !inputs && !core->remeasure && !(changed & CHANGED_VIEW);
    const bool was_behind = core->view_measures;
    if (changed & CHANGED_VIEW)
        curve_free(explorer, &explorer->view_curve);
    core->remeasure = false;
    if (!size_alone || changed & CHANGED_SIZE)
        measure_view(explorer, size_alone);
    if (inputs || (was_behind != core->view_measures && explorer->curve.pending)) {
        const Measurement measurement = explorer_measurement(explorer);
        curve_request(explorer, &explorer->curve, &explorer->setup.sample, &measurement,
                      core->view_measures ? PRIORITY_BACK : PRIORITY_FRONT);
    }
}

/* A feature's update may change things in its turn. */
static void update(Explorer *explorer)
{
    Core *core = explorer->core;
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const unsigned changed = take_changes(explorer);
        if (!changed && !core->remeasure && (round > 0 || !core->redraw))
            return;
        core->redraw = true;
        request_curves(explorer, changed);
        EACH_MEMBER (member, core)
            if (member->feature->update)
                member->feature->update(explorer, member->state, changed);
    }
}

static void take_results(Explorer *explorer)
{
    for (Job *job; (job = worker_take(explorer->worker));) {
        if (job->type->finish)
            job->type->finish(job, explorer);
        job_free(job);
        explorer->core->redraw = true;
    }
}

static void wake_features(Explorer *explorer, double now)
{
    EACH_MEMBER (member, explorer->core)
        if (member->wake_at > 0 && member->wake_at <= now) {
            member->wake_at = 0;
            member->feature->wake(explorer, member->state);
            explorer->core->redraw = true;
        }
}

static void follow_progress(Explorer *explorer, double now)
{
    Core *core = explorer->core;
    const WorkerStatus status = worker_status(explorer->worker);
    const bool shows = status.running && status.seconds >= PROGRESS_SECONDS;
    const bool due = core->progress_at <= now;
    core->redraw |= shows != core->shows_progress || (shows && due);
    core->shows_progress = shows;
    if (!status.busy)
        core->progress_at = 0;
    else if (due)
        core->progress_at =
            now + PROGRESS_SECONDS - (shows || !status.running ? 0 : status.seconds);
}

bool explorer_advance(Explorer *explorer)
{
    Core *core = explorer->core;
    const double now = clock_seconds();
    take_results(explorer);
    core->redraw |= watches_look(explorer, now);
    wake_features(explorer, now);
    if (!core->chosen && !core->panel)
        model_chosen(explorer);
    if (core->chosen && core->started)
        update(explorer);
    core->redraw |= curves_age(explorer, now);
    follow_progress(explorer, now);
    const bool redraw = core->redraw;
    core->redraw = false;
    return redraw;
}

void explorer_descriptors(const Explorer *explorer, int descriptors[EXPLORER_DESCRIPTORS])
{
    descriptors[0] = worker_descriptor(explorer->worker);
    descriptors[1] = explorer->core->inotify;
}

static double earlier(double deadline, double time)
{
    return time > 0 ? fmin(deadline, time) : deadline;
}

double explorer_deadline(Explorer *explorer)
{
    const Core *core = explorer->core;
    if (core->redraw || (core->chosen && (core->changed || core->remeasure)))
        return 0;
    double deadline = earlier(earlier(curves_deadline(explorer), core->progress_at), core->look_at);
    EACH_MEMBER (member, explorer->core)
        deadline = earlier(deadline, member->wake_at);
    return deadline;
}

void explorer_settle(Explorer *explorer)
{
    for (explorer_advance(explorer); worker_status(explorer->worker).busy;
         explorer_advance(explorer))
        poll(&(struct pollfd){.fd = worker_descriptor(explorer->worker), .events = POLLIN}, 1, 100);
}
