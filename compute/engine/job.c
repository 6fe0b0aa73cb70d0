#include "compute/engine/job.h"

#include <math.h>
#include <string.h>

#include "compute/base/clock.h"

/* Short enough to cancel within a frame and to keep a display's watchdog quiet. */
static const double LAUNCH_SECONDS = 0.02;

static const Physics *physics_of(const Job *job)
{
    return job->shop->mesh.values->model->physics;
}

void job_set_q(const Job *job, double q)
{
    Values *values = job->shop->mesh.values;
    uint64_t derived = 0;
    for (Known known = KNOWN_PHASE; known < KNOWN_COUNT; known++) {
        const Inputs inputs = values_known_inputs(values, known);
        derived |= inputs.q ? inputs.derived : 0;
    }
    values->q = q;
    values->fine = job_is_fine(job);
    values_derive(values, derived);
}

InnerOrders job_inner_orders(const Job *job, double q)
{
    const Physics *physics = physics_of(job);
    const FunctionSet set = physics->sets[job->set];
    const Values *values = job->shop->mesh.values;
    unsigned loops = 0;
    for (size_t f = 0; f < set.count; f++)
        loops |= physics->functions[set.first + f].loops;
    InnerOrders orders = {0};
    if (loops & LOOP_U)
        orders.u = job_effort(job) * (rule_degree(q * job->reach.u_span / 2, job_is_fine(job)) / 4 +
                                      fmax(values_known(values, KNOWN_U_POINTS, 0), 0) / 2);
    if (loops & LOOP_V)
        orders.v = job_effort(job) * (rule_degree(q * job->reach.v_span / 2, job_is_fine(job)) / 4 +
                                      fmax(values_known(values, KNOWN_V_POINTS, 0), 0) / 2);
    return orders;
}

double job_cell_cost(const Job *job, int u_nodes, int v_nodes)
{
    const Physics *physics = physics_of(job);
    const FunctionSet set = physics->sets[job->set];
    const Batch *batch = &job->shop->batch;
    if (job->set == SET_POWDER)
        return (double)batch->factor_rows[0] / (double)batch->cell_count;
    double cost = 0;
    for (size_t f = 0; f < set.count; f++) {
        const unsigned loops = physics->functions[set.first + f].loops;
        cost += (double)batch->factor_rows[f] * (loops & LOOP_K ? fmax(job->reach.k_count, 1) : 1) *
                (loops & LOOP_U ? 2 * u_nodes : 1) * (loops & LOOP_V ? 2 * v_nodes : 1);
    }
    return cost / (double)batch->cell_count;
}

double job_budget(const Job *job)
{
    const DeviceInfo *info = job->station->info;
    const double guess = (double)info->units * (info->is_gpu ? 1e8 : 5e7);
    return LAUNCH_SECONDS * (*job->rate > 0 ? *job->rate : guess);
}

int job_team(const Job *job, size_t items, double steps)
{
    const size_t to_fill = job->station->info->units * 16 * job->group_size;
    size_t team = 1;
    while (team < job->group_size && (double)team < steps &&
           (items * team < to_fill || (double)team * 64 < steps))
        team *= 2;
    return (int)team;
}

void job_note_unconverged(const Job *job, double q)
{
    notes_add(job->notes, "%s: not converged from q = %.3g: its integrals reached the work limit",
              job->shop->mesh.values->model->name, q);
}

static size_t in_reals(size_t ints, size_t real_bytes)
{
    return (ints * sizeof(int) + real_bytes - 1) / real_bytes;
}

/* Writes the job buffer as kernels/job.h lays it out, and queues its upload. */
static bool upload(const Job *job, size_t task_count, size_t status_count, Error *error)
{
    const Workshop *shop = job->shop;
    const Batch *batch = &shop->batch;
    const Physics *physics = physics_of(job);
    const size_t bytes = real_size(job->dtype), ints_per_real = bytes / sizeof(int);
    const size_t cell_ints = batch->cell_count * 2 * physics->sets[job->set].count;
    const size_t constants = in_reals(JOB_INTS, bytes), views = constants + job->constant_count;
    const size_t rows = views + job->view_count * VIEW_SIZE;
    const size_t end = rows + batch->row_count * (1 + physics->value_count);
    const size_t cells = end * ints_per_real, tasks = cells + cell_ints;
    const size_t size = (tasks + task_count * TASK_SIZE) * sizeof(int);
    Buffer *buffer = &job->station->job;
    if (!buffer_reserve(job->station->device, buffer, size, error))
        return false;
    const int head[JOB_INTS] = {
        [JOB_CONSTANTS] = (int)constants,
        [JOB_CHANNEL_COUNT] = (int)job->channel_count,
        [JOB_VIEWS] = (int)views,
        [JOB_VIEW_COUNT] = (int)job->view_count,
        [JOB_ROWS] = (int)rows,
        [JOB_CELLS] = (int)cells,
        [JOB_TASKS] = (int)tasks,
        [JOB_Y] = job->points->detector ? (int)job->points->stride : 0,
        [JOB_RESULTS] = (int)status_count,
    };
    int *ints = buffer->host;
    memcpy(ints, head, sizeof head);
    reals_store(job->dtype, buffer->host, constants, job->constants, job->constant_count);
    if (job->view_count)
        reals_store(job->dtype, buffer->host, views, shop->views.at, rows - views);
    reals_store(job->dtype, buffer->host, rows, batch->rows.at, end - rows);
    memcpy(ints + cells, batch->cells, cell_ints * sizeof(int));
    memcpy(ints + tasks, shop->tasks, task_count * TASK_SIZE * sizeof(int));
    return buffer_upload(job->station->device, buffer, size, error);
}

