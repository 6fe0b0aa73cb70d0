#include "compute/engine/part.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "compute/engine/beam.h"
#include "compute/engine/source.h"

/* Doubles that old results may hold on to. */
enum { REMEMBERED_ROOM = 1 << 19 };
/* Each save of a user's file is a new model, so only those last used are kept. */
enum { USER_MODELS_KEPT = 4 * COMPONENTS_MAX };

/* A float holds a phase q x size to 1e-3 up to about here, and is visibly wrong well past it. */
static const double SINGLE_PHASE_SAFE = 4e3, SINGLE_PHASE_LOST = 2e4;

typedef struct Build {
    const Station *station;
    Dtype dtype;
    Program *program;
    double rates[JOB_KINDS];
    struct Build *next;
} Build;

/* A model is known by its text, so an engine can outlive a catalogue. */
struct Compiled {
    uint64_t hash;
    Model *model;
    Values *values;
    Build *builds;
    Compiled *next;
};

static void compiled_free(Compiled *compiled)
{
    for (Build *next, *build = compiled->builds; build; build = next) {
        next = build->next;
        program_free(build->program);
        free(build);
    }
    values_free(compiled->values);
    model_free(compiled->model);
    free(compiled);
}

void parts_free(Engine *engine)
{
    for (Compiled *next, *compiled = engine->models; compiled; compiled = next) {
        next = compiled->next;
        compiled_free(compiled);
    }
}

static void drop_old_user_models(Engine *engine)
{
    size_t seen = 0;
    for (Compiled **link = &engine->models; *link;) {
        Compiled *compiled = *link;
        if (compiled->model->path && ++seen >= USER_MODELS_KEPT) {
            *link = compiled->next;
            compiled_free(compiled);
        } else {
            link = &compiled->next;
        }
    }
}

/* Puts it first in the list. */
static Compiled *find_model(Engine *engine, const Model *model, Error *error)
{
    for (Compiled **link = &engine->models; *link; link = &(*link)->next) {
        Compiled *compiled = *link;
        if (compiled->hash == model->hash) {
            *link = compiled->next;
            compiled->next = engine->models;
            return engine->models = compiled;
        }
    }
    drop_old_user_models(engine);
    Compiled *compiled = calloc(1, sizeof *compiled);
    if (!compiled)
        return FAIL_MEMORY_NULL(error);
    compiled->hash = model->hash;
    compiled->next = engine->models;
    if ((compiled->model = model_parse(model->name, model->path, model->source, error)) &&
        (compiled->values = values_create(compiled->model, error)))
        return engine->models = compiled;
    compiled_free(compiled);
    return NULL;
}

static Build *find_build(Engine *engine, Compiled *compiled, Station *station, Dtype dtype,
                         Error *error)
{
    if (!station_trust(station, dtype, error))
        return NULL;
    for (Build *build = compiled->builds; build; build = build->next)
        if (build->station == station && build->dtype == dtype)
            return build;
    char *source = model_source(compiled->model, error);
    Program *program = source ? device_program(station->device, source, dtype, NULL, error) : NULL;
    free(source);
    if (!program)
        return NULL;
    Build *build = malloc(sizeof *build);
    if (!build)
        return FAIL_MEMORY_NULL(error);
    *build =
        (Build){.station = station, .dtype = dtype, .program = program, .next = compiled->builds};
    engine->builds++;
    return compiled->builds = build;
}

static bool choose_dtype(Job *job, const Model *model, Error *error)
{
    const Method *method = job->method;
    const DeviceInfo *info = job->station->info;
    const bool averaged = job->kind == JOB_CURVE && model->kind >= KIND_AXIAL;
    const double phase = job->kind == JOB_PROFILE ? 0 : job->points->q_max * job->reach.extent;
    job->dtype = method->dtype;
    if (job->dtype == DTYPE_AUTO) {
        const bool wide = method->widen && info->has_double && phase > SINGLE_PHASE_SAFE;
        job->dtype = model->needs_double || wide ? DTYPE_DOUBLE : DTYPE_SINGLE;
        if (model->needs_double && !info->has_double)
            return FAIL(error, ERROR_USAGE,
                        "%s needs double precision, which %s lacks; use device cpu", model->name,
                        info->name);
    }
    if (job->dtype >= DTYPE_DOUBLE)
        return true;
    if (model->needs_double)
        notes_add_kind(job->notes, NOTE_PRECISION,
                       "%s loses precision below double; use dtype auto or double", model->name);
    /* Averaging over orientations averages the rounding along a long axis too. */
    else if ((averaged ? job->points->q_max * job->reach.width : phase) > SINGLE_PHASE_LOST)
        notes_add_kind(job->notes, NOTE_FRINGES,
                       "%s: precision is lost in fringes at q x size = %.0e; use dtype double",
                       model->name, phase);
    return true;
}

