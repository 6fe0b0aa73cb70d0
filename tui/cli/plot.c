/* `plot`: a curve with its data, or the detector. */
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/analysis/fit.h"
#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/cli/run.h"
#include "tui/cli/subcommands.h"
#include "tui/explorer/drive.h"
#include "tui/plot/output.h"
#include "tui/views/window.h"

enum { PLOT_FILES_MAX = 12, COLUMNS_LEAST = 30, ROWS_LEAST = 8, SIDE_MAX = 1000 };

typedef struct {
    Output output;
    char title[LABEL_SIZE];
    Theme theme;
    Figure figure; /* owns the heat map's numbers too */
    Heat heat;     /* drawn in its place, if it has values */
} Picture;

static bool parse_size(const char *text, Picture *picture, Error *error)
{
    char copy[64];
    char *cross = text_copy(copy, sizeof copy, text) ? strpbrk(copy, "xX:") : NULL;
    if (!cross)
        return FAIL(error, ERROR_USAGE, "--size takes COLUMNSxROWS, such as 100x30");
    *cross = '\0';
    size_t columns, rows;
    if (!quantity_count(copy, "--size: the columns", COLUMNS_LEAST, SIDE_MAX, &columns, error) ||
        !quantity_count(cross + 1, "--size: the rows", ROWS_LEAST, SIDE_MAX, &rows, error))
        return false;
    picture->output.columns = (int)columns;
    picture->output.rows = (int)rows;
    return true;
}

static bool parse_format(const char *path, Format *format, Error *error)
{
    static const char *const foreign[] = {".png", ".pdf", ".jpg", ".jpeg", ".eps", ".ps", ".tif"};
    const char *ending = strrchr(path, '.') ? strrchr(path, '.') : "";
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (strcasecmp(ending, foreign[i]) == 0)
            return FAIL(error, ERROR_USAGE, "--output writes .svg, .csv or text, not %s", ending);
    *format = output_format(path);
    return true;
}

static bool prepare(Picture *picture, const Options *options, Error *error)
{
    const char *path = options->given[OPTION_OUTPUT], *size = options->given[OPTION_SIZE];
    *picture = (Picture){.output = {.title = picture->title,
                                    .theme = options->theme ? &picture->theme : NULL,
                                    .columns = path ? 80 : report_width(),
                                    .rows = 24,
                                    .ascii = report_ascii(options)}};
    return (!path || parse_format(path, &picture->output.format, error)) &&
           (!size || parse_size(size, picture, error)) &&
           (!options->theme || theme_load(&picture->theme, options->theme, error));
}

/* The model, and as many of the changed values as fit. */
static void write_title(const Sample *sample, char title[LABEL_SIZE])
{
    text_copy(title, LABEL_SIZE, sample->composite->expression);
    Slot slots[SLOTS_MAX];
    const size_t count = assign_changes(sample, slots);
    for (size_t i = 0, used = strlen(title); i < count; i++) {
        char name[SLOT_NAME_SIZE], text[VALUE_TEXT_SIZE],
            word[SLOT_NAME_SIZE + VALUE_TEXT_SIZE + 2];
        snprintf(word, sizeof word, " %s=%s", slot_name(sample->composite, slots[i], name),
                 assign_format(sample, slots[i], text));
        if (used + strlen(word) + sizeof " …" > LABEL_SIZE) {
            text_copy(title + used, LABEL_SIZE - used, " …");
            return;
        }
        text_copy(title + used, LABEL_SIZE - used, word);
        used += strlen(word);
    }
}

