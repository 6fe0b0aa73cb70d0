/* One model at one set of points on one device, as launches of bounded time. */
#pragma once

#include "compute/engine/cells.h"
#include "compute/engine/station.h"
#include "kernels/job.h"

typedef enum { JOB_CURVE, JOB_DETECTOR, JOB_MAGNETIC, JOB_PROFILE, JOB_KINDS } JobKind;

enum { LAUNCH_TASKS_MAX = 16384 };

/* What jobs reuse. Start from all zeros. */
typedef struct {
    Mesh mesh;
    Batch batch;
    Rules rules;
    Doubles views, results;
    int tasks[LAUNCH_TASKS_MAX * TASK_SIZE];
    size_t launches;
    double evaluations;
} Workshop;

typedef struct {
    Workshop *shop;
    Station *station;
    Program *program;
    Dtype dtype;
    const Method *method;
    JobKind kind;
    double *rate; /* evaluations per second, as last measured for this program and kind; or 0 */
    PointSet *points;
    size_t count; /* of those points, from the first */
    Reach reach;
    double mean_volume; /* that an intensity's rows are weighted against; else NaN */
    size_t constant_count, channel_count, view_count;
    double constants[CONSTANT_MOMENTS + 3 * MODEL_PARAMETERS_MAX];
    double *second, *first; /* the sums, one per point; `first` may be NULL */
    Notes *notes;

    /* Set by job_run. */
    const char *kernel;
    SetKind set;
    size_t group_size;
    double done_before, batch_share; /* of the whole job */
} Job;

/* Adds the sums over shop->mesh into `second` and `first`. */
bool job_run(Job *job, Error *error);

/* For the two ways of running a batch. */

/* The orders of a model's inner integrals at one q, as rule nodes; 0 where there is none. */
typedef struct {
    double u, v;
} InnerOrders;

/* The most evaluations that one point may take for one row. */
#define POINT_WORK_MAX 7e7

static inline bool job_is_fine(const Job *job)
{
    return job->dtype >= DTYPE_DOUBLE;
}

static inline double job_effort(const Job *job)
{
    return job->method->effort > 0 ? job->method->effort : 1;
}

/* Works out the derived values that depend on q, at the central values. */
void job_set_q(const Job *job, double q);
InnerOrders job_inner_orders(const Job *job, double q);

/* The evaluations that an average cell of the batch takes at one probe. */
double job_cell_cost(const Job *job, int u_nodes, int v_nodes);

/* How many evaluations one launch should hold. */
double job_budget(const Job *job);

/* The number of work items that should share each of `items`, which have about `steps` steps. */
int job_team(const Job *job, size_t items, double steps);

/* Uploads the batch and `task_count` tasks, launches, and waits. `result_count` results are then
 * in shop->results. `done` is the fraction of the batch that this launch completes. */
bool job_launch(Job *job, const int ints[LAUNCH_INTS], size_t task_count, size_t result_count,
                double cost, double done, Error *error);

void job_note_unconverged(const Job *job, double q);

bool powder_run(Job *job, Error *error);
bool points_run(Job *job, Error *error);
