#include "compute/engine/station.h"

#include <glob.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "compute/base/text.h"
#include "kernels/job.h"

/* Sets of more than LARGE_SET doubles make way for each other, once together they hold this many. */
enum { LARGE_SET = 1 << 17, LARGE_SETS_ROOM = 1 << 19 };

static void mirror_free(Device *device, Mirror *mirror)
{
    for (size_t i = 0; i < REAL_SIZES; i++)
        buffer_free(device, &mirror->buffers[i]);
    *mirror = (Mirror){0};
}

static void points_free(Station *station, PointSet *set)
{
    mirror_free(station->device, &set->mirror);
    doubles_free(&set->values);
    *set = (PointSet){0};
}

void station_forget(Station *station)
{
    Error ignored;
    device_wait(station->device, &ignored);
    mirror_free(station->device, &station->rules);
    for (size_t i = 0; i < STATION_POINT_SETS; i++)
        mirror_free(station->device, &station->point_sets[i].mirror);
    buffer_free(station->device, &station->job);
    buffer_free(station->device, &station->out);
    memset(station->trusted, 0, sizeof station->trusted);
}

void stations_shrink(Stations *stations, size_t keep, bool new_rules)
{
    for (Station *station = stations->open; station; station = station->next) {
        for (PointSet *set = station->point_sets; set < station->point_sets + STATION_POINT_SETS;
             set++)
            if (doubles_shrink(&set->values, keep))
                points_free(station, set);
        if (new_rules)
            mirror_free(station->device, &station->rules);
        if (station->job.capacity > keep)
            buffer_free(station->device, &station->job);
        if (station->out.capacity > keep)
            buffer_free(station->device, &station->out);
    }
}

void stations_free(Stations *stations)
{
    stations_shrink(stations, 0, true);
    for (Station *next, *station = stations->open; station; station = next) {
        next = station->next;
        device_close(station->device);
        free(station);
    }
}

bool station_trust(Station *station, Dtype dtype, Error *error)
{
    enum { COUNT = 200 };
    static const double tolerances[DTYPE_COUNT] = {[DTYPE_HALF] = 1e-2,
                                                   [DTYPE_FAST] = 1e-4,
                                                   [DTYPE_SINGLE] = 1e-5,
                                                   [DTYPE_DOUBLE] = 1e-11,
                                                   [DTYPE_QUAD] = 1e-11};
    if (station->trusted[dtype])
        return true;
    Device *device = station->device;
    Program *program =
        device_program(device, "#include \"kernels/known_answer.h\"\n", dtype, NULL, error);
    if (!program && error->kind == ERROR_INPUT) {
        error_prefix(error, "%s (%s) in %s precision: ", backend_name(station->info->backend),
                     station->info->name, dtype_names[dtype]);
        error->kind = ERROR_DEVICE;
    }
    if (!program || !buffer_reserve(device, &station->job, COUNT * real_size(dtype), error) ||
        !buffer_reserve(device, &station->out, real_size(dtype), error))
        return false;
    double x[COUNT], want = 0, got;
    for (size_t i = 0; i < COUNT; i++) {
        x[i] = 0.5 + (double)i / 8;
        want += 3 * (sin(x[i]) - x[i] * cos(x[i])) / pow(x[i], 3) + j1(x[i]) + exp(-x[i]);
    }
    reals_store(dtype, station->job.host, 0, x, COUNT);
    const size_t limit = program_group_limit(program, "KnownAnswer");
    const Launch launch = {"KnownAnswer",
                           1,
                           limit < GROUP_SIZE_MAX ? limit : GROUP_SIZE_MAX,
                           {COUNT},
                           {&station->job, &station->out}};
    if (!buffer_upload(device, &station->job, COUNT * real_size(dtype), error) ||
        !program_launch(program, &launch, error) ||
        !buffer_download(device, &station->out, real_size(dtype), error) ||
        !device_wait(device, error))
        return false;
    reals_load(dtype, station->out.host, 0, &got, 1);
    station->trusted[dtype] = fabs(got / want - 1) <= tolerances[dtype];
    return station->trusted[dtype] ||
           FAIL(error, ERROR_DEVICE, "%s (%s) gave %.9g for a known answer of %.9g; it is not used",
                backend_name(station->info->backend), station->info->name, got, want);
}

