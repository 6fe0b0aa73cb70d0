#include "tui/views/errand.h"

#include <stdlib.h>
#include <string.h>

#include "compute/base/clock.h"
#include "tui/views/chart.h"

static bool run_errand(Job *job, Instrument *instrument)
{
    ErrandJob *work = (ErrandJob *)job;
    job->report = (Report){0};
    return work->run(work, instrument);
}

static void finish_errand(Job *job, void *context)
{
    const Explorer *explorer = context;
    const ErrandJob *work = (const ErrandJob *)job;
    Errand *errand = work->errand;
    void *copy = job->done ? malloc(work->size) : NULL;
    errand->error = job->done ? (Error){0} : job->error;
    if (!copy)
        return;
    free(errand->result);
    errand->result = memcpy(copy, work, work->size);
    errand->asked = worker_holds(explorer->worker, errand) ? clock_seconds() : 0;
}

void *errand_create(Explorer *explorer, Errand *errand, ErrandRun *run, size_t size)
{
    static const JobType type = {.run = run_errand, .finish = finish_errand};
    ErrandJob *work =
        (ErrandJob *)job_create(&type, size, &explorer->setup.sample, &explorer->method);
    if (!work)
        return FAIL_MEMORY_NULL(&errand->error);
    work->job.lane = work->errand = errand;
    work->run = run;
    work->size = size;
    return work;
}

void errand_submit(Explorer *explorer, ErrandJob *work, Priority priority)
{
    if (work->errand->asked == 0)
        work->errand->asked = clock_seconds();
    work->job.priority = priority;
    worker_submit(explorer->worker, &work->job);
}

bool errand_is_stale(const Errand *errand)
{
    return errand->error.kind ||
           (errand->asked > 0 && clock_seconds() - errand->asked > STALE_SECONDS);
}

void errand_notice(const Errand *errand, Grid *grid, Rect rect)
{
    const char *text = errand->error.kind ? errand->error.text : "Computing…";
    chart_notice(grid, rect, "%.*s", (int)strcspn(text, "\n"), text);
}

void errand_free(Explorer *explorer, Errand *errand)
{
    if (errand->asked > 0)
        worker_forget(explorer->worker, errand);
    free(errand->result);
    *errand = (Errand){0};
}

void errand_destroy(Explorer *explorer, void *state)
{
    errand_free(explorer, state);
}
