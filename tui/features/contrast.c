/* Contrast variation: a % D2O slider for the solvent, and a view of sqrt(I(0)) against it. */
#include <math.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/views/chart.h"
#include "tui/views/errand.h"

enum { MIXTURES = 41 };

typedef struct {
    Errand errand;
    bool row;
} Contrast;

typedef struct {
    ErrandJob work;
    double q;                   /* 0, unless the curve has no finite limit there */
    double intensity[MIXTURES]; /* without background, from H2O to D2O */
    double match;               /* the fraction of D2O that scatters least; NaN if there is none */
    double least;
} Variation;

static bool is_solvent(const Parameter *parameter)
{
    return parameter->role == ROLE_SLD && text_ends(parameter->name, "sld_solvent");
}

/* The first solvent's SLD; NaN, with the reason, if D2O cannot drive this sample. */
static double solvent_sld(const Sample *sample, Error *error)
{
    error_set(error, ERROR_USAGE,
              sample->radiation.energy > 0 ? "X-rays cannot tell D₂O from H₂O"
                                           : "this model has no sld_solvent");
    for (size_t i = 0; sample->radiation.energy == 0 && i < sample->composite->parameter_count; i++)
        if (is_solvent(&sample->composite->parameters[i]))
            return sample->settings[i].value;
    return NAN;
}

/* Every component of a mixture is in the same water, unless its solvent is tied to another's. */
static bool set_water(Sample *sample, double fraction, Error *error)
{
    bool first = true;
    for (size_t i = 0; i < sample->composite->parameter_count; i++) {
        const Slot slot = {i, FIELD_VALUE};
        if (!is_solvent(&sample->composite->parameters[i]) || (!first && assign_tie(sample, slot)))
            continue;
        first = false;
        if (!assign_number(sample, slot, water_sld(fraction), error))
            return false;
    }
    return true;
}

static bool run_d2o(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Contrast *contrast = state;
    Sample *sample = &explorer->setup.sample;
    const char *text = arguments->text;
    if (strcmp(text, "off") == 0 || (!*text && contrast->row)) {
        contrast->row = false;
        return true;
    }
    const bool in_file = explorer->origin != ORIGIN_USER && strcmp(text, "on") == 0;
    if (!in_file && isnan(solvent_sld(sample, error)))
        return false;
    if (!*text || strcmp(text, "on") == 0) {
        contrast->row = true;
        return in_file || explorer_commandf(explorer, error, "select d2o");
    }
    /* With or without its sign, the number is in per cent. */
    char number[NUMBER_TEXT_SIZE];
    double percent;
    snprintf(number, sizeof number, "%.*s", (int)strlen(text) - (text_ends(text, "%") ? 1 : 0),
             text);
    if (!quantity_parse(number, "", &percent, error))
        return false;
    if (!(percent >= 0 && percent <= 100))
        return FAIL(error, ERROR_USAGE, "d2o must be from 0 to 100%%, not %g", percent);
    contrast->row = true;
    return set_water(sample, percent / 100, error);
}

static size_t controls(Explorer *explorer, void *state, Control shown[CONTROLS_MAX])
{
    Error error;
    if (!((Contrast *)state)->row && !explorer_shows(explorer, "contrast"))
        return 0;
    const double percent =
        rint(1e8 * water_fraction(solvent_sld(&explorer->setup.sample, &error))) / 1e6;
    shown[0] = (Control){"d2o",
                         "%",
                         "D₂O in the solvent, by volume",
                         fmin(fmax(percent, 0), 100),
                         .initial = 100,
                         .upper = 100,
                         .step = 1};
    return isnan(percent) ? 0U : 1U;
}

static bool measure_at(Variation *variation, Instrument *instrument, double fraction, double *value)
{
    Job *job = &variation->work.job;
    Sample sample = job->sample;
    sample.settings[PARAMETER_BACKGROUND].value = 0;
    return set_water(&sample, fraction, &job->error) &&
           engine_evaluate(instrument_engine(instrument), &sample, &job->method,
                           (Points){1, &variation->q, NULL}, value, &job->report, &job->error);
}

/* I is a parabola in the solvent's SLD, or near enough for three neighbours to place its vertex. */
static void find_match(Variation *variation)
{
    const double *y = variation->intensity;
    size_t low = 1;
    for (size_t i = 2; i + 1 < MIXTURES; i++)
        low = y[i] < y[low] ? i : low;
    const double curvature = y[low - 1] - 2 * y[low] + y[low + 1];
    const double offset = (y[low - 1] - y[low + 1]) / (2 * curvature);
    variation->match = curvature > 1e-6 * y[low] ? ((double)low + offset) / (MIXTURES - 1) : NAN;
    variation->least = y[low] - curvature * offset * offset / 2;
    if (variation->least < 1e-4 * curvature) /* rounding */
        variation->least = 0;
}