static Station *open_station(Stations *stations, const DeviceInfo *info, Error *error)
{
    for (Station *station = stations->open; station; station = station->next)
        if (station->info->backend == info->backend && station->info->number == info->number)
            return station;
    Device *device = device_open(info, error);
    if (!device)
        return NULL;
    Station *station = malloc(sizeof *station);
    if (!station) {
        device_close(device);
        return FAIL_MEMORY_NULL(error);
    }
    *station = (Station){.device = device, .info = device_info(device), .next = stations->open};
    return stations->open = station;
}

/* A numbered device, or else the back end's first GPU, or else its first device. */
static Station *open_choice(Stations *stations, DeviceChoice choice, bool gpu_only, Error *error)
{
    DeviceInfo infos[DEVICES_MAX];
    const size_t count = devices_list(choice.backend, stations->threads, infos);
    size_t number = choice.numbered && !infos[0].absent[0] ? choice.number : 0;
    if (number >= count)
        return FAIL_NULL(error, ERROR_USAGE, "there is no %s:%zu; `sascope devices` lists them",
                         backend_name(choice.backend), number);
    for (size_t i = count; !choice.numbered && i-- > 0;)
        if (infos[i].is_gpu)
            number = i;
    if (gpu_only && !infos[number].is_gpu) {
        error->kind = ERROR_NONE;
        return NULL;
    }
    return open_station(stations, &infos[number], error);
}

/* Asking OpenCL loads every driver, which for PoCL takes longer, and more memory, than all the
 * rest of a run. So it is asked only where the system shows a GPU at all. */
