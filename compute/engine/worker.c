#include "compute/engine/worker.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "compute/base/clock.h"

/* A job younger than this is left to finish, so that a held key still animates. */
static const double SHORT_SECONDS = 0.1;
static const double STOP_SECONDS = 0.2;
/* After this long without a job, what large jobs have left behind is freed. */
static const double REST_SECONDS = 5;

/* A job on the worker's stack. */
typedef struct Running {
    Job *job;
    double start, done;
    bool cancelled, forgotten;
    struct Running *outer; /* the task that has yielded to it */
} Running;

struct Worker {
    pthread_t thread;
    Engine *engine;
    Instrument *instrument;
    int signal; /* an eventfd */

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t work;
    Job *waiting, *over;
    Running *running;
    size_t builds;
    bool stopping;
};

Job *job_create(const JobType *type, size_t size, const Sample *sample, const Method *method)
{
    Job *job = calloc(1, size);
    if (!job)
        return NULL;
    job->type = type;
    job->sample = *sample;
    job->method = *method;
    return job;
}

void job_free(Job *job)
{
    if (job && job->type->release)
        job->type->release(job);
    free(job);
}

/* ---- Lists, under the lock ---- */

static void append(Job **list, Job *job)
{
    while (*list)
        list = &(*list)->next;
    job->next = NULL;
    *list = job;
}

static Job *detach(Job **link)
{
    Job *job = *link;
    if (job)
        *link = job->next;
    return job;
}

static bool has_lane(const Job *list, const void *lane)
{
    while (list && list->lane != lane)
        list = list->next;
    return list;
}

static void drop_lane(Job **list, const void *lane, bool interim_only)
{
    while (*list)
        if ((*list)->lane == lane && (!interim_only || (*list)->interim))
            job_free(detach(list));
        else
            list = &(*list)->next;
}

/* A task comes before background work, which would otherwise hold it up for no one. */
static int rank(Priority priority)
{
    static const int ranks[] = {
        [PRIORITY_FRONT] = 0, [PRIORITY_NEXT] = 1, [PRIORITY_TASK] = 2, [PRIORITY_BACK] = 3};
    return ranks[priority];
}

/* The link to the most urgent waiting job that ranks before `limit`, or NULL. */
static Job **most_urgent(Worker *worker, int limit)
{
    Job **best = NULL;
    for (Job **link = &worker->waiting; *link; link = &(*link)->next)
        if (rank((*link)->priority) < limit) {
            limit = rank((*link)->priority);
            best = link;
        }
    return best;
}

static Running *running_of(const Job *job)
{
    Running *running = job->worker->running;
    while (running->job != job)
        running = running->outer;
    return running;
}

static void hand_back(Worker *worker, Job *job)
{
    append(&worker->over, job);
    eventfd_write(worker->signal, 1);
}

/* ---- The worker's thread ---- */

static bool wanted(Worker *worker, const Running *running)
{
    const Job *job = running->job;
    if (running->cancelled || running->forgotten)
        return false;
    const bool young =
        job->priority != PRIORITY_BACK && clock_seconds() - running->start < SHORT_SECONDS;
    if (has_lane(worker->waiting, job->lane))
        return young;
    return young || job->priority == PRIORITY_TASK || !most_urgent(worker, rank(job->priority));
}

static bool watch(void *context, double done)
{
    Running *running = context;
    Worker *worker = running->job->worker;
    const size_t builds = engine_counts(worker->engine).builds;
    pthread_mutex_lock(&worker->lock);
    worker->builds = builds;
    running->done = done;
    const bool go_on = wanted(worker, running);
    pthread_mutex_unlock(&worker->lock);
    return go_on;
}

static void conclude(Worker *worker, const Running *running)
{
    Job *job = running->job;
    const bool stopped = !job->done && job->error.kind == ERROR_CANCELLED;
    if (running->forgotten || (stopped && has_lane(worker->waiting, job->lane)))
        job_free(job);
    else if (stopped && !running->cancelled && job->priority != PRIORITY_TASK)
        append(&worker->waiting, job); /* it gave way */
    else
        hand_back(worker, job);
    eventfd_write(worker->signal, 1); /* the status has changed in any case */
}

/* Called with the lock held, which it lets go of meanwhile. */
static void execute(Worker *worker, Job *job)
{
    Running running = {.job = job, .start = clock_seconds(), .done = -1, .outer = worker->running};
    worker->running = &running;
    pthread_mutex_unlock(&worker->lock);

    const size_t before = engine_counts(worker->engine).builds;
    job->method.watch = watch;
    job->method.watch_context = &running;
    job->report = (Report){0};
    job->error.kind = ERROR_NONE;
    job->done = job->type->run(job, worker->instrument);
    job->method.watch = NULL;
    job->method.watch_context = NULL;
    job->seconds = clock_seconds() - running.start;
    const size_t builds = engine_counts(worker->engine).builds;
    job->built = builds != before;

    pthread_mutex_lock(&worker->lock);
    worker->builds = builds;
    worker->running = running.outer;
    conclude(worker, &running);
}

/* Called with the lock held. Returns when there may be a job, or it is time to stop. */
static void rest(Worker *worker)
{
    const struct timespec deadline = clock_deadline(REST_SECONDS);
    if (pthread_cond_timedwait(&worker->work, &worker->lock, &deadline) == ETIMEDOUT &&
        !worker->waiting) {
        pthread_mutex_unlock(&worker->lock);
        instrument_shrink(worker->instrument, WORKER_KEEP_BYTES);
        malloc_trim(0); /* or glibc would hold on to the pages */
        pthread_mutex_lock(&worker->lock);
        while (!worker->waiting && !worker->stopping)
            pthread_cond_wait(&worker->work, &worker->lock);
    }
}

