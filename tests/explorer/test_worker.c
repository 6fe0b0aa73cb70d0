#include <poll.h>
#include <stdatomic.h>
#include <unistd.h>

#include "compute/engine/worker.h"
#include "compute/model/catalogue.h"
#include "tests/support/check.h"

/* A job that runs until it is let go, so that the tests decide the order of events. */
typedef struct {
    atomic_int starts;
    atomic_bool open, deaf;
} Gate;

typedef struct {
    Job job;
    Gate *gate; /* NULL finishes at once */
    int number;
} Probe;

static const JobType probe_type;
static const Sample no_sample;

static Probe *probe(int number, Gate *gate)
{
    Probe *self = (Probe *)job_create(&probe_type, sizeof *self, &no_sample, &(Method){0});
    assert_non_null(self);
    self->number = number;
    self->gate = gate;
    return self;
}

static bool run(Job *job, Instrument *instrument)
{
    (void)instrument;
    Gate *gate = ((Probe *)job)->gate;
    if (!gate)
        return true;
    if (job->priority == PRIORITY_TASK)
        for (int number = -2; number < 0; number++)
            job_post(job, &probe(number, NULL)->job);
    for (gate->starts++; !gate->open; usleep(500)) {
        if (job->priority == PRIORITY_TASK && !job_yield(job))
            return false;
        if (!gate->deaf && !job->method.watch(job->method.watch_context, 0.25))
            return FAIL(&job->error, ERROR_CANCELLED, "cancelled");
    }
    return true;
}

static const JobType probe_type = {.run = run};
static char lanes[3];

static void submit(Worker *worker, int lane, Priority priority, int number, Gate *gate)
{
    Probe *self = probe(number, gate);
    self->job.lane = &lanes[lane];
    self->job.priority = priority;
    worker_submit(worker, &self->job);
}

static void await_start(const Gate *gate, int starts)
{
    while (gate->starts < starts)
        usleep(500);
}

static void expect(Worker *worker, int number, ErrorKind kind)
{
    Job *job;
    while (!(job = worker_take(worker)))
        assert_int_equal(
            poll(&(struct pollfd){.fd = worker_descriptor(worker), .events = POLLIN}, 1, 60000), 1);
    assert_int_equal(((Probe *)job)->number, number);
    assert_int_equal(job->error.kind, kind);
    assert_int_equal(job->done, kind == ERROR_NONE);
    job_free(job);
}

static int start(void **state)
{
    Error error;
    *state = worker_start(1, &error);
    return *state == NULL;
}

static int stop(void **state)
{
    const bool idle = !worker_status(*state).busy;
    worker_stop(*state);
    return !idle;
}

static void the_newest_request_wins_and_the_urgent_go_first(void **state)
{
    Gate gate = {.deaf = true};
    submit(*state, 0, PRIORITY_FRONT, 1, &gate);
    await_start(&gate, 1);
    submit(*state, 1, PRIORITY_BACK, 2, NULL);
    submit(*state, 2, PRIORITY_NEXT, 3, NULL);
    submit(*state, 0, PRIORITY_FRONT, 4, NULL);
    submit(*state, 0, PRIORITY_FRONT, 5, NULL);
    gate.open = true;
    const int order[] = {1, 5, 3, 2};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        expect(*state, order[i], ERROR_NONE);
}

static void a_newer_job_cancels_a_long_one(void **state)
{
    Gate gate = {0};
    submit(*state, 0, PRIORITY_FRONT, 1, &gate);
    await_start(&gate, 1);
    submit(*state, 0, PRIORITY_FRONT, 2, NULL);
    expect(*state, 2, ERROR_NONE);
}

static void background_work_gives_way_and_starts_again(void **state)
{
    Gate gate = {0};
    submit(*state, 0, PRIORITY_BACK, 1, &gate);
    await_start(&gate, 1);
    submit(*state, 1, PRIORITY_FRONT, 2, NULL);
    expect(*state, 2, ERROR_NONE);
    await_start(&gate, 2);
    gate.open = true;
    expect(*state, 1, ERROR_NONE);
}

static void a_task_posts_results_and_lets_others_by(void **state)
{
    Gate gate = {0};
    submit(*state, 0, PRIORITY_TASK, 1, &gate);
    await_start(&gate, 1);
    expect(*state, -1, ERROR_NONE);
    submit(*state, 1, PRIORITY_FRONT, 2, NULL);
    expect(*state, 2, ERROR_NONE);
    gate.open = true;
    expect(*state, 1, ERROR_NONE);
    assert_int_equal(gate.starts, 1);
}

static void cancelled_jobs_come_back_and_forgotten_ones_do_not(void **state)
{
    Gate gate = {0};
    submit(*state, 0, PRIORITY_FRONT, 1, &gate);
    await_start(&gate, 1);
    submit(*state, 1, PRIORITY_BACK, 2, NULL);
    submit(*state, 2, PRIORITY_BACK, 3, NULL);
    worker_forget(*state, &lanes[2]);
    assert_true(worker_holds(*state, &lanes[1]));
    assert_false(worker_holds(*state, &lanes[2]));
    worker_cancel(*state);
    expect(*state, 2, ERROR_CANCELLED);
    expect(*state, 1, ERROR_CANCELLED);
}

enum { MANY_POINTS = 1000000 };

static bool evaluate_many(Job *job, Instrument *instrument)
{
    static double q[MANY_POINTS], values[MANY_POINTS];
    return engine_evaluate(instrument_engine(instrument), &job->sample, &job->method,
                           (Points){MANY_POINTS, q, NULL}, values, NULL, &job->error);
}

static void a_pause_gives_back_a_large_jobs_memory(void **state)
{
    static const JobType type = {.run = evaluate_many};
    Error error;
    Catalogue *catalogue = catalogue_create();
    Sample sample;
    sample_init(&sample, catalogue_compose(catalogue, "sphere", &error));
    const size_t resting = heap_in_use() + MANY_POINTS * sizeof(float);
    worker_submit(*state, job_create(&type, sizeof(Probe), &sample,
                                     &(Method){.device.backend = BACKEND_CPU}));
    expect(*state, 0, ERROR_NONE);
    assert_true(heap_in_use() > resting);
    for (int waits = 0; heap_in_use() > resting; waits++) {
        assert_true(waits < 1200);
        usleep(50000);
    }
    submit(*state, 0, PRIORITY_FRONT, 1, NULL);
    expect(*state, 1, ERROR_NONE);
    catalogue_free(catalogue);
}

int main(void)
{
#define WITH_WORKER(test) cmocka_unit_test_setup_teardown(test, start, stop)
    const struct CMUnitTest tests[] = {
        WITH_WORKER(the_newest_request_wins_and_the_urgent_go_first),
        WITH_WORKER(a_newer_job_cancels_a_long_one),
        WITH_WORKER(background_work_gives_way_and_starts_again),
        WITH_WORKER(a_task_posts_results_and_lets_others_by),
        WITH_WORKER(cancelled_jobs_come_back_and_forgotten_ones_do_not),
        WITH_WORKER(a_pause_gives_back_a_large_jobs_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
