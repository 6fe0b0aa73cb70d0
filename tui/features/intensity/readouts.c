/* The numbers under the views of I(q). */
#include <math.h>
#include <string.h>

#include "tui/features/intensity/intensity.h"
#include "tui/views/legend.h"

#define SLOPE_STEP 2e-3 /* relative, to each side of the cursor */
enum { DIGITS = 5 };

/* Of the sample with a scale of 1, so that moving scale or background asks for nothing. */
typedef struct {
    ErrandJob work;
    GyrationRequest request;
    Gyration gyration;
} GyrationJob;

Readings live_readings(const Explorer *explorer)
{
    const Curve *curve = &explorer->curve;
    return (Readings){curve->measurement.count, curve->measurement.x, curve->values,
                      curve->sample.settings[PARAMETER_BACKGROUND].value};
}

static bool run_gyration(ErrandJob *work, Instrument *instrument)
{
    GyrationJob *own = (GyrationJob *)work;
    const GyrationRequest *request = &own->request;
    return readout_gyration(instrument_engine(instrument), &request->sample, &work->job.method,
                            request->q_min, request->q_max, request->limit, &own->gyration,
                            &work->job.error);
}

static void ask_gyration(Explorer *explorer, Intensity *intensity)
{
    const Measurement measurement = explorer_measurement(explorer);
    if (!measurement.count)
        return;
    const GyrationRequest request = {sample_unscaled(&explorer->setup.sample), measurement.x[0],
                                     measurement.x[measurement.count - 1],
                                     intensity->choices.limit};

    const GyrationRequest *last = &intensity->asked;
    if (!intensity->gyration.error.kind && last->limit == request.limit &&
        last->q_min == request.q_min && sample_equal(&last->sample, &request.sample))
        return;
    GyrationJob *own = errand_create(explorer, &intensity->gyration, run_gyration, sizeof *own);
    if (!own)
        return;
    intensity->asked = own->request = request;
    errand_submit(explorer, &own->work, PRIORITY_BACK);
}

static void ask_probe(Explorer *explorer, Intensity *intensity, double q)
{
    const double points[] = {q * (1 - SLOPE_STEP), q, q * (1 + SLOPE_STEP)};
    Measurement measurement = explorer_measurement(explorer);
    measurement.x = points;
    measurement.count = COUNT_OF(points);
    curve_request(explorer, &intensity->probe, &explorer->setup.sample, &measurement,
                  PRIORITY_NEXT);
    intensity->probed = q;
}

void readouts_update(Explorer *explorer, Intensity *intensity, unsigned changed)
{
    if (changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD))
        intensity->probed = NAN;
    if (changed & CHANGED_METHOD)
        intensity->asked.limit = 0;
    if (!chart_shows_intensity(explorer))
        return;
    if (changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD | CHANGED_VIEW) ||
        intensity->asked.limit != intensity->choices.limit)
        ask_gyration(explorer, intensity);
    double q;
    if (chart_cursor(explorer, &q) && q >= 0 && q != intensity->probed)
        ask_probe(explorer, intensity, q);
}

Gyration readouts_gyration(const Explorer *explorer, const Intensity *intensity)
{
    const GyrationJob *own = intensity->gyration.result;
    const Sample *sample = &explorer->curve.sample;
    if (!own || own->request.sample.composite != sample->composite ||
        intensity->gyration.error.kind)
        return (Gyration){NAN, NAN, {NAN, NAN, NAN, NAN}};
    Gyration gyration = own->gyration;
    gyration.forward *= sample->settings[PARAMETER_SCALE].value;
    gyration.fit.forward *= sample->settings[PARAMETER_SCALE].value;
    return gyration;
}

static void add_quantity(const Explorer *explorer, Chart *chart, const char *name, double value,
                         const char *unit)
{
    if (!isnan(value))
        chart_fact(chart, name, "%s", label_quantity(explorer, value, DIGITS, unit).text);
}

static void add_size(const Explorer *explorer, Chart *chart, const Gyration *gyration)
{
    if (composite_is_structure(explorer->setup.sample.composite)) {
        chart_fact(chart, "S(0)", "%s", pretty_number(gyration->forward, DIGITS).text);
        return;
    }
    chart_fact(chart, "I(0)", "%s", label_quantity(explorer, gyration->forward, 6, "1/cm").text);
    if (!isnan(gyration->radius))
        chart_fact(chart, "Rg", "%s (q→0)",
                   label_quantity(explorer, gyration->radius, DIGITS, "Ang").text);
}

