#include "tui/views/companion.h"

#include <math.h>

#include "compute/analysis/readout.h"

void companion_request(Explorer *explorer, Companion *companion)
{
    Measurement measurement = explorer_measurement(explorer);
    if (!measurement.count)
        return;
    measurement.resolution = companion->setup.resolution;
    measurement.multiple = companion->setup.multiple;
    companion->asked = (Range){measurement.x[0], measurement.x[measurement.count - 1]};
    companion->count = measurement.count;
    curve_request(explorer, &companion->curve, &companion->setup.sample, &measurement,
                  PRIORITY_NEXT);
}

bool companion_is_behind(Explorer *explorer, const Companion *companion)
{
    const Measurement live = explorer_measurement(explorer);
    return live.count && (live.count != companion->count || live.x[0] != companion->asked.low ||
                          live.x[live.count - 1] != companion->asked.high);
}

void companion_add(const Companion *companion, Chart *chart, Tone tone, Dash dash,
                   const char *label)
{
    static const double nothing = NAN;
    const Curve *curve = &companion->curve;
    const double background = curve->sample.settings[PARAMETER_BACKGROUND].value;
    const Lens live = chart->lens;
    const char *remark =
        curve->error.kind && curve->error.kind != ERROR_CANCELLED ? " (no curve)" : "";
    Series series = chart_series(curve);
    if (chart->normalised) {
        const Guinier size =
            guinier_limit((Readings){series.count, series.x, series.y, background});
        chart->lens.x_factor = size.radius;
        chart->lens.y_factor = 1 / size.forward;
        remark = series.count && isnan(size.radius) ? " (no Rg)" : remark;
    }
    if (*remark || !series.count)
        series = (Series){.x = &nothing, .y = &nothing};
    series.tone = curve->stale ? TONE_STALE : tone;
    series.dash = dash;
    chart_add(chart, series, background, "%s%s", label, remark);
    chart->lens = live;
}