static bool set_constants(Job *job, const PartRequest *request, const Body *body, Error *error)
{
    const Model *model = request->model;
    const bool by_volume = !model->has_amplitude && job->kind != JOB_PROFILE;
    job->mean_volume = by_volume ? body->shell_volume : NAN;
    job->constants[CONSTANT_GAIN] =
        job->kind == JOB_PROFILE || by_volume ? 1 : 1 / body->shell_volume;
    job->constants[CONSTANT_WEDGE] = job->reach.wedge * M_PI / 180;
    job->constant_count = CONSTANT_CHANNELS;
    if (job->kind == JOB_MAGNETIC) {
        job->channel_count = beam_channels(request->spin, job->constants + CONSTANT_CHANNELS);
        job->constant_count = CONSTANT_MOMENTS;
        for (size_t i = 0; i < model->physics->sld_count; i++, job->constant_count += 3)
            beam_moment(request->magnetic + 3 * i, job->constants + job->constant_count);
    }
    return !job->points->detector || !model->oriented ||
           beam_views(model, request->settings, job->method, &job->shop->views, &job->view_count,
                      error);
}

/* At the origin an infinite intensity is the true limit of many models. */
static bool is_infinite_off_origin(const Job *job)
{
    const double *x = job->points->values.at,
                 *y = job->points->detector ? x + job->points->stride : x;
    for (size_t i = 0; i < job->count; i++)
        if (isinf(job->second[i]) && (x[i] != 0 || y[i] != 0))
            return true;
    return false;
}

/* From the kernels' sums to means in physical units. SLDs are in 1e-6/Ang^2 and 1/Ang is 1e8/cm. */
static void finish(const Job *job, const Model *model, PartResult *result)
{
    const Body *body = &result->body;
    const bool squares = model->has_amplitude && job->kind != JOB_PROFILE;
    const double to_mean = (squares ? 1e-4 * body->shell_volume : 1) / body->total_weight;
    const double least = squares ? 0 : -INFINITY;
    bool undefined = false, infinite = false;
    for (size_t i = 0; i < job->count; i++) {
        const double value = to_mean * job->second[i];
        job->second[i] = value < least ? least : value;
        undefined |= isnan(value);
        infinite |= fabs(value) > DBL_MAX;
    }
    for (size_t i = 0; job->first && i < job->count; i++)
        job->first[i] *= 1e-2 * body->shell_volume / body->total_weight;
    for (size_t i = job->count, count = job->points->count; i < count; i++)
        job->second[i] = job->second[count - 1 - i];
    result->overflowed =
        job->dtype < DTYPE_DOUBLE && (undefined || (infinite && is_infinite_off_origin(job)));
    if (result->overflowed)
        notes_add_kind(
            job->notes, NOTE_PRECISION,
            "%s: precision is lost where a value leaves the range of a float; use dtype double",
            model->name);
    else if (undefined)
        notes_add(job->notes, "%s has no value at some q", model->name);
}