static void add_slope(Chart *chart, Readings shown)
{
    const double slope = readout_slope(shown);
    if (!isnan(slope))
        chart_fact(chart, "slope", "%.3f", fabs(slope) < 5e-4 ? 0 : slope);
}

static void add_overview(const Explorer *explorer, Chart *chart, const Gyration *gyration,
                         double limit, Readings shown)
{
    const double offset = chart->lens.subtract ? 0 : shown.background;
    const Body *body = &explorer->curve.report.bodies[0];
    const bool single = explorer->curve.sample.composite->component_count == 1;
    add_size(explorer, chart, gyration);
    label_turn(chart, "min", readout_minimum(shown), offset);
    add_quantity(explorer, chart, "V", single ? body->form_volume : NAN, "Ang^3");
    label_turn(chart, "peak", readout_peak(shown), offset);
    add_quantity(explorer, chart, "Reff", single ? body->radius : NAN, "Ang");
    shown.background -= offset;
    add_slope(chart, shown);
    if (!isnan(gyration->fit.radius) && !composite_is_structure(explorer->setup.sample.composite))
        chart_fact(chart, "Guinier Rg", "%s (qRg ≤ %g)",
                   label_quantity(explorer, gyration->fit.radius, DIGITS, "Ang").text, limit);
}

/* The straight line, carried on beyond its window so that one sees where the curve leaves it. */
static void add_line(Chart *chart, const Guinier *fit, GuinierForm form)
{
    double *numbers = figure_numbers(&chart->figure, 4);
    if (!numbers)
        return;
    const double q = 3 * fit->q_high;
    const double start = log(fit->forward * pow(chart->lens.x_factor, form));
    const double line[] = {0, lens_x(&chart->lens, q), start,
                           start - pow(q * fit->radius, 2) / (3 - form)};
    memcpy(numbers, line, sizeof line);
    figure_add(&chart->figure,
               (Series){.x = numbers,
                        .y = numbers + 2,
                        .count = 2,
                        .tone = TONE_MARK,
                        .dash = DASH_DASHED,
                        .guide = true},
               "Guinier fit");
    chart_mark(
        chart,
        (Mark){.kind = MARK_SPAN, .x = fit->q_low, .x_end = fit->q_high, .tone = TONE_ACCENT},
        NULL);
}

static void add_guinier(const Explorer *explorer, const IntensityChoices *choices, Chart *chart,
                        const Gyration *gyration)
{
    static const char *const radii[] = {"Rg", "Rc", "Rt"};
    const GuinierForm form = choices->form;
    const Guinier fit = form == GUINIER_SPHERE
                            ? gyration->fit
                            : guinier_section(live_readings(explorer), form, choices->limit);
    if (isnan(fit.radius)) {
        if (form != GUINIER_SPHERE || (isnan(gyration->radius) && !isnan(gyration->forward)))
            chart_fact(chart, "", "no Guinier region of this form");
        return;
    }
    add_line(chart, &fit, form);
    chart_fact(chart, radii[form], "%s (q%s ≤ %g)",
               label_quantity(explorer, fit.radius, DIGITS, "Ang").text, radii[form],
               choices->limit);
    chart_fact(chart, "fit over q", "%s to %s",
               pretty_number(fit.q_low * chart->lens.x_factor, 3).text,
               label_quantity(explorer, fit.q_high, 3, "1/Ang").text);
    if (form == GUINIER_SPHERE) {
        add_size(explorer, chart, gyration);
        add_quantity(explorer, chart, "intercept", fit.forward, "1/cm");
    } else {
        add_quantity(explorer, chart,
                     form == GUINIER_ROD ? "as a solid rod, radius" : "as a solid sheet, thickness",
                     fit.radius * sqrt(form == GUINIER_ROD ? 2 : 12), "Ang");
    }
}

