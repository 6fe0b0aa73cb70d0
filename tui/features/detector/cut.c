/* Sector and annular cuts. The model is evaluated along them, so they are finer than the map. */
#include "tui/features/detector/detector.h"
#include "tui/views/legend.h"

const char *const cut_names[CUT_COUNT] = {"off", "sector", "annulus"};

/* Points along each kind of cut, and across it. The second is odd, so one lies on its middle. */
static const struct {
    size_t along, across;
} meshes[CUT_COUNT] = {[CUT_SECTOR] = {120, 25}, [CUT_ANNULUS] = {241, 9}};

enum { PROBES_MAX = 1 + 120 * 25 };

static size_t probe_count(CutKind kind)
{
    return 1 + meshes[kind].along * meshes[kind].across;
}

static void polar(double q, double azimuth, double *x, double *y)
{
    *x = q * cos(radians(azimuth));
    *y = q * sin(radians(azimuth));
}

/* `along` runs from 0 to 1, and `across` from -1/2 to 1/2. */
static void cut_point(const Cut *cut, double q_max, double along, double across, double *x,
                      double *y)
{
    if (cut->kind == CUT_SECTOR)
        polar(q_max * along, cut->azimuth + across * cut->sector_width, x, y);
    else
        polar(cut->q * (1 + across * cut->ring_width), 360 * along, x, y);
}

static double along_at(CutKind kind, size_t i)
{
    const double count = (double)meshes[kind].along;
    return kind == CUT_SECTOR ? ((double)i + 1) / count : (double)i / (count - 1);
}

void cut_request(Explorer *explorer, Detector *detector, Measurement measurement)
{
    const Cut *cut = &detector->cut;
    if (!detector->cursor && cut->kind == CUT_NONE) {
        curve_free(explorer, &detector->probe);
        return;
    }
    const double q_max = detector_q_max(explorer, detector);
    const size_t across = meshes[cut->kind].across;
    double x[PROBES_MAX], y[PROBES_MAX];
    polar(cut->q, cut->azimuth, x, y);
    for (size_t i = 0; i < meshes[cut->kind].along; i++)
        for (size_t k = 0; k < across; k++)
            cut_point(cut, q_max, along_at(cut->kind, i), ((double)k + 0.5) / (double)across - 0.5,
                      x + 1 + i * across + k, y + 1 + i * across + k);
    measurement.count = probe_count(cut->kind);
    measurement.x = x;
    measurement.y = y;
    curve_request(explorer, &detector->probe, &explorer->setup.sample, &measurement, PRIORITY_NEXT);
}

/* The mean across the cut, by area. */
static void add_means(const Curve *probe, CutKind kind, Chart *chart)
{
    const size_t count = meshes[kind].along, across = meshes[kind].across;
    const Measurement *points = &probe->measurement;
    double *x = figure_numbers(&chart->figure, count), *y = figure_numbers(&chart->figure, count);
    if (points->count != probe_count(kind) || !x || !y)
        return;
    for (size_t i = 0; i < count; i++) {
        double sum = 0, weights = 0;
        for (size_t k = 1 + i * across; k <= (i + 1) * across; k++) {
            const double q = hypot(points->x[k], points->y[k]), weight = q > 0 ? q : 1;
            sum += weight * probe->values[k];
            weights += weight;
        }
        x[i] = kind == CUT_SECTOR ? weights / (double)across : 360 * along_at(kind, i);
        y[i] = sum / weights;
    }
    const Series series = {x, y, .count = count, .tone = probe->stale ? TONE_STALE : TONE_CURVE};
    chart_add(chart, series, 0, NULL);
}

void cut_draw(Explorer *explorer, const Detector *detector, Grid *grid, Rect rect)
{
    const Cut *cut = &detector->cut;
    Chart chart = {.figure.y = {"I (cm⁻¹)", .log = true}, .axis = AXIS_DETECTOR};
    PlotAxis *x = &chart.figure.x;
    char label[LABEL_SIZE] = "";
    if (cut->kind == CUT_SECTOR) {
        chart.lens.x_factor = label_axis(explorer, x, "q", "1/Ang");
        x->range = (Range){0, chart.lens.x_factor * detector_q_max(explorer, detector)};
        label_append(label, "sector %s° ± %s°", pretty_number(cut->azimuth, 4).text,
                     pretty_number(cut->sector_width / 2, 3).text);
    } else {
        *x = (PlotAxis){"azimuth (°)", .range = {0, 360}};
        label_append(label, "annulus %s ± %s %%", label_quantity(explorer, cut->q, 3, "1/Ang").text,
                     pretty_number(50 * cut->ring_width, 3).text);
    }
    add_means(&detector->probe, cut->kind, &chart);
    if (detector->cursor)
        chart_mark(
            &chart,
            (Mark){MARK_X, cut->kind == CUT_SECTOR ? cut->q : cut->azimuth, .tone = TONE_CURSOR},
            NULL);
    chart_show(explorer, &chart, grid, rect);
    /* In the row of the y axis' label, where it hides nothing. */
    const int taken = glyphs_width(chart.figure.y.label, grid->ascii) + 3;
    grid_text_right(grid, rect.x + taken, rect.y, rect.width - taken, STYLE(TONE_VALUE), label);
}

void cut_outline(const Cut *cut, double q_max, double factor, Outline *outline)
{
    for (size_t edge = 0; edge < 2; edge++) {
        double *x = outline->x[edge], *y = outline->y[edge];
        for (size_t i = 0; i < OUTLINE_POINTS; i++) {
            cut_point(cut, q_max, (double)i / (OUTLINE_POINTS - 1), (double)edge - 0.5, x + i,
                      y + i);
            x[i] *= factor;
            y[i] *= factor;
        }
        outline->lines[edge] = (Series){x, y, .count = OUTLINE_POINTS, .dash = DASH_DOTTED};
    }
}
