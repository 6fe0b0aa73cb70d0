#include "tui/explorer/curve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/clock.h"
#include "tui/explorer/core.h"

/* A curve that takes longer than this comes coarse first, and that is meant to take less. */
static const double SLOW_SECONDS = 0.08;
/* A coarse pass is left to finish for this long, so that a held key shows something. */
static const double COARSE_SECONDS = 0.4;
static const double EFFORT_FIRST = 0.3, EFFORT_LEAST = 0.05, EFFORT_MOST = 0.5;

typedef struct CurveWork {
    Curve *curve;
    double *numbers;      /* all of the result's arrays */
    unsigned long ticket; /* of the newest request */
    double since;         /* when the result went out of date */
    bool slow;
    double effort; /* for a coarse pass */
    Method method;
    struct CurveWork *next;
} CurveWork;

typedef struct {
    Job job;
    unsigned long ticket;
    Measurement measurement;
    double *numbers; /* the values, then the measurement's arrays */
    bool slow;
    double effort;
    double seconds; /* of the pass that gave the values */
} CurveJob;

static const JobType curve_type;

static CurveJob *create_job(const Sample *sample, const Method *method,
                            const Measurement *measurement)
{
    CurveJob *self = (CurveJob *)job_create(&curve_type, sizeof *self, sample, method);
    if (!self)
        return NULL;
    Measurement *copy = &self->measurement;
    *copy = *measurement;
    const double **arrays[MEASUREMENT_ARRAYS];
    measurement_arrays(copy, arrays);
    size_t present = 1;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        present += *arrays[i] != NULL;
    double *next = self->numbers = calloc(present * copy->count + 1, sizeof(double));
    if (!next) {
        job_free(&self->job);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (*arrays[i]) {
            next += copy->count;
            *arrays[i] = memcpy(next, *arrays[i], copy->count * sizeof(double));
        }
    return self;
}

/* ---- On the worker's thread ---- */

/* One evaluation, with its own reasons to stop or go on. */
typedef struct {
    CurveJob *owner;
    double start;
    double first_watch; /* any compiler has finished by then */
    bool too_slow;
} Pass;

static bool ask_worker(const Pass *pass, double done)
{
    const Method *method = &pass->owner->job.method;
    return method->watch(method->watch_context, done);
}

static bool watch_patiently(void *context, double done)
{
    return ask_worker(context, done);
}

static bool watch_for_slowness(void *context, double done)
{
    Pass *pass = context;
    if (pass->first_watch == 0)
        pass->first_watch = clock_seconds();
    const double spent = clock_seconds() - pass->first_watch;
    const double patience = pass->owner->slow ? 0 : SLOW_SECONDS / 2;
    pass->too_slow = (spent >= patience && done < 0.5) || spent > 2 * SLOW_SECONDS;
    return !pass->too_slow && ask_worker(pass, done);
}

static bool watch_coarse(void *context, double done)
{
    const Pass *pass = context;
    return ask_worker(pass, done) || clock_seconds() - pass->start < COARSE_SECONDS;
}

static bool measure(CurveJob *into, Instrument *instrument, Pass *pass, Watch *watch)
{
    Job *job = &into->job;
    Method method = job->method;
    method.watch = watch;
    method.watch_context = pass;
    job->report = (Report){0};
    pass->start = clock_seconds();
    const bool done = instrument_measure(instrument, &job->sample, &method, &into->measurement,
                                         into->numbers, &job->report, &job->error);
    into->seconds = clock_seconds() - pass->start;
    return done;
}

static void post_coarse(CurveJob *self, Instrument *instrument)
{
    CurveJob *coarse = create_job(&self->job.sample, &self->job.method, &self->measurement);
    if (!coarse)
        return;
    coarse->ticket = self->ticket;
    coarse->job.method.effort = self->effort;
    if (measure(coarse, instrument, &(Pass){.owner = self}, watch_coarse))
        job_post(&self->job, &coarse->job);
    else
        job_free(&coarse->job);
}

/* The converged curve is tried first even when the last was slow: the engine may remember it. */
static bool run(Job *job, Instrument *instrument)
{
    CurveJob *self = (CurveJob *)job;
    if (job->priority == PRIORITY_FRONT) {
        Pass pass = {.owner = self};
        if (measure(self, instrument, &pass, watch_for_slowness))
            return true;
        if (!pass.too_slow || job->error.kind != ERROR_CANCELLED)
            return false;
        post_coarse(self, instrument);
        if (job_outdated(job))
            return FAIL(&job->error, ERROR_CANCELLED, "cancelled");
    }
    return measure(self, instrument, &(Pass){.owner = self}, watch_patiently);
}

static void release(Job *job)
{
    free(((CurveJob *)job)->numbers);
}

/* ---- On the screen's thread ---- */

static void learn_speed(CurveWork *work, const CurveJob *self)
{
    if (!self->job.interim) {
        work->slow = !self->job.built && self->seconds > SLOW_SECONDS;
        return;
    }
    work->slow = true;
    if (self->seconds > SLOW_SECONDS / 2)
        work->effort = fmax(EFFORT_LEAST, work->effort * 0.6);
    else if (self->seconds < SLOW_SECONDS / 8)
        work->effort = fmin(EFFORT_MOST, work->effort * 1.3);
}

static void accept(Curve *curve, CurveJob *self)
{
    CurveWork *work = curve->work;
    free(work->numbers);
    curve->values = work->numbers = self->numbers;
    self->numbers = NULL;
    curve->measurement = self->measurement;
    curve->sample = self->job.sample;
    curve->report = self->job.report;
    curve->seconds = self->seconds;
    curve->built = self->job.built && !self->job.interim;
    curve->coarse = self->job.interim;
    curve->error = (Error){0};
    curve->stale = false;
    work->method = self->job.method;
    /* Nothing newer is wanted than this, however long its refinement takes. */
    work->since = self->ticket == work->ticket ? INFINITY : clock_seconds();
    learn_speed(work, self);
}

static void count_arrival(Explorer *explorer, Curve *curve)
{
    curve->serial++;
    if (curve == &explorer->curve || curve == &explorer->view_curve)
        explorer->core->changed |= CHANGED_CURVE;
}

static void finish(Job *job, void *context)
{
    CurveJob *self = (CurveJob *)job;
    Curve *curve = job->lane;
    const bool newest = self->ticket == curve->work->ticket;
    if (job->done) {
        accept(curve, self);
    } else if (newest) {
        curve->error = job->error;
        curve->stale = isfinite(curve->work->since);
    } else {
        return;
    }
    curve->pending = !newest || job->interim;
    count_arrival(context, curve);
}

static const JobType curve_type = {.run = run, .release = release, .finish = finish};

static CurveWork *work_of(Explorer *explorer, Curve *curve)
{
    if (!curve->work && (curve->work = malloc(sizeof *curve->work))) {
        *curve->work = (CurveWork){.curve = curve,
                                   .since = INFINITY,
                                   .effort = EFFORT_FIRST,
                                   .next = explorer->core->curves};
        explorer->core->curves = curve->work;
    }
    return curve->work;
}

void curve_request(Explorer *explorer, Curve *curve, const Sample *sample,
                   const Measurement *measurement, Priority priority)
{
    CurveWork *work = work_of(explorer, curve);
    CurveJob *self = work ? create_job(sample, &explorer->method, measurement) : NULL;
    if (!self) {
        worker_forget(explorer->worker, curve);
        curve->pending = FAIL_MEMORY(&curve->error);
        curve->stale = true;
        count_arrival(explorer, curve);
        return;
    }
    work->since = fmin(work->since, clock_seconds());
    curve->pending = true;
    self->ticket = ++work->ticket;
    self->slow = work->slow;
    self->effort = work->effort;
    self->job.lane = curve;
    self->job.priority = priority;
    worker_submit(explorer->worker, &self->job);
}

void curve_free(Explorer *explorer, Curve *curve)
{
    if (curve->work) {
        worker_forget(explorer->worker, curve);
        CurveWork **link = &explorer->core->curves;
        while (*link != curve->work)
            link = &(*link)->next;
        *link = curve->work->next;
        free(curve->work->numbers);
        free(curve->work);
    }
    memset(curve, 0, sizeof *curve);
}

static double stale_at(const CurveWork *work)
{
    return work->curve->pending && !work->curve->stale ? work->since + STALE_SECONDS : INFINITY;
}

bool curves_age(Explorer *explorer, double now)
{
    bool any = false;
    for (CurveWork *work = explorer->core->curves; work; work = work->next)
        if (stale_at(work) <= now)
            any = work->curve->stale = true;
    return any;
}

double curves_deadline(const Explorer *explorer)
{
    double deadline = INFINITY;
    for (const CurveWork *work = explorer->core->curves; work; work = work->next)
        deadline = fmin(deadline, stale_at(work));
    return deadline;
}

const Method *curve_method(const Curve *curve)
{
    return curve->values ? &curve->work->method : NULL;
}
