/* Commands for where and how to compute, and the way back from a choice that does not work. */
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/quantity.h"
#include "tui/explorer/core.h"

typedef struct {
    Job job;
    unsigned threads;
    size_t count;
    DeviceInfo infos[DEVICES_MAX];
} Listing;

static bool list_devices(Job *job, Instrument *instrument)
{
    (void)instrument;
    Listing *listing = (Listing *)job;
    listing->count = devices_list(BACKEND_AUTO, listing->threads, listing->infos);
    return true;
}

static void offer_devices(Job *job, void *context)
{
    Explorer *explorer = context;
    const Listing *listing = (Listing *)job;
    if (!job->done || explorer->core->panel || prompt_is_open())
        return;
    char names[DEVICES_MAX][DEVICE_CHOICE_SIZE], lines[DEVICES_MAX][DEVICE_CHOICE_SIZE + 8];
    Choice choices[DEVICES_MAX + 1] = {{"auto", "A GPU if there is one", "device auto"}};
    for (size_t i = 0; i < listing->count; i++) {
        const DeviceInfo *info = &listing->infos[i];
        const bool numbered = !info->absent[0] && info->backend != BACKEND_CPU;
        device_choice_name((DeviceChoice){info->backend, numbered, info->number}, names[i]);
        snprintf(lines[i], sizeof lines[i], "device %.31s", names[i]);
        choices[i + 1] = (Choice){names[i], info->absent[0] ? info->absent : info->name, lines[i]};
    }
    explorer->core->message[0] = '\0';
    explorer_choose(explorer, "Devices", NULL, choices, listing->count + 1);
}

static bool open_device(Job *job, Instrument *instrument)
{
    return engine_device(instrument_engine(instrument), job->method.device, NULL, &job->error);
}

static Job *job_in_lane(Explorer *explorer, void *lane, const JobType *type, size_t size)
{
    Job *job = job_create(type, size, &explorer->setup.sample, &explorer->method);
    if (job)
        job->lane = lane;
    return job;
}

static bool set_device(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    static const JobType type = {.run = list_devices, .finish = offer_devices};
    if (arguments->count) {
        DeviceChoice choice;
        if (!device_choice_parse(arguments->words[0], &choice, error))
            return false;
        explorer->method.device = choice;
        explorer->core->changed |= CHANGED_METHOD; /* the same one may work this time */
        return true;
    }
    Listing *listing = (Listing *)job_in_lane(explorer, state, &type, sizeof *listing);
    if (!listing)
        return FAIL_MEMORY(error);
    listing->threads = explorer->options->threads;
    worker_submit(explorer->worker, &listing->job);
    explorer_say(explorer, "Looking for devices…");
    return true;
}

static void offer_dtypes(Explorer *explorer)
{
    static const char *const abouts[DTYPE_COUNT] = {
        [DTYPE_AUTO] = "The fastest that holds 10⁻³ for this model",
        [DTYPE_HALF] = "16 bits, with sums in 32",
        [DTYPE_FAST] = "32 bits, with the device's quick functions",
        [DTYPE_SINGLE] = "32 bits",
        [DTYPE_DOUBLE] = "64 bits",
        [DTYPE_QUAD] = "Long double, on cpu alone",
    };
    char lines[DTYPE_COUNT][32];
    Choice choices[DTYPE_COUNT];
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        snprintf(lines[i], sizeof lines[i], "dtype %s", dtype_names[i]);
        choices[i] = (Choice){dtype_names[i], abouts[i], lines[i]};
    }
    explorer_choose(explorer, "Precision", NULL, choices, DTYPE_COUNT);
    menu_select(explorer, explorer->method.dtype);
}

static bool set_dtype(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Dtype dtype = explorer->method.dtype;
    if (!arguments->count)
        offer_dtypes(explorer);
    else if (!dtype_parse(arguments->words[0], &dtype, error))
        return false;
    explorer->method.dtype = dtype;
    return true;
}

static void complete_dtypes(Explorer *explorer, void *state, Completion *completion)
{
    (void)explorer, (void)state;
    for (size_t i = 0; i < DTYPE_COUNT; i++)
        completion_offer(completion, dtype_names[i]);
}

static bool set_cutoff(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    double cutoff;
    if (!quantity_parse(arguments->words[0], "", &cutoff, error))
        return false;
    if (cutoff < 0 || cutoff >= 1)
        return FAIL(error, ERROR_USAGE, "the cut-off is a weight from 0 to below 1");
    explorer->method.cutoff = cutoff;
    return true;
}

/* A driver can take a second to start, which passes while the user reads the picker. */
static bool start(Explorer *explorer, void *state, Error *error)
{
    (void)error;
    static const JobType type = {.run = open_device};
    if (!explorer->core->chosen)
        worker_submit(explorer->worker, job_in_lane(explorer, state, &type, sizeof(Job)));
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    (void)state;
    const Curve *curve = front_curve(explorer);
    const Error *failure = &curve->error;
    if (!(changed & CHANGED_CURVE) || curve->pending || failure->kind == ERROR_NONE ||
        failure->kind == ERROR_CANCELLED)
        return;
    explorer->core->log = *failure;
    const Method *good = curve_method(curve);
    if (!good ||
        (failure->kind != ERROR_DEVICE && !sample_equal(&curve->sample, &explorer->setup.sample)))
        return;
    Method back = *good;
    back.effort = explorer->method.effort;
    if (method_equal(&back, &explorer->method))
        return;
    explorer->method = back;
    char device[DEVICE_CHOICE_SIZE];
    explorer_warn(explorer, "%.*s. Still on device %s, dtype %s.", error_cause_length(failure),
                  failure->text, device_choice_name(back.device, device), dtype_names[back.dtype]);
}

static const Command commands[] = {
    {"device", "[auto|cpu|opencl|cuda]", "Choose the device", set_device, NULL, 0},
    {"dtype", "[NAME]", "Choose the precision", set_dtype, complete_dtypes, 0},
    {"cutoff", "WEIGHT", "Skip dispersity points of less weight", set_cutoff, NULL, 0},
    {0},
};

static const Binding bindings[] = {{"$", .command = "device"}, {"#", .command = "dtype"}, {0}};

const Feature method_feature = {
    .name = "method",
    .title = "Computing",
    .commands = commands,
    .bindings = bindings,
    .start = start,
    .update = update,
};