static void *serve(void *context)
{
    Worker *worker = context;
    pthread_mutex_lock(&worker->lock);
    while (!worker->stopping) {
        Job **next = most_urgent(worker, rank(PRIORITY_BACK) + 1);
        if (next)
            execute(worker, detach(next));
        else
            rest(worker);
    }
    pthread_mutex_unlock(&worker->lock);
    instrument_free(worker->instrument);
    engine_free(worker->engine);
    return NULL;
}

void job_post(Job *job, Job *interim)
{
    if (!interim)
        return;
    Worker *worker = job->worker;
    interim->lane = job->lane;
    interim->priority = job->priority;
    interim->method.watch = NULL;
    interim->method.watch_context = NULL;
    interim->done = interim->interim = true;
    pthread_mutex_lock(&worker->lock);
    if (running_of(job)->forgotten) {
        job_free(interim);
    } else {
        drop_lane(&worker->over, job->lane, true);
        hand_back(worker, interim);
    }
    pthread_mutex_unlock(&worker->lock);
}

bool job_outdated(Job *job)
{
    Worker *worker = job->worker;
    pthread_mutex_lock(&worker->lock);
    const bool outdated = has_lane(worker->waiting, job->lane);
    pthread_mutex_unlock(&worker->lock);
    return outdated;
}

bool job_yield(Job *job)
{
    Worker *worker = job->worker;
    pthread_mutex_lock(&worker->lock);
    const Running *running = running_of(job);
    for (Job **next; wanted(worker, running) && (next = most_urgent(worker, rank(PRIORITY_TASK)));)
        execute(worker, detach(next));
    const bool go_on = wanted(worker, running);
    pthread_mutex_unlock(&worker->lock);
    return go_on || FAIL(&job->error, ERROR_CANCELLED, "cancelled");
}

/* ---- The owner's thread ---- */

static void free_worker(Worker *worker)
{
    while (worker->waiting)
        job_free(detach(&worker->waiting));
    while (worker->over)
        job_free(detach(&worker->over));
    if (worker->signal >= 0)
        close(worker->signal);
    pthread_cond_destroy(&worker->work);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

Worker *worker_start(unsigned threads, Error *error)
{
    Worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return FAIL_MEMORY_NULL(error);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->work, NULL);
    worker->signal = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    worker->engine = worker->signal >= 0 ? engine_create(threads) : NULL;
    worker->instrument = worker->engine ? instrument_create(worker->engine) : NULL;
    const int cause =
        worker->instrument ? pthread_create(&worker->thread, NULL, serve, worker) : errno;
    if (worker->instrument && cause == 0)
        return worker;
    error_set(error, ERROR_COMPUTE, "cannot start the computing thread: %s", strerror(cause));
    if (worker->instrument)
        instrument_free(worker->instrument);
    if (worker->engine)
        engine_free(worker->engine);
    free_worker(worker);
    return NULL;
}

bool worker_stop(Worker *worker)
{
    worker_cancel(worker);
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->work);
    pthread_mutex_unlock(&worker->lock);

    const struct timespec deadline = clock_deadline(STOP_SECONDS);
    if (pthread_timedjoin_np(worker->thread, NULL, &deadline) != 0) {
        pthread_detach(worker->thread);
        return false;
    }
    free_worker(worker);
    return true;
}

void worker_submit(Worker *worker, Job *job)
{
    if (!job)
        return;
    job->worker = worker;
    pthread_mutex_lock(&worker->lock);
    drop_lane(&worker->waiting, job->lane, false);
    append(&worker->waiting, job);
    pthread_cond_signal(&worker->work);
    pthread_mutex_unlock(&worker->lock);
}

void worker_forget(Worker *worker, const void *lane)
{
    pthread_mutex_lock(&worker->lock);
    drop_lane(&worker->waiting, lane, false);
    drop_lane(&worker->over, lane, false);
    for (Running *running = worker->running; running; running = running->outer)
        running->forgotten |= running->job->lane == lane;
    pthread_mutex_unlock(&worker->lock);
}

void worker_cancel(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    for (Running *running = worker->running; running; running = running->outer) {
        running->cancelled = true;
        /* The newer job comes back first, and this one must not follow it. */
        running->forgotten |= has_lane(worker->waiting, running->job->lane);
    }
    for (Job *job; (job = detach(&worker->waiting));) {
        job->done = FAIL(&job->error, ERROR_CANCELLED, "cancelled");
        hand_back(worker, job);
    }
    pthread_mutex_unlock(&worker->lock);
}

int worker_descriptor(const Worker *worker)
{
    return worker->signal;
}

Job *worker_take(Worker *worker)
{
    eventfd_t count;
    pthread_mutex_lock(&worker->lock);
    Job *job = detach(&worker->over);
    if (!worker->over)
        eventfd_read(worker->signal, &count);
    pthread_mutex_unlock(&worker->lock);
    return job;
}

bool worker_holds(Worker *worker, const void *lane)
{
    pthread_mutex_lock(&worker->lock);
    bool held = has_lane(worker->waiting, lane) || has_lane(worker->over, lane);
    for (const Running *running = worker->running; running; running = running->outer)
        held |= running->job->lane == lane && !running->forgotten;
    pthread_mutex_unlock(&worker->lock);
    return held;
}

WorkerStatus worker_status(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    const Running *running = worker->running;
    WorkerStatus status = {.busy = running || worker->waiting || worker->over,
                           .builds = worker->builds};
    if (running) {
        status.running = !running->cancelled && !running->forgotten;
        status.priority = running->job->priority;
        status.seconds = clock_seconds() - running->start;
        status.done = running->done;
    }
    pthread_mutex_unlock(&worker->lock);
    return status;
}
