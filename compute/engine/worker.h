/* The one thread that owns the engine and the instrument. Another thread hands it jobs and takes
 * them back when they are done; it never waits for them. */
#pragma once

#include "compute/instrument/instrument.h"

typedef enum {
    PRIORITY_FRONT, /* what the user is looking at */
    PRIORITY_NEXT,  /* drawn with it, such as the model at a data set's points */
    PRIORITY_BACK,  /* gives way to the others, and starts again when they are done */
    PRIORITY_TASK,  /* long and never restarted, such as a fit: it lets others by in job_yield */
} Priority;

/* A few seconds after its last job, the worker frees each buffer that is larger than this. */
enum { WORKER_KEEP_BYTES = 1 << 20 };

typedef struct Worker Worker;
typedef struct Job Job;

typedef struct {
    /* On the worker's thread: evaluates with job->method, and fills job->error if it fails. It
     * touches nothing but the job, and may be run again after it has been cancelled. */
    bool (*run)(Job *job, Instrument *instrument);
    /* Frees what the job points to, but not the job. On either thread. May be NULL. */
    void (*release)(Job *job);
    /* For the owner, which calls it with its own context on each job that it takes back. */
    void (*finish)(Job *job, void *context);
} JobType;

/* The first member of a larger struct that holds the job's inputs and outputs. */
struct Job {
    const JobType *type;
    /* Any address, which is only compared. A newer job replaces one that waits in its lane, and
     * cancels a long one that is running; a short one is left to finish. */
    void *lane;
    Priority priority;
    Sample sample;
    Method method; /* the worker sets its watch */

    bool done;    /* whether `run` succeeded */
    bool interim; /* it came through job_post, and more will follow */
    Report report;
    Error error;
    double seconds; /* in `run` */
    bool built;     /* so `seconds` includes a compiler's time */

    Worker *worker; /* these are the worker's */
    Job *next;
};

/* `size` is that of the larger struct, which starts zeroed. NULL if memory ran out. */
Job *job_create(const JobType *type, size_t size, const Sample *sample, const Method *method);
void job_free(Job *job);

/* From `run`: sends the owner a new job that holds a result so far, in the same lane. It replaces
 * an earlier one that has not been taken yet. */
void job_post(Job *job, Job *interim);

/* From `run`: whether a newer job waits in its lane, so that further work would be wasted. */
bool job_outdated(Job *job);

/* From a task's `run`, between evaluations: runs the FRONT and NEXT jobs that are waiting. False,
 * with job->error filled in, if the task has been cancelled. */
bool job_yield(Job *job);

/* `threads` is for engine_create. */
Worker *worker_start(unsigned threads, Error *error);

/* Cancels everything and frees the worker. If a compiler or a driver holds the thread for more
 * than a moment, it is left behind and this returns false: then free nothing that a job may read
 * (the catalogue), and end the process with _exit. */
bool worker_stop(Worker *worker);

/* Takes the job over. Jobs of one priority run in the order given. */
void worker_submit(Worker *worker, Job *job);

/* Nothing more will come back from that lane, so what it stands for may be freed. */
void worker_forget(Worker *worker, const void *lane);

/* Every waiting or running job comes back, with ERROR_CANCELLED unless it finishes first. */
void worker_cancel(Worker *worker);

/* Readable while there is something to take. */
int worker_descriptor(const Worker *worker);

/* The oldest job that is over, which the caller frees; or NULL. A job that a newer one replaced or
 * cancelled does not come back. */
Job *worker_take(Worker *worker);

/* Whether a job of that lane is waiting, running or yet to be taken. */
bool worker_holds(Worker *worker, const void *lane);

typedef struct {
    bool busy;         /* a job is waiting, running or yet to be taken */
    bool running;      /* a job that has not been cancelled is running */
    Priority priority; /* of the running job */
    double seconds;    /* for which it has run */
    double done;       /* the last fraction reported; negative before any, as while compiling */
    size_t builds;     /* see EngineCounts */
} WorkerStatus;

WorkerStatus worker_status(Worker *worker);
