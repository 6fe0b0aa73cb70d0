/* Lays out and draws the map, with the sketch, the cut and the cursor's read-out around it. */
#include "tui/features/detector/detector.h"

enum {
    SKETCH_COLUMNS = 14,
    SKETCH_COLUMNS_MAX = 28,
    SKETCH_ROWS = 5,
    SKETCH_ROWS_MAX = 12,
    CUT_COLUMNS = 40,
    CUT_ROWS = 8,
    MAP_MIN = 8, /* pixels: nothing else is given room at the cost of a smaller map */
};

typedef struct {
    Rect map, sketch, cut, readout;
} Layout;

static int map_pixels(Rect rect)
{
    return heat_area(&(Heat){0}, rect).width;
}

/* Shrinks the rectangle to what its map needs on the side given, and gives the rest. */
static Rect spare(Rect *map, bool right)
{
    const int pixels = map_pixels(*map);
    Rect tight = *map;
    int *length = right ? &tight.width : &tight.height;
    while (*length > 0 && map_pixels(tight) == pixels && pixels > 0)
        --*length;
    return right ? rect_cut_right(map, map->width - tight.width - 1)
                 : rect_cut_bottom(map, map->height - tight.height - 1);
}

/* Takes a place from the map, on whichever side leaves the map larger. */
static Rect make_room(Rect *map, int columns, int rows)
{
    Rect beside = *map, above = *map;
    rect_cut_right(&beside, columns);
    rect_cut_bottom(&above, rows);
    const bool right = map_pixels(beside) >= map_pixels(above);
    Rect kept = right ? beside : above;
    if (map_pixels(kept) < MAP_MIN)
        return (Rect){0};
    spare(&kept, right);
    return right ? rect_cut_right(map, map->width - kept.width)
                 : rect_cut_bottom(map, map->height - kept.height);
}

static Layout lay_out(const Explorer *explorer, const Detector *detector, Rect rect)
{
    Layout layout = {.readout = rect_cut_bottom(&rect, rect.height > 8)};
    layout.map = rect;
    if (detector->cut.kind != CUT_NONE)
        layout.cut = make_room(&layout.map, (int)fmax(CUT_COLUMNS, 0.4 * rect.width),
                               (int)fmax(CUT_ROWS, 0.35 * rect.height));
    if (!sketch_wanted(explorer))
        return layout;
    if (layout.cut.height >= 2 * CUT_ROWS + SKETCH_ROWS)
        layout.sketch = rect_cut_top(&layout.cut, layout.cut.height / 3);
    else
        layout.sketch = make_room(&layout.map, SKETCH_COLUMNS, SKETCH_ROWS);
    if (layout.sketch.height > SKETCH_ROWS_MAX && layout.sketch.width > SKETCH_COLUMNS_MAX)
        layout.sketch.width = SKETCH_COLUMNS_MAX;
    return layout;
}

int detector_pixels(const Explorer *explorer, const Detector *detector, Rect rect)
{
    return map_pixels(lay_out(explorer, detector, rect).map);
}

static void draw_readout(const Explorer *explorer, const Detector *detector, Grid *grid, Rect line)
{
    if (!detector->cursor) {
        const char *cursor = explorer_key(explorer, "pixel"), *cut = explorer_key(explorer, "cut");
        const char *keys[][2] = {{cursor, "cursor"},
                                 {cut[0] ? cut : explorer_key(explorer, "view detector"), "cuts"},
                                 {explorer_key(explorer, "detector in"), "closer"},
                                 {explorer_key(explorer, "detector out"), "wider"}};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            if (!keys[i][0][0])
                continue;
            grid_append(grid, &line, STYLE(TONE_KEY), " %s ", keys[i][0]);
            grid_append(grid, &line, STYLE(TONE_DIM), "%s ", keys[i][1]);
        }
        return;
    }
    const Curve *probe = &detector->probe;
    if (probe->measurement.count == 0)
        return;
    Pretty unit;
    const double factor = explorer_unit(explorer, "1/Ang", &unit);
    const double x = factor * probe->measurement.x[0], y = factor * probe->measurement.y[0];
    const double q = hypot(x, y);
    const struct {
        const char *name;
        double value;
        const char *unit;
    } facts[] = {
        {"I", probe->values[0], ""},
        {"qx", fabs(x) > 1e-9 * q ? x : 0, ""},
        {"qy", fabs(y) > 1e-9 * q ? y : 0, ""},
        {"|q|", q, ""},
        {"azimuth", detector->cut.azimuth, "°"},
        {"2π/q", 2 * M_PI / q, ""},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const Pretty number = pretty_number(facts[i].value, i == 0 ? 4 : 3);
        if (glyphs_width(facts[i].name, grid->ascii) + glyphs_width(number.text, grid->ascii) + 3 >
            line.width)
            break;
        grid_append(grid, &line, STYLE(TONE_DIM), " %s ", facts[i].name);
        grid_append(grid, &line, STYLE(probe->stale ? TONE_STALE : TONE_VALUE), "%s%s ",
                    number.text, facts[i].unit);
    }
}

/* The image that has arrived, which may be of an earlier size or range. */
static Heat heat_of(const Explorer *explorer, const Detector *detector, double factor,
                    const char *unit)
{
    const Measurement *image = &explorer->view_curve.measurement;
    const size_t side = (size_t)lround(sqrt((double)image->count));
    static const double blank = NAN;
    const bool ready = side > 1;
    const double edge = factor * (ready ? -image->x[0] * (double)side / (double)(side - 1)
                                        : detector_q_max(explorer, detector));
    Heat heat = {.values = ready ? explorer->view_curve.values : &blank,
                 .columns = ready ? side : 1,
                 .rows = ready ? side : 1,
                 .x.range = {-edge, edge},
                 .y.range = {-edge, edge},
                 .z = {"I (cm⁻¹)", .log = true},
                 .has_cursor = detector->cursor,
                 .cursor_x = factor * detector->cut.q * cos(radians(detector->cut.azimuth)),
                 .cursor_y = factor * detector->cut.q * sin(radians(detector->cut.azimuth))};
    snprintf(heat.x.label, LABEL_SIZE, "qx (%s)", unit);
    snprintf(heat.y.label, LABEL_SIZE, "qy (%s)", unit);
    return heat;
}

void detector_draw(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    Detector *detector = state;
    const Layout layout = lay_out(explorer, detector, rect);
    Pretty unit;
    const double factor = explorer_unit(explorer, "1/Ang", &unit);
    Heat heat = heat_of(explorer, detector, factor, unit.text);
    if (heat.columns > 1)
        heat_hold(&heat, &detector->bar);
    detector->shown = (Heat){.x = heat.x, .y = heat.y};
    detector->area = heat_area(&heat, lay_out(explorer, detector, explorer->view_rect).map);

    Outline outline;
    if (detector->cut.kind != CUT_NONE) {
        cut_outline(&detector->cut, detector_q_max(explorer, detector), factor, &outline);
        heat.lines = outline.lines;
        heat.line_count = COUNT_OF(outline.lines);
    }
    chart_show_heat(explorer, &heat, grid, layout.map);
    if (layout.cut.width > 0)
        cut_draw(explorer, detector, grid, layout.cut);
    if (layout.sketch.width > 0)
        sketch_draw(explorer, grid, layout.sketch);
    draw_readout(explorer, detector, grid, layout.readout);
}
