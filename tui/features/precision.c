/* The curve computed in two ways, and their relative difference against q. */
#include <math.h>
#include <string.h>

#include "compute/analysis/compare.h"
#include "compute/base/text.h"
#include "tui/views/errand.h"
#include "tui/views/legend.h"

#define USUAL_PAIR "single,double"
#define PROMISE 1e-3 /* what the automatic precision holds */
enum { POINTS_MOST = 5000 };

typedef struct {
    Errand errand;
    char pair[128]; /* what a side leaves out follows the explorer's device and precision */
    bool ask;
} Precision;

typedef struct {
    ErrandJob work;
    Method methods[2];
    Measurement measurement;
    Comparison comparison;
    double numbers[]; /* q, the difference, and the two curves */
} PrecisionJob;

static bool run_comparison(ErrandJob *work, Instrument *instrument)
{
    PrecisionJob *own = (PrecisionJob *)work;
    Job *job = &work->job;
    const size_t count = own->measurement.count;
    own->measurement.x = own->numbers;
    for (size_t side = 0; side < 2; side++) {
        own->methods[side].watch = job->method.watch;
        own->methods[side].watch_context = job->method.watch_context;
    }
    double *const values[] = {own->numbers + 2 * count, own->numbers + 3 * count};
    return compare_run(instrument, &job->sample, own->methods, &own->measurement, values,
                       own->numbers + count, &own->comparison, &job->error);
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    Precision *precision = state;
    if (!precision->ask &&
        !(changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_VIEW | CHANGED_METHOD)))
        return;
    precision->ask = false;
    Errand *errand = &precision->errand;
    Method methods[2];
    if (!explorer_shows(explorer, "precision")) {
        errand_free(explorer, errand);
        return;
    }
    if (!compare_parse(precision->pair, &explorer->method, methods, &errand->error))
        return;
    Measurement live = explorer_measurement(explorer);
    const size_t stride = 1 + live.count / POINTS_MOST;
    live.count = (live.count + stride - 1) / stride;
    PrecisionJob *own = errand_create(explorer, errand, run_comparison,
                                      sizeof *own + 4 * live.count * sizeof(double));
    if (!own)
        return;
    for (size_t i = 0; i < live.count; i++)
        own->numbers[i] = live.x[i * stride];
    own->measurement = live;
    memcpy(own->methods, methods, sizeof methods);
    errand_submit(explorer, &own->work, PRIORITY_FRONT);
}

static void add_facts(const Explorer *explorer, const PrecisionJob *own, Chart *chart)
{
    const Comparison *comparison = &own->comparison;
    const double worst = own->numbers[comparison->worst];
    if (comparison->largest == 0) {
        chart_fact(chart, "", "the curves are the same");
    } else {
        chart_fact(chart, "worst", "%.2g at q %s", comparison->largest,
                   label_quantity(explorer, worst, 4, "1/Ang").text);
        chart_mark(chart,
                   (Mark){.kind = MARK_X,
                          .x = worst,
                          .tone = comparison->largest > PROMISE ? TONE_WARNING : TONE_MARK},
                   NULL);
    }
    for (size_t side = 0; side < 2; side++) {
        const Report *report = &comparison->reports[side];
        char name[FACT_SIZE];
        snprintf(name, sizeof name, "%s %s/%s", side ? "B" : "A", backend_name(report->backend),
                 dtype_names[report->dtype]);
        chart_fact(chart, name, "%s ms", pretty_number(1e3 * comparison->seconds[side], 3).text);
    }
    chart_fact(chart, "median", "%.2g", comparison->median);
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    const Errand *errand = state;
    const PrecisionJob *own = errand->result;
    if (!own || errand->error.kind) {
        errand_notice(errand, grid, rect);
        return;
    }
    Chart chart = {.figure = {.x.log = true, .y = {"|A − B|/|B|", .log = true}},
                   .scattering = true,
                   .fact_rows = rect.width < 100 ? 3 : 1,
                   .stale = errand_is_stale(errand)};
    chart.lens.x_factor = label_axis(explorer, &chart.figure.x, "q", "1/Ang");
    const Comparison *comparison = &own->comparison;
    chart.figure.y.focus =
        (Range){fmin(comparison->median > 0 ? comparison->median / 10 : 1e-16, PROMISE / 100),
                fmin(fmax(comparison->largest, PROMISE), 1e3)};
    const size_t count = own->measurement.count;
    chart_add(&chart,
              (Series){own->numbers, own->numbers + count, .count = count, .kind = SERIES_POINTS,
                       .tone = chart.stale ? TONE_STALE : TONE_CURVE},
              0, NULL);
    chart_mark(&chart, (Mark){.kind = MARK_Y, .y = PROMISE}, NULL);
    add_facts(explorer, own, &chart);
    chart_show(explorer, &chart, grid, rect);
}

static bool run_precision(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Precision *precision = state;
    Method methods[2];
    if (!compare_parse(arguments->words[0], &explorer->method, methods, error))
        return false;
    text_copy(precision->pair, sizeof precision->pair, arguments->words[0]);
    precision->ask = true;
    return explorer->origin != ORIGIN_USER ||
           explorer_command(explorer, ORIGIN_USER, "view precision", error);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    const Precision *precision = state;
    if (strcmp(precision->pair, USUAL_PAIR) != 0) {
        fputs("precision ", out);
        command_quote(out, precision->pair);
        fputc('\n', out);
    }
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    Precision *precision = state;
    text_copy(precision->pair, sizeof precision->pair, USUAL_PAIR);
    precision->ask = true;
}

static const View views[] = {
    {"precision", "Precision", "The difference between two devices or precisions", 150, draw,
     .mouse = chart_mouse},
    {0},
};

static const Command commands[] = {
    {"precision", "A,B", "Compare two, such as opencl/single,cpu/quad", run_precision, NULL,
     COMMAND_REST},
    {0},
};

static const Binding bindings[] = {
    {.key = "!", .command = "view precision", .help = "Compare two devices or precisions"},
    {.key = "!",
     .command = "prompt precision ",
     .scope = "precision",
     .hint = "engines",
     .help = "Choose the two to compare"},
    {0},
};

const Feature precision_feature = {
    .name = "precision",
    .title = "Views",
    .state_size = sizeof(Precision),
    .commands = commands,
    .bindings = bindings,
    .views = views,
    .create = reset,
    .destroy = errand_destroy,
    .update = update,
    .save = save,
    .reset = reset,
};