static bool run_variation(ErrandJob *work, Instrument *instrument)
{
    Variation *variation = (Variation *)work;
    const double lowest = variation->q;
    variation->q = 0;
    if (!measure_at(variation, instrument, 0, variation->intensity))
        return false;
    if (!isfinite(variation->intensity[0]))
        variation->q = lowest;
    for (size_t i = 0; i < MIXTURES; i++)
        if (!measure_at(variation, instrument, (double)i / (MIXTURES - 1),
                        &variation->intensity[i]))
            return false;
    find_match(variation);
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    Contrast *contrast = state;
    Error error;
    if (!(changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD | CHANGED_VIEW)))
        return;
    if (!explorer_shows(explorer, "contrast") ||
        isnan(solvent_sld(&explorer->setup.sample, &error))) {
        errand_free(explorer, &contrast->errand);
        return;
    }
    Variation *variation =
        errand_create(explorer, &contrast->errand, run_variation, sizeof *variation);
    if (!variation)
        return;
    variation->q = explorer_measurement(explorer).x[0];
    errand_submit(explorer, &variation->work, PRIORITY_NEXT);
}

/* The match point joins the series, so that the V has its tip. */
static Series root_series(Figure *figure, const Variation *variation)
{
    double *x = figure_numbers(figure, MIXTURES + 1), *y = figure_numbers(figure, MIXTURES + 1);
    size_t count = 0;
    for (size_t i = 0; x && y && i < MIXTURES; i++) {
        const double percent = 100.0 * (double)i / (MIXTURES - 1), match = 100 * variation->match;
        if (count && match > x[count - 1] && match < percent) {
            x[count] = match;
            y[count++] = sqrt(variation->least);
        }
        x[count] = percent;
        y[count++] = sqrt(fmax(variation->intensity[i], 0));
    }
    return (Series){.x = x, .y = y, .count = count, .tone = TONE_CURVE};
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    const Contrast *contrast = state;
    const Variation *variation = contrast->errand.result;
    Error error;
    const double now = 100 * water_fraction(solvent_sld(&explorer->setup.sample, &error));
    if (isnan(now)) {
        chart_notice(grid, rect, "No contrast variation: %s", error.text);
        return;
    }
    if (!variation) {
        errand_notice(&contrast->errand, grid, rect);
        return;
    }
    Chart chart = {
        .figure = {.x = {"D₂O (%)", .range = {0, 100}}, .y = {"√I(0) (cm^-½)", .zero = true}},
        .fact_rows = 2,
        .stale = errand_is_stale(&contrast->errand)};
    if (variation->q > 0)
        snprintf(chart.figure.y.label, LABEL_SIZE, "√I(%s Å⁻¹)",
                 pretty_number(variation->q, 3).text);
    Series series = root_series(&chart.figure, variation);
    series.tone = chart.stale ? TONE_STALE : TONE_CURVE;
    chart_add(&chart, series, 0, NULL);
    const double match = 100 * variation->match, root = figure_value(&chart.figure, &series, now);
    const bool reached = match >= 0 && match <= 100;
    if (reached) {
        chart_mark(&chart, (Mark){MARK_X, .x = match, .tone = TONE_MARK}, "match");
        chart_fact(&chart, "match", "%.2f%% D₂O", match);
    } else {
        chart_fact(&chart, "match", "%s",
                   isnan(match) ? "none"
                   : match < 0  ? "below H₂O"
                                : "above D₂O");
    }
    if (!isnan(match))
        chart_fact(&chart, "mean SLD", "%.3f", water_sld(variation->match));
    if (reached && variation->least > 0)
        chart_fact(&chart, "I left there", "%s cm⁻¹", pretty_number(variation->least, 3).text);
    if (!isnan(root)) {
        chart_mark(&chart, (Mark){MARK_POINT, now, root, .tone = TONE_CURSOR}, NULL);
        chart_fact(&chart, "now", "%.4g%%", now);
    }
    chart_show(explorer, &chart, grid, rect);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    if (((Contrast *)state)->row)
        fputs("d2o on\n", out);
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    ((Contrast *)state)->row = false;
}

const Feature contrast_feature = {
    .name = "contrast",
    .title = "Contrast",
    .state_size = sizeof(Contrast),
    .commands =
        (const Command[]){
            {"d2o", "[PERCENT|on|off]", "Make the solvent water with this much D₂O", .run = run_d2o,
             .flags = COMMAND_REST},
            {0},
        },
    .bindings =
        (const Binding[]){
            {"%", .command = "d2o", .help = "Show or hide the % D₂O slider"},
            {"C", .command = "view contrast"},
            {0},
        },
    .views =
        (const View[]){
            {"contrast", "Contrast", "√I(0) against % D₂O, with the match point", 140, .draw = draw,
             .mouse = chart_mouse},
            {0},
        },
    .destroy = errand_destroy,
    .update = update,
    .controls = controls,
    .save = save,
    .reset = reset,
};