/* Pixels that are not a square grid are averaged into one. */
static bool draw_detector(Picture *picture, const Run *run, Error *error)
{
    const Measurement *points = &run->measurement;
    double reach = 0;
    for (size_t i = 0; i < points->count; i++)
        reach = fmax(reach, fmax(fabs(points->x[i]), fabs(points->y[i])));
    const size_t side =
        run->scan.side ? run->scan.side : (size_t)fmax(2, 0.7 * sqrt((double)points->count));
    const double edge = (reach > 0 ? reach : 1) * (double)side / (double)(side - 1);
    double *means = figure_numbers(&picture->figure, side * side);
    double *hits = figure_numbers(&picture->figure, side * side);
    if (!means || !hits)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < side * side; i++)
        means[i] = hits[i] = 0;
    for (size_t i = 0; i < points->count; i++) {
        const size_t column = (size_t)(0.5 * (points->x[i] / edge + 1) * (double)side);
        const size_t row = (size_t)(0.5 * (points->y[i] / edge + 1) * (double)side);
        if (column < side && row < side) {
            means[row * side + column] += run->values[i];
            hits[row * side + column]++;
        }
    }
    for (size_t i = 0; i < side * side; i++)
        means[i] = hits[i] > 0 ? means[i] / hits[i] : NAN;
    picture->heat = (Heat){.values = means,
                           .columns = side,
                           .rows = side,
                           .x = {"qx (Å⁻¹)", .range = {-edge, edge}},
                           .y = {"qy (Å⁻¹)", .range = {-edge, edge}},
                           .z = {"I (cm⁻¹)", .log = true}};
    write_title(&run->sample, picture->title);
    return true;
}

static void label_axes(Figure *figure, Axis axis)
{
    static const PlotAxis axes[][2] = {
        [AXIS_Q] = {{"q (Å⁻¹)", .log = true}, {"I (cm⁻¹)", .log = true}},
        [AXIS_SESANS] = {{"ξ (Å)", .zero = true}, {"G(ξ) - G(0) (Å⁻² cm⁻¹)", .zero = true}},
        [AXIS_PAIRS] = {{"r (Å)", .zero = true}, {"p(r) (Å⁻¹ cm⁻¹)", .zero = true}},
        [AXIS_GAMMA] = {{"r (Å)", .zero = true}, {"γ(r)", .zero = true}},
    };
    figure->x = axes[axis][0];
    figure->y = axes[axis][1];
}

static bool add_data(Picture *picture, Run *run, size_t index, Error *error)
{
    const DataSet *set = &run->sets[index];
    const char *path = run->options->files[index];
    if (set->measurement.axis != run->measurement.axis)
        return FAIL(error, ERROR_USAGE, "%s holds %s data, which have no place on this plot", path,
                    data_kind_name(set));
    double *model = figure_numbers(&picture->figure, set->measurement.count);
    if (!model)
        return FAIL_MEMORY(error);
    Misfit misfit = {0};
    if (!instrument_measure(run->instrument, &run->sample, &run->options->method, &set->measurement,
                            model, NULL, error) ||
        !fit_misfit(&(FitData){.set_count = 1, .sets = set}, 0, model, NULL, &misfit, error))
        return false;
    const Series series = {set->measurement.x,
                           set->value,
                           set->error,
                           set->measurement.count,
                           SERIES_POINTS,
                           tone_data(index),
                           .dash = (Dash)(index % DASH_COUNT)};
    figure_add(&picture->figure, series, "%.80s  χ²/N %s", basename(path),
               pretty_number(misfit.chi2 / (double)misfit.points, 3).text);
    return true;
}

static bool draw_curve(Picture *picture, Run *run, Error *error)
{
    Figure *figure = &picture->figure;
    const size_t count = run->measurement.count;
    double *x = figure_numbers(figure, count), *y = figure_numbers(figure, count);
    if (!x || !y)
        return FAIL_MEMORY(error);
    memcpy(x, run->measurement.x, count * sizeof *x);
    memcpy(y, run->values, count * sizeof *y);
    gsl_sort2(x, 1, y, 1, count);
    write_title(&run->sample, picture->title);
    label_axes(figure, run->measurement.axis);
    figure_add(figure, (Series){.x = x, .y = y, .count = count, .tone = TONE_CURVE}, "%s",
               run->file_count ? "model" : "");
    for (size_t i = 0; i < run->file_count; i++)
        if (!add_data(picture, run, i, error))
            return false;
    return true;
}

