/* The detector view: its commands, keys and what it asks to be computed. */
#include "tui/features/detector/detector.h"

#include <string.h>

#include "compute/instrument/multiple.h"
#include "compute/model/quantity.h"

enum {
    PIXELS_DOUBLED = 64, /* a map of up to this many pixels averages 2 x 2 points in each */
    ORDERS_CYCLED = 4,
    AZIMUTH_STEP = 5,
};

static const double q_least = 1e-7, q_most = 100;

static bool is(const char *word, const char *keyword)
{
    return word && strcmp(word, keyword) == 0;
}

/* The model's whole range would put its finer fringes between the pixels. */
double detector_q_max(const Explorer *explorer, const Detector *detector)
{
    if (detector->q_max > 0)
        return detector->q_max;
    const Setup *setup = &explorer->setup;
    return setup->q_max > 0 ? setup->q_max : 0.4 * setup->sample.composite->q_max;
}

static Measurement on_detector(Explorer *explorer, const Detector *detector)
{
    const Measurement curve = explorer_measurement(explorer);
    return (Measurement){.axis = AXIS_DETECTOR,
                         .resolution.pinhole = curve.resolution.pinhole,
                         .multiple = curve.multiple,
                         .order = curve.multiple > 0 ? detector->order : 0};
}

static bool measure(Explorer *explorer, void *state, const View *view, Measurement *measurement)
{
    (void)view;
    Detector *detector = state;
    const size_t pixels = (size_t)fmax(detector_pixels(explorer, detector, explorer->view_rect), 2);
    const size_t side = detector->side            ? detector->side
                        : pixels > PIXELS_DOUBLED ? pixels
                                                  : 2 * pixels;
    scan_free(&detector->pixels);
    detector->pixels = (Scan){.kind = SCAN_SQUARE,
                              .max = detector_q_max(explorer, detector),
                              .side = side,
                              .count = side * side};
    Error error;
    if (!scan_fill(&detector->pixels, &error)) {
        explorer_fail(explorer, &error);
        return false;
    }
    *measurement = on_detector(explorer, detector);
    measurement->count = detector->pixels.count;
    measurement->x = detector->pixels.x;
    measurement->y = detector->pixels.y;
    return true;
}

static void probe(Explorer *explorer, Detector *detector)
{
    if (explorer_shows(explorer, "detector"))
        cut_request(explorer, detector, on_detector(explorer, detector));
    else
        curve_free(explorer, &detector->probe);
}

static bool refresh(Explorer *explorer, Detector *detector)
{
    if (explorer_shows(explorer, "detector"))
        explorer_refresh(explorer);
    probe(explorer, detector);
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    Detector *detector = state;
    if (changed & CHANGED_MODEL)
        detector->bar = (Range){0};
    scan_free(&detector->pixels);
    if (changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD | CHANGED_VIEW))
        probe(explorer, detector);
}

/* Keeps the cursor on the map; a new one starts half way out. */
static void place_cursor(const Explorer *explorer, Detector *detector, double q, double azimuth)
{
    const double q_max = detector_q_max(explorer, detector), angle = radians(azimuth);
    const double edge = q_max / fmax(fabs(cos(angle)), fabs(sin(angle)));
    detector->cut.q = isnan(q) ? q_max / 2 : fmin(fmax(q, 0), edge);
    detector->cut.azimuth = azimuth - 360 * floor(azimuth / 360);
}

static void place_at(const Explorer *explorer, Detector *detector, double x, double y)
{
    const double q_max = detector_q_max(explorer, detector);
    x = fabs(x) < 1e-9 * q_max ? 0 : fmin(fmax(x, -q_max), q_max);
    y = fabs(y) < 1e-9 * q_max ? 0 : fmin(fmax(y, -q_max), q_max);
    place_cursor(explorer, detector, hypot(x, y), atan2(y, x) * 180 / M_PI);
}