static bool compute(Engine *engine, Station *station, const PartRequest *request,
                    const Method *method, PointSet *points, PartResult *result, Error *error)
{
    const Model *model = request->model;
    Mesh *mesh = &engine->shop.mesh;
    Compiled *compiled = find_model(engine, model, error);
    result->notes.count = 0;
    if (!compiled ||
        !mesh_load(mesh, compiled->values, request->settings, method, &result->notes, error) ||
        !mesh_body(mesh, request->radius_mode, method, &result->body, error))
        return false;
    Job job = {
        .shop = &engine->shop,
        .station = station,
        .method = method,
        .kind = request->profile    ? JOB_PROFILE
                : !points->detector ? JOB_CURVE
                : request->magnetic ? JOB_MAGNETIC
                                    : JOB_DETECTOR,
        .points = points,
        /* Friedel's law: I(-q) = I(q). A model's own pattern need not obey it. */
        .count = points->symmetric && !model->has_pattern ? (points->count + 1) / 2 : points->count,
        .reach = mesh_reach(mesh),
        .notes = &result->notes,
    };
    result->body.extent = job.reach.extent;
    const size_t arrays = model->has_amplitude && job.kind == JOB_CURVE ? 2 : 1;
    Build *build = NULL;
    if (!choose_dtype(&job, model, error) || !set_constants(&job, request, &result->body, error) ||
        !doubles_reserve(&result->storage, arrays * points->count, error) ||
        !(build = find_build(engine, compiled, station, job.dtype, error)))
        return false;
    memset(result->storage.at, 0, arrays * points->count * sizeof(double));
    job.program = build->program;
    job.rate = &build->rates[job.kind];
    job.second = result->intensity = result->storage.at;
    job.first = result->amplitude = arrays == 2 ? result->storage.at + points->count : NULL;
    result->dtype = job.dtype;
    /* What has no volume scatters nothing. */
    if ((result->body.shell_volume != 0 || request->profile) && !job_run(&job, error))
        return false;
    finish(&job, model, result);
    return true;
}

static uint64_t request_key(const PartRequest *request, const Method *method,
                            const PointSet *points)
{
    const Model *model = request->model;
    const double numbers[] = {method->cutoff,         method->effort == 0 ? 1 : method->effort,
                              method->dtype,          method->widen,
                              (double)points->serial, (double)request->radius_mode,
                              request->profile};
    uint64_t key = XXH3_64bits_withSeed(numbers, sizeof numbers, model->hash);
    /* Angles do not change a curve. */
    const size_t angles = points->detector ? 0 : model->physics->angle_count;
    const size_t before = angles ? (size_t)model->physics->theta : model->parameter_count;
    key = XXH3_64bits_withSeed(request->settings, before * sizeof(Setting), key);
    key = XXH3_64bits_withSeed(request->settings + before + angles,
                               (model->parameter_count - before - angles) * sizeof(Setting), key);
    if (request->magnetic) {
        key = XXH3_64bits_withSeed(request->magnetic,
                                   3 * model->physics->sld_count * sizeof(Setting), key);
        key = XXH3_64bits_withSeed(request->spin, 4 * sizeof(Setting), key);
    }
    return key | 1;
}

/* The slot to compute into: the oldest, but never the last one used. Where results are large, one
 * that holds memory is taken before an empty one. */
static PartResult *free_slot(Engine *engine)
{
    PartResult *oldest = engine->remembered, *oldest_full = NULL;
    size_t held = 0;
    for (PartResult *slot = engine->remembered; slot < engine->remembered + REMEMBERED_MAX;
         slot++) {
        if (slot->last_used < oldest->last_used)
            oldest = slot;
        if (!slot->storage.at || slot->last_used == engine->clock)
            continue;
        held += slot->storage.capacity;
        if (!oldest_full || slot->last_used < oldest_full->last_used)
            oldest_full = slot;
    }
    if (held <= REMEMBERED_ROOM || !oldest_full)
        return oldest;
    doubles_free(&oldest_full->storage);
    return oldest_full;
}

const PartResult *part_evaluate(Engine *engine, Station *station, const PartRequest *request,
                                const Method *method, PointSet *points, Error *error)
{
    const uint64_t key = request_key(request, method, points);
    PartResult *result = engine->remembered;
    while (result < engine->remembered + REMEMBERED_MAX && result->key != key)
        result++;
    if (result == engine->remembered + REMEMBERED_MAX) {
        result = free_slot(engine);
        result->key = 0;
        if (!compute(engine, station, request, method, points, result, error))
            return NULL;
        if (result->overflowed && method->widen && method->dtype == DTYPE_AUTO &&
            station->info->has_double) {
            Method wider = *method;
            wider.dtype = DTYPE_DOUBLE;
            if (!compute(engine, station, request, &wider, points, result, error))
                return NULL;
        }
        result->key = key;
    }
    result->last_used = ++engine->clock;
    return result;
}