static bool write_picture(const void *context, FILE *out, Error *error)
{
    const Picture *picture = context;
    return output_write(&picture->output, picture->heat.values ? NULL : &picture->figure,
                        &picture->heat, out, error);
}

static bool deliver(const Picture *picture, const Options *options, Error *error)
{
    const char *path = options->given[OPTION_OUTPUT];
    return path ? report_to_file(path, write_picture, picture, error)
                : write_picture(picture, stdout, error);
}

static bool plot_measurement(Picture *picture, const Options *options, Error *error)
{
    Run run;
    const bool drawn = run_open(&run, options, PLOT_FILES_MAX, error) && run_measure(&run, error) &&
                       (run.measurement.axis == AXIS_DETECTOR ? draw_detector(picture, &run, error)
                                                              : draw_curve(picture, &run, error));
    if (drawn)
        run_warn(&run);
    const bool done = drawn && deliver(picture, options, error);
    figure_free(&picture->figure);
    run_free(&run);
    return done;
}

typedef struct {
    Picture *picture;
    const Explorer *explorer;
    bool taken, done;
    Error *error;
} Snapshot;

/* The view's numbers last only for this call. */
static void take_snapshot(void *context, const Figure *figure, const Heat *heat)
{
    Snapshot *snapshot = context;
    Picture *picture = snapshot->picture;
    if (snapshot->taken || (figure && !figure->series_count))
        return;
    if (figure)
        picture->figure = *figure;
    else
        picture->heat = *heat;
    write_title(&snapshot->explorer->setup.sample, picture->title);
    snapshot->taken = true;
    snapshot->done = deliver(picture, snapshot->explorer->options, snapshot->error);
}

static bool snap_view(Picture *picture, Explorer *explorer, Error *error)
{
    Grid grid = {0};
    if (!grid_resize(&grid, 160, 50))
        return FAIL_MEMORY(error);
    explorer->method.widen = true;
    explorer_draw(explorer, &grid);
    const bool started = explorer_start(explorer, error);
    /* Twice: drawing the first results may ask for more. */
    for (int i = 0; started && i < 2; i++) {
        explorer_settle(explorer);
        explorer_draw(explorer, &grid);
    }
    grid_free(&grid);
    if (!started)
        return false;
    const Curve *curve = explorer->view_curve.serial ? &explorer->view_curve : &explorer->curve;
    if (curve->error.kind != ERROR_NONE) {
        *error = curve->error;
        return false;
    }
    report_notes(explorer->options, &curve->report.notes);
    Snapshot snapshot = {picture, explorer, .error = error};
    if (!window_rehearse(explorer, &grid, take_snapshot, &snapshot))
        return FAIL_MEMORY(error);
    grid_free(&grid);
    if (!snapshot.taken)
        return FAIL(error, ERROR_USAGE, "the %s view has nothing to plot for %s",
                    explorer->view->name, explorer->setup.sample.composite->expression);
    return snapshot.done;
}

/* Any view of the explorer, which runs for this without a terminal. */
static bool plot_view(Picture *picture, const Options *options, Error *error)
{
    if (options->given[OPTION_QXY] || options->given[OPTION_R] || options->order)
        return FAIL(error, ERROR_USAGE, "--view cannot be used with --qxy, --r or --order");
    Run run; /* the explorer would only warn of some mistakes, and on its own screen */
    const bool usable = run_open(&run, options, PLOT_FILES_MAX, error);
    run_free(&run);
    Explorer *explorer = usable ? explorer_create(options, error) : NULL;
    if (!explorer)
        return false;
    const bool done = snap_view(picture, explorer, error);
    explorer_free(explorer);
    return done;
}

bool plot_main(const Options *options, Error *error)
{
    Picture picture;
    return prepare(&picture, options, error) &&
           (options->view ? plot_view : plot_measurement)(&picture, options, error);
}