/* Along x and y by a cell; with a cut, round the beam and away from it. */
static void move_cursor(const Explorer *explorer, Detector *detector, int right, int up)
{
    const Cut *cut = &detector->cut;
    const double cells = fmax(detector_pixels(explorer, detector, explorer->view_rect), 2);
    const double step = 2 * detector_q_max(explorer, detector) / cells;
    if (cut->kind != CUT_NONE)
        place_cursor(explorer, detector, cut->q + up * step / 2,
                     right ? (rint(cut->azimuth / AZIMUTH_STEP) + right) * AZIMUTH_STEP
                           : cut->azimuth);
    else
        place_at(explorer, detector, cut->q * cos(radians(cut->azimuth)) + right * step,
                 cut->q * sin(radians(cut->azimuth)) + up * step);
}

/* A saved state may hold a cursor or a cut from before the detector shrank. That is no reason to
 * refuse the state: they move to the edge. */
static double q_accepted(const Explorer *explorer, const Detector *detector)
{
    return explorer->origin >= ORIGIN_STATE ? INFINITY : detector_q_max(explorer, detector);
}

static bool run_pixel(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Detector *detector = state;
    const char *word = arguments->words[0];
    const int right = is(word, "right") - is(word, "left"), up = is(word, "up") - is(word, "down");
    double x, y;
    if (arguments->count == 2) {
        if (!quantity_parse(word, "1/Ang", &x, error) ||
            !quantity_parse(arguments->words[1], "1/Ang", &y, error))
            return false;
        if (fmax(fabs(x), fabs(y)) > q_accepted(explorer, detector) * (1 + 1e-9))
            return FAIL(error, ERROR_USAGE,
                        "that pixel is off the detector, which ends at %g 1/Ang",
                        detector_q_max(explorer, detector));
        place_at(explorer, detector, x, y);
        detector->cursor = true;
    } else if (right || up) {
        place_cursor(explorer, detector, detector->cut.q, detector->cut.azimuth);
        if (detector->cursor || detector->cut.kind != CUT_NONE)
            move_cursor(explorer, detector, right, up);
        detector->cursor = true;
    } else if (command_switch(arguments, &detector->cursor, error))
        place_cursor(explorer, detector, detector->cut.q, detector->cut.azimuth);
    else
        return FAIL(error, ERROR_USAGE, "pixel takes QX QY, left, right, up, down, on or off");
    probe(explorer, detector);
    return true;
}

static void set_cut(Explorer *explorer, Detector *detector, CutKind kind)
{
    if (kind != detector->cut.kind && explorer_shows(explorer, "detector"))
        chart_refit(explorer);
    detector->cut.kind = kind;
    place_cursor(explorer, detector, detector->cut.q, detector->cut.azimuth);
    refresh(explorer, detector);
}

static void next_cut(Explorer *explorer, void *state, const View *view)
{
    (void)view;
    Detector *detector = state;
    set_cut(explorer, detector, (detector->cut.kind + 1) % CUT_COUNT);
}

/* Reads where a cut lies and how wide it is, as far as the words say. */
static bool parse_cut(const Arguments *arguments, double q_max, Cut *cut, Error *error)
{
    const bool sector = cut->kind == CUT_SECTOR;
    if (arguments->count > 1 && !quantity_parse(arguments->words[1], sector ? "degrees" : "1/Ang",
                                                sector ? &cut->azimuth : &cut->q, error))
        return false;
    if (arguments->count > 2 &&
        !quantity_parse(arguments->words[2], sector ? "degrees" : "",
                        sector ? &cut->sector_width : &cut->ring_width, error))
        return false;
    if (!sector && arguments->count > 1 && !(cut->q >= 0 && cut->q <= M_SQRT2 * q_max))
        return FAIL(error, ERROR_USAGE, "the annulus must lie on the detector: 0 to %g 1/Ang",
                    q_max);
    if (!(cut->sector_width >= 0 && cut->sector_width <= 360))
        return FAIL(error, ERROR_USAGE, "a sector is 0 to 360 degrees wide");
    if (!(cut->ring_width >= 0 && cut->ring_width <= 2))
        return FAIL(error, ERROR_USAGE, "an annulus is 0 to 200%% of its q wide, such as 10%%");
    return true;
}

