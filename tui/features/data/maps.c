/* The view of 2-D data: the detector, the model at its pixels, and the residuals. */
#include <math.h>
#include <stdlib.h>

#include "tui/features/data/state.h"

enum { MAP_COLUMNS_LEAST = 36, MAP_ROWS_LEAST = 12 };

/* Where only one map fits, the first form has the data on its left half and the model on its
 * right, and the others are the layers, from the last. */
enum { FORM_HALVES, FORM_COUNT = 1 + LAYER_COUNT };

static const char *const titles[LAYER_COUNT] = {"data", "model", "(data - model)/σ"};

static const double RESIDUAL_REACH = 5;

static Heat heat_of(const Explorer *explorer, DataState *data, const Picture *picture, Layer layer)
{
    Pretty unit;
    const double factor = explorer_unit(explorer, "1/Ang", &unit);
    Heat heat = {.values = picture->image[LAYER_DATA],
                 .columns = picture->side,
                 .rows = picture->side,
                 .x = {.range = {factor * picture->qx.low, factor * picture->qx.high}},
                 .y = {.range = {factor * picture->qy.low, factor * picture->qy.high}},
                 .z = {"I (cm⁻¹)", .log = true}};
    snprintf(heat.title, sizeof heat.title, "%s", titles[layer]);
    snprintf(heat.x.label, sizeof heat.x.label, "qx (%s)", unit.text);
    snprintf(heat.y.label, sizeof heat.y.label, "qy");
    heat_hold(&heat, &data->map_held); /* the model has the colours of the data */
    heat.values = picture->image[layer];
    if (layer == LAYER_RESIDUALS) {
        heat.diverging = true;
        heat.z = (PlotAxis){"σ", .range = {-RESIDUAL_REACH, RESIDUAL_REACH}};
    }
    return heat;
}

static void show(Explorer *explorer, const Heat *heat, Grid *grid, Rect rect)
{
    const Rect top = rect_cut_top(&rect, 1);
    const Rect area = chart_show_heat(explorer, heat, grid, rect);
    grid_text_centred(grid, area.x, top.y, area.width, STYLE(TONE_TITLE), heat->title);
}

static void show_halves(Explorer *explorer, DataState *data, const Picture *picture, Grid *grid,
                        Rect rect)
{
    const size_t side = picture->side;
    double *values = malloc(side * side * sizeof *values);
    if (!values)
        return;
    for (size_t i = 0; i < side * side; i++)
        values[i] = picture->image[i % side < side / 2 ? LAYER_DATA : LAYER_MODEL][i];
    Heat heat = heat_of(explorer, data, picture, LAYER_DATA);
    heat.values = values;
    snprintf(heat.title, sizeof heat.title, "data │ model");
    show(explorer, &heat, grid, rect);
    free(values);
}

/* How many maps go in a row so that all three are largest; 0 if they do not fit. */
static int maps_across(Rect rect)
{
    int best = 0, best_size = 0;
    for (int across = LAYER_COUNT; across >= 2; across--) {
        const int width = rect.width / across, height = rect.height / (across == 2 ? 2 : 1);
        const int size = (int)fmin(width - MAP_COLUMNS_LEAST, 2 * (height - MAP_ROWS_LEAST)) + 1;
        if (size > best_size) {
            best = across;
            best_size = size;
        }
    }
    return best;
}

static void draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    DataState *data = state;
    const int set = selection_find(&data->selection, AXIS_DETECTOR);
    if (set < 0) {
        char text[LABEL_SIZE];
        snprintf(text, sizeof text, "No 2-D data are open: %s opens a NIST or NXcanSAS file.",
                 explorer_key(explorer, "prompt data "));
        grid_wrap(grid, rect_inset(rect, 2, 1), 0, STYLE(TONE_DIM), text);
        return;
    }
    const Picture *picture = &data->comparison.pictures[set];
    const int across = maps_across(rect);
    if (picture->side == 0)
        return;
    if (!across && data->map == FORM_HALVES) {
        show_halves(explorer, data, picture, grid, rect);
        return;
    }
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        const Heat heat = heat_of(explorer, data, picture, (Layer)layer);
        if (across) {
            const int width = rect.width / across, height = rect.height / (across == 2 ? 2 : 1);
            show(explorer, &heat, grid,
                 (Rect){rect.x + layer % across * width, rect.y + layer / across * height, width,
                        height});
        } else if ((size_t)layer == LAYER_COUNT - data->map) {
            show(explorer, &heat, grid, rect);
        }
    }
}

/* The maps come with the comparison. One pixel is asked for here, which unfolds the angles. */
static bool measure(Explorer *explorer, void *state, const View *view, Measurement *measurement)
{
    (void)explorer, (void)view;
    const DataState *data = state;
    const int set = selection_find(&data->selection, AXIS_DETECTOR);
    if (set < 0 || data->selection.sets[set].measurement.count == 0)
        return false;
    const Measurement *pixels = &data->selection.sets[set].measurement;
    *measurement = (Measurement){.axis = AXIS_DETECTOR, .count = 1, .x = pixels->x, .y = pixels->y};
    return true;
}

static void again(Explorer *explorer, void *state, const View *view)
{
    (void)explorer, (void)view;
    DataState *data = state;
    data->map = (data->map + 1) % FORM_COUNT;
}

static void caption(Explorer *explorer, void *state, const View *view, char *text, size_t size)
{
    (void)explorer;
    const DataState *data = state;
    const int set = selection_find(&data->selection, AXIS_DETECTOR);
    snprintf(text, size, "%s", set < 0 ? view->title : data->labels[set]);
}

const View data_views[] = {
    {"data2d", "2-D data", "Detector data, the model and residuals", .order = 105, .draw = draw,
     .measure = measure, .again = again, .caption = caption},
    {0},
};