static bool check_statuses(const Job *job, size_t count, Error *error)
{
    const Physics *physics = physics_of(job);
    for (size_t i = 0; i < count; i++) {
        double status;
        reals_load(job->dtype, job->station->out.host, i, &status, 1);
        if (status != 0)
            return FAIL(error, ERROR_COMPUTE, "%s: %s", job->shop->mesh.values->model->name,
                        status >= 1 && status <= (double)physics->failure_count
                            ? physics->failures[(size_t)status - 1]
                            : "there is no solution for these values");
    }
    return true;
}

/* A small launch is mostly overhead, and says little about the rate. */
static void learn_rate(const Job *job, double cost, double seconds)
{
    const double budget = job_budget(job), rate = budget / LAUNCH_SECONDS;
    if (cost > budget / 4 || seconds > LAUNCH_SECONDS)
        *job->rate = fmin(fmax(cost / seconds, rate / 8), 8 * rate);
}

bool job_launch(Job *job, const int ints[LAUNCH_INTS], size_t task_count, size_t result_count,
                double cost, double done, Error *error)
{
    Workshop *shop = job->shop;
    Station *station = job->station;
    PointSet *points = job->points;
    const double start = clock_seconds();
    const size_t statuses = physics_of(job)->sets[SET_PREPARE].count ? shop->batch.row_count : 0;
    const size_t out_bytes = (statuses + result_count) * real_size(job->dtype);
    const size_t teams = job->group_size / (size_t)ints[LAUNCH_TEAM];
    Launch launch = {
        .kernel = job->kernel,
        .groups = ((size_t)ints[LAUNCH_COUNT] + teams - 1) / teams,
        .group_size = job->group_size,
        .buffers = {&station->job,
                    station_mirror(station, &points->mirror, points->values.at,
                                   points->stride * (points->detector ? 2 : 1), job->dtype, error),
                    station_mirror(station, &station->rules, shop->rules.table.at, shop->rules.used,
                                   job->dtype, error),
                    &station->out},
    };
    memcpy(launch.ints, ints, sizeof launch.ints);
    Launch prepare = launch;
    prepare.kernel = "Prepare";
    prepare.group_size = job->group_size < 32 ? job->group_size : 32;
    prepare.groups = (statuses + prepare.group_size - 1) / prepare.group_size;
    prepare.ints[LAUNCH_COUNT] = (int)statuses;
    shop->launches++;
    shop->evaluations += cost;
    if (!launch.buffers[1] || !launch.buffers[2] ||
        !doubles_reserve(&shop->results, result_count, error) ||
        !buffer_reserve(station->device, &station->out, out_bytes, error) ||
        !upload(job, task_count, statuses, error) ||
        (statuses && !program_launch(job->program, &prepare, error)) ||
        !program_launch(job->program, &launch, error) ||
        !buffer_download(station->device, &station->out, out_bytes, error) ||
        !device_wait(station->device, error)) {
        station_forget(station);
        return false;
    }
    learn_rate(job, cost, clock_seconds() - start);
    reals_load(job->dtype, station->out.host, statuses, shop->results.at, result_count);
    done = job->done_before + done * job->batch_share;
    return check_statuses(job, statuses, error) &&
           (done > 1 - 1e-9 || method_proceed(job->method, done, error));
}

/* The largest power of two that the device and the kernel allow. */
static bool choose_group_size(Job *job, Error *error)
{
    const size_t limit = program_group_limit(job->program, job->kernel);
    job->group_size = GROUP_SIZE_MAX;
    while (job->group_size > limit || job->group_size > job->station->info->group_limit)
        job->group_size /= 2;
    return job->group_size > 0 || FAIL(error, ERROR_DEVICE, "%s cannot run the kernel %s",
                                       job->station->info->name, job->kernel);
}

bool job_run(Job *job, Error *error)
{
    static const char *const kernels[JOB_KINDS] = {"Iq", "Iqxy", "Imagnetic", "Profile"};
    Workshop *shop = job->shop;
    const Model *model = shop->mesh.values->model;
    const SetKind own = job->kind == JOB_PROFILE ? SET_PROFILE
                        : job->kind == JOB_CURVE ? SET_POWDER
                                                 : SET_PATTERN;
    job->set = model->physics->sets[own].count ? own : SET_MAIN;
    job->kernel = kernels[job->kind];
    if (!choose_group_size(job, error))
        return false;
    if (job->reach.k_count > POINT_WORK_MAX / 64)
        return FAIL(error, ERROR_USAGE, "%s: its sum has %.3g terms and the limit is %.2g",
                    model->name, job->reach.k_count, POINT_WORK_MAX / 64);

    /* A GPU wants many short cells; but cutting one factor's list repeats the others. */
    const bool factored = model->physics->sets[job->set].count > 1;
    const size_t most_rows = job->group_size == 1 ? (factored ? 2048 : 256) : (factored ? 256 : 12);
    Cells cells = cells_plan(&shop->mesh, job->set, job->mean_volume, most_rows);
    const size_t most_cells = (1 << 28) / (CHANNELS_MAX * (job->view_count + 1));
    while (cells.next < cells.count) {
        job->done_before = (double)cells.next / (double)cells.count;
        if (!cells_next(&cells, most_cells, &shop->batch, error))
            return false;
        job->batch_share = (double)cells.next / (double)cells.count - job->done_before;
        if (shop->mesh.varying)
            values_load(shop->mesh.values, shop->mesh.settings);
        const bool done =
            !shop->batch.cell_count ? method_proceed(job->method, job->done_before, error)
            : job->kind == JOB_CURVE && model->kind >= KIND_AXIAL ? powder_run(job, error)
                                                                  : points_run(job, error);
        if (!done)
            return false;
    }
    return true;
}
