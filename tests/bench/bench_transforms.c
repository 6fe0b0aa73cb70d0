/* Times the steps of sliders that need a transform: `bench_transforms [DEVICE]`. Exits 1 if the
 * multiple-scattering slider of a sphere takes over 2 ms on a GPU, or 50 ms elsewhere. */
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <stdlib.h>

#include "compute/base/clock.h"
#include "compute/instrument/instrument.h"
#include "compute/model/catalogue.h"
#include "tui/cli/scan.h"

enum { STEPS = 41 };

typedef struct {
    const char *name, *model;
    Axis axis;
    double pinhole;
    const char *vary; /* NULL for the probability */
    bool has_target;
} Workload;

static const Workload workloads[] = {
    {"multiple-sphere", "sphere", AXIS_Q, .has_target = true},
    {"multiple-sphere-detector", "sphere", AXIS_DETECTOR, .has_target = true},
    {"multiple-sphere-pinhole", "sphere", AXIS_Q, .pinhole = 0.05},
    {"multiple-sphere-radius", "sphere", AXIS_Q, .vary = "radius"},
    {"multiple-cylinder-radius", "cylinder", AXIS_Q, .vary = "radius"},
    {"multiple-cylinder-detector", "cylinder", .axis = AXIS_DETECTOR},
    {"multiple-cylinder-theta", "cylinder", AXIS_DETECTOR, .vary = "theta"},
    {"pairs-sphere", "sphere", AXIS_PAIRS, .vary = "radius"},
    {"pairs-cylinder", "cylinder", AXIS_PAIRS, .vary = "radius"},
};

static bool scan_for(Axis axis, Scan *scan, Error *error)
{
    return (axis == AXIS_DETECTOR ? scan_parse_square("0.2:128", scan, error)
            : axis == AXIS_Q      ? scan_parse("0.001:0.5:500", "1/Ang", SCAN_LOG, scan, error)
                                  : scan_parse("0:500:500", "Ang", SCAN_EVEN, scan, error)) &&
           scan_fill(scan, error);
}

static bool time_steps(Instrument *instrument, const Composite *composite, const Method *method,
                       const Workload *work, double *median, Error *error)
{
    Sample sample;
    sample_init(&sample, composite);
    Scan scan = {0};
    bool done = scan_for(work->axis, &scan, error);
    double *values = done ? malloc(scan.count * sizeof *values) : NULL, seconds[STEPS];
    done = done && (values || FAIL_MEMORY(error));
    Measurement measurement = {
        work->axis,     scan.count, scan.x, scan.y, .resolution.pinhole = work->pinhole,
        .multiple = 0.3};
    for (size_t step = 0; done && step < STEPS; step++) {
        if (work->vary)
            sample.settings[composite_find(composite, work->vary)].value *= 1.001;
        else
            measurement.multiple += 0.01;
        const double start = clock_seconds();
        done = instrument_measure(instrument, &sample, method, &measurement, values, NULL, error);
        seconds[step] = clock_seconds() - start;
    }
    if (done)
        *median = 1e3 * gsl_stats_median(seconds, 1, STEPS);
    free(values);
    scan_free(&scan);
    return done;
}

int main(int argc, char **argv)
{
    Error error = {ERROR_COMPUTE, "out of memory"};
    Method method = {0};
    Catalogue *catalogue = catalogue_create();
    Engine *engine = engine_create(0);
    Instrument *instrument = engine ? instrument_create(engine) : NULL;
    bool done = catalogue && instrument &&
                (argc < 2 || device_choice_parse(argv[1], &method.device, &error));
    const Device *device = done ? engine_device(engine, method.device, NULL, &error) : NULL;
    done = device != NULL;
    bool met = true;
    for (size_t i = 0; done && i < COUNT_OF(workloads); i++) {
        const Composite *composite = catalogue_compose(catalogue, workloads[i].model, &error);
        double ms;
        done = composite && time_steps(instrument, composite, &method, &workloads[i], &ms, &error);
        if (!done)
            break;
        const bool slow = workloads[i].has_target && ms > (device_info(device)->is_gpu ? 2 : 50);
        printf("%-28s %9.3f ms%s\n", workloads[i].name, ms, slow ? "  over its target" : "");
        met = met && !slow;
    }
    if (!done)
        fprintf(stderr, "%s\n", error.text);
    instrument_free(instrument);
    engine_free(engine);
    catalogue_free(catalogue);
    return !(done && met);
}