static bool run_cut(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Detector *detector = state;
    Cut cut = detector->cut;
    const char *word = arguments->words[0];
    if (is(word, "wider") || is(word, "narrower")) {
        const double ratio = is(word, "wider") ? 2 : 0.5;
        if (cut.kind == CUT_SECTOR)
            detector->cut.sector_width = fmin(fmax(cut.sector_width * ratio, 1.25), 360);
        else if (cut.kind == CUT_ANNULUS)
            detector->cut.ring_width = fmin(fmax(cut.ring_width * ratio, 0.0125), 1.6);
        probe(explorer, detector);
        return true;
    }
    for (cut.kind = CUT_NONE; cut.kind < CUT_COUNT && !is(word, cut_names[cut.kind]);)
        cut.kind++;
    if (cut.kind == CUT_COUNT)
        return FAIL(error, ERROR_USAGE, "cut takes sector, annulus, wider, narrower or off");
    if (cut.kind != CUT_NONE && !parse_cut(arguments, q_accepted(explorer, detector), &cut, error))
        return false;
    const CutKind kind = cut.kind;
    cut.kind = detector->cut.kind;
    detector->cut = cut;
    set_cut(explorer, detector, kind);
    return true;
}

static bool run_detector(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Detector *detector = state;
    const char *word = arguments->words[0];
    const double q_max = detector_q_max(explorer, detector);
    Scan scan = {0};
    if (is(word, "in") || is(word, "out"))
        detector->q_max = fmin(fmax(q_max * pow(2, is(word, "in") ? -0.5 : 0.5), q_least), q_most);
    else if (is(word, "refit")) {
        detector->bar = (Range){0};
        chart_refit(explorer);
    } else if (is(word, "auto")) {
        detector->q_max = 0;
        detector->side = 0;
    } else if (scan_parse_square(word, &scan, error)) {
        detector->q_max = scan.max;
        detector->side = strchr(word, ':') ? scan.side : 0;
        scan_free(&scan);
    } else
        return false;
    if (!isnan(detector->cut.q))
        place_cursor(explorer, detector, detector->cut.q, detector->cut.azimuth);
    return refresh(explorer, detector);
}

static bool run_order(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Detector *detector = state;
    const char *word = arguments->words[0];
    if (is(word, "next") && explorer->setup.multiple == 0)
        return FAIL(error, ERROR_USAGE, "there is one order while multiple is 0; %s turns it on",
                    explorer_key(explorer, "thick"));
    if (is(word, "next"))
        detector->order = detector->order < ORDERS_CYCLED ? detector->order + 1 : 0;
    else if (is(word, "all"))
        detector->order = 0;
    else if (!quantity_count(word, "the order", 1, MULTIPLE_ORDER_MAX, &detector->order, error))
        return false;
    return refresh(explorer, detector);
}

static void mouse(Explorer *explorer, void *state, const View *view, Mouse event)
{
    (void)view;
    Detector *detector = state;
    const Rect area = detector->area;
    Error error;
    if (event.action == MOUSE_WHEEL_UP || event.action == MOUSE_WHEEL_DOWN)
        explorer_commandf(explorer, &error, "detector %s",
                          event.action == MOUSE_WHEEL_UP ? "in" : "out");
    else if (rect_contains(area, event.x, event.y)) {
        Pretty unit;
        const double factor = explorer_unit(explorer, "1/Ang", &unit);
        const double across = (event.x - area.x + 0.5) / area.width;
        const double up = 1 - (event.y - area.y + 0.5) / area.height;
        place_at(explorer, detector, axis_value(&detector->shown.x, across) / factor,
                 axis_value(&detector->shown.y, up) / factor);
        detector->cursor = true;
        probe(explorer, detector);
    }
}

static void caption(Explorer *explorer, void *state, const View *view, char *text, size_t size)
{
    const Detector *detector = state;
    const Resolution *resolution = &explorer->setup.resolution;
    const char *slit = resolution->slit_length > 0 || resolution->slit_width > 0 ? ", no slit" : "";
    if (detector->order && explorer->setup.multiple > 0)
        snprintf(text, size, "%s, order %zu%s", view->title, detector->order, slit);
    else
        snprintf(text, size, "%s%s", view->title, slit);
}