/* The peak of the plotted curve, which is not that of I. */
static void add_kratky(const Explorer *explorer, Chart *chart, const Gyration *gyration)
{
    const Series *series = figure_primary(&chart->figure);
    const Turn peak = readout_peak((Readings){series->count, series->x, series->y, 0});
    if (chart->normalised && !isnan(peak.q)) {
        chart_fact(
            chart, "peak", "%s at qRg %s, q %s", pretty_number(peak.height, DIGITS).text,
            pretty_number(peak.q, 4).text,
            label_quantity(explorer, lens_source(&chart->lens, peak.q), DIGITS, "1/Ang").text);
    } else if (!isnan(peak.q)) {
        chart_fact(chart, "peak", "%s at q %s", pretty_number(peak.height, DIGITS).text,
                   pretty_number(peak.q, DIGITS).text);
    }
    if (chart->normalised)
        figure_mark(&chart->figure, (Mark){.kind = MARK_POINT, .x = sqrt(3), .y = 3 / M_E},
                    "Guinier's law");
    add_size(explorer, chart, gyration);
}

static void add_porod(Chart *chart, Readings shown)
{
    const double mean = readout_porod(shown) * pow(chart->lens.x_factor, 4);
    chart_fact(chart, "mean q⁴I", "%s", pretty_number(mean, 4).text);
    add_slope(chart, shown);
    figure_mark(&chart->figure, (Mark){.kind = MARK_Y, .y = mean}, NULL);
}

/* Exact once the probe has come; until then from the line. */
static void add_cursor(Explorer *explorer, const Intensity *intensity, Chart *chart)
{
    double q;
    if (!chart_cursor(explorer, &q) || q < 0)
        return;
    const Curve *probe = &intensity->probe;
    const bool exact =
        probe->measurement.count && probe->measurement.x[1] == q && !probe->error.kind;
    const Series line = chart_series(&explorer->curve);
    const Figure logs = {.x.log = true, .y.log = true};
    const double background =
        exact ? probe->sample.settings[PARAMETER_BACKGROUND].value : chart->background;
    double values[3];
    for (int i = 0; i < 3; i++) {
        values[i] =
            exact ? probe->values[i] : figure_value(&logs, &line, q * (1 + (i - 1) * SLOPE_STEP));
        values[i] -= chart->lens.subtract ? background : 0;
    }
    const double slope = log(values[2] / values[0]) / log((1 + SLOPE_STEP) / (1 - SLOPE_STEP));
    chart->figure.has_cursor = true;
    chart->figure.cursor_x = lens_x(&chart->lens, q);
    chart->figure.cursor_y = lens_y(&chart->lens, q, values[1]);
    Pretty unit;
    chart_reading(chart, "q", "%s",
                  pretty_number(q * explorer_unit(explorer, "1/Ang", &unit), 6).text);
    chart_reading(chart, "I", "%s", pretty_number(values[1], exact ? 6 : 3).text);
    chart_reading(chart, "2π/q", "%s", label_quantity(explorer, 2 * M_PI / q, 3, "Ang").text);
    chart_reading(chart, "slope", "%s", pretty_number(rint(100 * slope) / 100, 3).text);
}

/* The worker's answer waits for a pause, so until then the curve itself is asked. At a match point
 * I(0) is only the rounding of a difference. */
static Gyration best_gyration(const Explorer *explorer, const Intensity *intensity)
{
    const Readings live = live_readings(explorer);
    Gyration gyration = readouts_gyration(explorer, intensity);
    if (isnan(gyration.forward) || errand_is_stale(&intensity->gyration)) {
        const Guinier limit = guinier_limit(live);
        if (!isnan(limit.radius))
            gyration = (Gyration){limit.forward, limit.radius, gyration.fit};
    }
    if (fabs(gyration.forward) < 1e-11 * readout_peak(live).height)
        gyration.forward = 0;
    return gyration;
}

void readouts_add(Explorer *explorer, Intensity *intensity, PlotKind kind, Chart *chart)
{
    const Range zoom = chart_zoom(explorer);
    const Readings shown = readings_within(live_readings(explorer), zoom.low, zoom.high);
    const Gyration gyration = best_gyration(explorer, intensity);
    chart->stale = explorer->curve.stale || explorer->curve.coarse ||
                   (errand_is_stale(&intensity->gyration) && !isnan(gyration.forward));
    if (kind == PLOT_GUINIER)
        add_guinier(explorer, &intensity->choices, chart, &gyration);
    else if (kind == PLOT_KRATKY)
        add_kratky(explorer, chart, &gyration);
    else if (kind == PLOT_POROD)
        add_porod(chart, shown);
    else if (kind == PLOT_ZIMM)
        add_size(explorer, chart, &gyration);
    else
        add_overview(explorer, chart, &gyration, intensity->choices.limit, shown);
    add_cursor(explorer, intensity, chart);
}
