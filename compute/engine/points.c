/* Runs a batch where each point is one probe: isotropic curves, detectors and profiles. */
#include <math.h>

#include "compute/engine/job.h"

/* Longer sums of floats would start to lose digits. */
enum { SUM_STEPS_MAX = 8192 };

/* One order serves the whole launch, so it is that of the largest q. */
static bool choose_rules(Job *job, int ints[LAUNCH_INTS], double *cell_cost, Error *error)
{
    const double q = job->kind == JOB_PROFILE ? 0 : job->points->q_max;
    job_set_q(job, q);
    const InnerOrders orders = job_inner_orders(job, q);
    const double work = fmax(2 * orders.u, 1) * fmax(2 * orders.v, 1);
    const double shrink = work > POINT_WORK_MAX ? sqrt(POINT_WORK_MAX / work) : 1;
    const int u = rule_round(orders.u * shrink), v = rule_round(orders.v * shrink);
    if (u < orders.u || v < orders.v)
        job_note_unconverged(job, q * fmin(u / orders.u, v / orders.v));
    *cell_cost = job_cell_cost(job, u, v);
    ints[LAUNCH_U_RULE] = rules_find(&job->shop->rules, u, error);
    ints[LAUNCH_V_RULE] = rules_find(&job->shop->rules, v, error);
    return ints[LAUNCH_U_RULE] && ints[LAUNCH_V_RULE];
}

static void add_results(const Job *job, size_t first, size_t padded)
{
    const double *results = job->shop->results.at;
    const size_t count = first + padded < job->count ? padded : job->count - first;
    for (size_t i = 0; i < count; i++)
        job->second[first + i] += results[i];
    for (size_t i = 0; job->first && i < count; i++)
        job->first[first + i] += results[padded + i];
}

static size_t within(double wanted, size_t most)
{
    return wanted >= (double)most ? most : wanted >= 1 ? (size_t)wanted : 1;
}

bool points_run(Job *job, Error *error)
{
    const DeviceInfo *info = job->station->info;
    int ints[LAUNCH_INTS] = {0};
    double step_cost;
    if (!choose_rules(job, ints, &step_cost, error))
        return false;
    step_cost *= (double)info->lanes;
    const size_t items = (job->count + info->lanes - 1) / info->lanes;
    const size_t steps = job->shop->batch.cell_count * (job->view_count ? job->view_count : 1) *
                         (job->channel_count ? job->channel_count : 1);
    /* Launches take whole points while enough of those fit to fill the device. */
    const double to_fill = (double)info->units * (job->group_size == 1 ? 4 : 16);
    for (size_t item = 0, item_count; item < items; item += item_count) {
        const double fit = job_budget(job) / step_cost / (double)steps;
        const double least = to_fill * fmax(1, (double)job->group_size / (double)steps);
        item_count = within(fmax(fit, least), items - item);
        for (size_t step = 0, step_count; step < steps; step += step_count) {
            const double room = job_budget(job) / step_cost / (double)item_count;
            step_count = within(fmin(fmax(1.001 * room, (double)job->group_size),
                                     SUM_STEPS_MAX * (double)job->group_size),
                                steps - step);
            ints[LAUNCH_FIRST] = (int)item;
            ints[LAUNCH_COUNT] = (int)item_count;
            ints[LAUNCH_TEAM] = job_team(job, item_count, (double)step_count);
            ints[LAUNCH_FIRST_STEP] = (int)step;
            ints[LAUNCH_STEP_COUNT] = (int)step_count;
            const size_t padded = item_count * info->lanes;
            const double done =
                (double)(item * steps + item_count * (step + step_count)) / (double)(items * steps);
            if (!job_launch(job, ints, 0, job->kind == JOB_CURVE ? 2 * padded : padded,
                            step_cost * (double)(item_count * step_count), done, error))
                return false;
            add_results(job, item * info->lanes, padded);
        }
    }
    return true;
}