static bool start(Explorer *explorer, void *state, Error *error)
{
    Detector *detector = state;
    const Options *options = explorer->options;
    const Scan *scan = &options->scan;
    if (!options->given[OPTION_DETECTOR])
        return true;
    detector->q_max = scan->max;
    detector->side = strchr(options->given[OPTION_DETECTOR], ':') ? scan->side : 0;
    return explorer_shows(explorer, "detector")
               ? refresh(explorer, detector)
               : explorer_command(explorer, ORIGIN_CONFIG, "view detector", error);
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    const Detector *detector = state;
    const Cut *cut = &detector->cut;
    char first[NUMBER_TEXT_SIZE], second[NUMBER_TEXT_SIZE];
    if (detector->q_max > 0) {
        fprintf(out, "detector %s", quantity_format(detector->q_max, first));
        fprintf(out, detector->side ? ":%zu\n" : "\n", detector->side);
    }
    if (detector->order)
        fprintf(out, "order %zu\n", detector->order);
    if (detector->cursor)
        fprintf(out, "pixel %.12g %.12g\n", cut->q * cos(radians(cut->azimuth)),
                cut->q * sin(radians(cut->azimuth)));
    const bool sector = cut->kind == CUT_SECTOR;
    if (cut->kind != CUT_NONE)
        fprintf(out, "cut %s %s %s\n", cut_names[cut->kind],
                quantity_format(sector ? cut->azimuth : cut->q, first),
                quantity_format(sector ? cut->sector_width : cut->ring_width, second));
}

static void reset(Explorer *explorer, void *state)
{
    Detector *detector = state;
    curve_free(explorer, &detector->probe);
    scan_free(&detector->pixels);
    *detector = (Detector){.cut = {.q = NAN, .sector_width = 20, .ring_width = 0.1}};
}

const Feature detector_feature = {
    .name = "detector",
    .title = "Detector",
    .state_size = sizeof(Detector),
    .commands =
        (const Command[]){
            {"detector", "QMAX[:N]|in|out|auto|refit", "Set the detector's range and pixels",
             .run = run_detector},
            {"pixel", "[QX|left|right|up|down|on|off] [QY]", "The cursor on the detector",
             .run = run_pixel},
            {"cut", "sector|annulus|wider|narrower|off [AT] [WIDTH]",
             "Plot a cut through the detector's cursor", .run = run_cut},
            {"order", "N|next|all", "Show one order of scattering on the detector",
             .run = run_order},
            {0},
        },
    .bindings =
        (const Binding[]){
            {"0", "view detector", .help = "Detector; again for sector and annular cuts"},
            {"c", "pixel", "detector", .help = "Cursor"},
            {",", "pixel left", "detector", .help = "Cursor left; with a cut, clockwise"},
            {".", "pixel right", "detector", .help = "Cursor right; with a cut, anticlockwise"},
            {"<", "pixel down", "detector", .help = "Cursor down; with a cut, inwards"},
            {">", "pixel up", "detector", .help = "Cursor up; with a cut, outwards"},
            {"(", "cut narrower", "detector", .help = "Narrower cut"},
            {")", "cut wider", "detector", .help = "Wider cut"},
            {"+", "detector in", "detector", .help = "A smaller range of q"},
            {"-", "detector out", "detector", .help = "A larger range of q"},
            {"a", "detector refit", "detector", .help = "Fit the colour bar afresh"},
            {"K", "order next", "detector", .help = "Step through the orders of scattering"},
            {0},
        },
    .views =
        (const View[]){
            {.name = "detector",
             .title = "Detector",
             .help = "The 2-D pattern, with cuts through it",
             .order = 100,
             .draw = detector_draw,
             .measure = measure,
             .again = next_cut,
             .caption = caption,
             .mouse = mouse},
            {0},
        },
    .create = reset,
    .start = start,
    .destroy = reset,
    .update = update,
    .save = save,
    .reset = reset,
};