static bool may_have_gpu(void)
{
    glob_t found;
    const bool any =
        glob("/dev/{nvidiactl,kfd,dxg,mali*,dri/renderD*}", GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return any;
}

static Station *open_best(Stations *stations, Error *error)
{
    static const BackendKind gpus[] = {BACKEND_CUDA, BACKEND_OPENCL};
    for (size_t i = 0; i < COUNT_OF(gpus) && may_have_gpu(); i++) {
        Station *station = open_choice(stations, (DeviceChoice){.backend = gpus[i]}, true, error);
        if (station && station_trust(station, DTYPE_SINGLE, error))
            return station;
        if (error->kind != ERROR_NONE)
            snprintf(stations->why_chosen, NOTE_SIZE, "%.*s", error_cause_length(error),
                     error->text);
    }
    Station *station = open_choice(stations, (DeviceChoice){.backend = BACKEND_CPU}, false, error);
    if (station)
        return station;
    snprintf(stations->why_chosen, NOTE_SIZE, "%.200s; using OpenCL instead", error->text);
    const Error first = *error;
    station = open_choice(stations, (DeviceChoice){.backend = BACKEND_OPENCL}, false, error);
    if (!station)
        error_prefix(error, "no device can be used: %s; ", first.text);
    return station;
}

Station *stations_find(Stations *stations, DeviceChoice choice, Notes *notes, Error *error)
{
    if (choice.numbered) {
        for (Station *station = stations->open; station; station = station->next)
            if (station->info->backend == choice.backend && station->info->number == choice.number)
                return station;
        return open_choice(stations, choice, false, error);
    }
    Station **chosen = &stations->chosen[choice.backend];
    if (!*chosen)
        *chosen = choice.backend == BACKEND_AUTO ? open_best(stations, error)
                                                 : open_choice(stations, choice, false, error);
    if (*chosen && choice.backend == BACKEND_AUTO && stations->why_chosen[0])
        notes_add(notes, "%s", stations->why_chosen);
    return *chosen;
}

static bool holds(const PointSet *set, Points points)
{
    const size_t bytes = points.count * sizeof(double);
    return set->serial && set->count == points.count && set->detector == (points.y != NULL) &&
           memcmp(set->values.at, points.x, bytes) == 0 &&
           (!points.y || memcmp(set->values.at + set->stride, points.y, bytes) == 0);
}

static bool fill_points(PointSet *set, Points points, size_t lanes, Error *error)
{
    const size_t count = points.count, stride = (count + lanes - 1) / lanes * lanes;
    set->serial = 0;
    if (!doubles_reserve(&set->values, points.y ? 2 * stride : stride, error))
        return false;
    set->count = count;
    set->stride = stride;
    set->symmetric = set->detector = points.y != NULL;
    set->has_origin = false;
    double most = 0;
    for (size_t i = 0; i < stride; i++) {
        const size_t from = i < count ? i : count - 1, opposite = count - 1 - from;
        const double x = points.x[from], y = points.y ? points.y[from] : 0;
        if (!isfinite(x * x + y * y) || (!points.y && x < 0))
            return FAIL(error, ERROR_USAGE, "q must be finite and not negative, not %g", x);
        most = fmax(most, x * x + y * y);
        set->has_origin |= x == 0 && y == 0;
        set->values.at[i] = x;
        if (points.y) {
            set->values.at[stride + i] = y;
            set->symmetric &= fabs(x + points.x[opposite]) + fabs(y + points.y[opposite]) <=
                              1e-13 * (fabs(x) + fabs(y));
        }
    }
    set->q_max = sqrt(most);
    memset(set->mirror.counts, 0, sizeof set->mirror.counts);
    return true;
}

static void make_room_for_large_set(Station *station)
{
    for (;;) {
        PointSet *oldest = NULL;
        size_t held = 0;
        for (PointSet *set = station->point_sets; set < station->point_sets + STATION_POINT_SETS;
             set++) {
            if (set->values.capacity <= LARGE_SET)
                continue;
            held += set->values.capacity;
            oldest = !oldest || set->last_used < oldest->last_used ? set : oldest;
        }
        if (!oldest || held <= LARGE_SETS_ROOM)
            return;
        points_free(station, oldest);
    }
}

PointSet *station_points(Station *station, Points points, Error *error)
{
    static atomic_uint_fast64_t clock;
    PointSet *oldest = station->point_sets;
    for (PointSet *set = oldest; set < station->point_sets + STATION_POINT_SETS; set++) {
        if (holds(set, points)) {
            set->last_used = ++clock;
            return set;
        }
        if (set->last_used < oldest->last_used)
            oldest = set;
    }
    /* Keep what a huge set took only while it may be needed. */
    if (oldest->values.capacity > 4 * points.count + 100000)
        points_free(station, oldest);
    if ((points.y ? 2 : 1) * points.count > LARGE_SET)
        make_room_for_large_set(station);
    if (!fill_points(oldest, points, station->info->lanes, error))
        return NULL;
    oldest->serial = oldest->last_used = ++clock;
    return oldest;
}

const Buffer *station_mirror(Station *station, Mirror *mirror, const double *values, size_t count,
                             Dtype dtype, Error *error)
{
    const size_t which = dtype == DTYPE_QUAD ? 2 : dtype == DTYPE_DOUBLE;
    const size_t bytes = count * real_size(dtype);
    Buffer *buffer = &mirror->buffers[which];
    if (buffer->host && mirror->counts[which] == count)
        return buffer;
    mirror->counts[which] = 0;
    if (!buffer_reserve(station->device, buffer, bytes, error))
        return NULL;
    if (count)
        reals_store(dtype, buffer->host, 0, values, count);
    if (!buffer_upload(station->device, buffer, bytes, error))
        return NULL;
    mirror->counts[which] = count;
    return buffer;
}
