/* Zoom, pan and the cursor, for every view that draws with chart_show. */
#include <math.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/quantity.h"
#include "tui/plot/axis.h"
#include "tui/plot/canvas.h"
#include "tui/views/window.h"

#define ZOOM_STEP 1.5
#define PAN_STEP 0.2
#define ZOOM_LEAST 1e-4 /* of the whole axis */
enum { LEAP_DOTS = 10 };

/* Keys can come faster than drawings, so a view that has not been drawn yet is tried out. */
static Window *drawn_window(Explorer *explorer, Error *error)
{
    Window *window = window_of(explorer);
    if (!window->drawn) {
        Grid grid;
        window_rehearse(explorer, &grid, NULL, NULL);
        grid_free(&grid);
    }
    if (window->drawn)
        return window;
    error_set(error, ERROR_USAGE, "this view shows no curve");
    return NULL;
}

static PlotAxis shown_axis(const Window *window)
{
    const PlotAxis axis = {.log = window->x.log,
                           .range = {lens_x(&window->lens, window->zoom.low),
                                     lens_x(&window->lens, window->zoom.high)}};
    return axis_is_set(&axis) ? axis : (PlotAxis){.log = axis.log, .range = window->whole};
}

/* Shows what is now from `from` to `to` along the axis, pushed back to where there are curves. */
static void show_part(Window *window, double from, double to)
{
    const PlotAxis axis = shown_axis(window);
    const PlotAxis all = {.log = axis.log,
                          .range = {fmin(window->whole.low, window->extent.low),
                                    fmax(window->whole.high, window->extent.high)}};
    from = axis_fraction(&all, axis_value(&axis, from));
    to = axis_fraction(&all, axis_value(&axis, to));
    const PlotAxis whole = {.log = axis.log, .range = window->whole};
    const double width = fmin(to - from, 1);
    from = fmin(fmax(from, 0), 1 - width);
    const Range range = {axis_value(&all, from), axis_value(&all, from + width)};
    const Range part = {axis_fraction(&whole, range.low), axis_fraction(&whole, range.high)};
    if (!(part.high - part.low > ZOOM_LEAST))
        return;
    window->zoom =
        (Range){lens_source(&window->lens, range.low), lens_source(&window->lens, range.high)};
    if (fabs(part.low) + fabs(part.high - 1) < 1e-6)
        window->zoom = (Range){0};
}

static void zoom_about(Window *window, double centre, double factor)
{
    show_part(window, centre - centre / factor, centre + (1 - centre) / factor);
    window->held.y = (Range){0};
}

/* Along the axis on show; the middle if it is off or out of sight. */
static double cursor_fraction(const Window *window)
{
    const PlotAxis axis = shown_axis(window);
    const double fraction = axis_fraction(&axis, lens_x(&window->lens, window->cursor));
    return window->has_cursor && fraction > -1e-6 && fraction < 1 + 1e-6 ? fraction : 0.5;
}

/* The axis may be one of q or of a length, and takes the units of either. */
static bool read_position(const char *text, double *value, Error *error)
{
    Error as_length;
    return quantity_parse(text, "1/Ang", value, error) ||
           quantity_parse(text, "Ang", value, &as_length);
}

static bool read_range(const char *text, bool log, Range *range, Error *error)
{
    char low[QUANTITY_TEXT_SIZE];
    const size_t length = strcspn(text, strchr(text, ':') ? ":" : " ");
    snprintf(low, sizeof low, "%.*s", (int)length, text);
    if (!text[length])
        return FAIL(error, ERROR_USAGE, "write the range as FROM:TO, such as 0.01:0.1");
    if (!read_position(low, &range->low, error) ||
        !read_position(text + length + 1, &range->high, error))
        return false;
    if (!(range->low < range->high))
        return FAIL(error, ERROR_USAGE, "a range goes from the smaller value to the larger");
    return !log || range->low > 0 || FAIL(error, ERROR_USAGE, "a logarithmic axis starts above 0");
}

static bool zoom_to(Explorer *explorer, const char *text, Error *error)
{
    Window *window = window_of(explorer);
    Range zoom;
    if (!read_range(text, window->drawn && window->x.log, &zoom, error))
        return false;
    const Range curves = {lens_source(&window->lens, window->extent.low),
                          lens_source(&window->lens, window->extent.high)};
    if (window->drawn && explorer->origin == ORIGIN_USER &&
        (zoom.low > curves.high || zoom.high < curves.low))
        return FAIL(error, ERROR_USAGE, "the curves reach from %.4g to %.4g", curves.low,
                    curves.high);
    window->zoom = zoom;
    window->held.y = (Range){0};
    return true;
}

static bool run_yrange(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Window *window = window_of(explorer);
    Range height = {0};
    if (strcmp(arguments->text, "auto") != 0 &&
        !read_range(arguments->text, window->drawn && window->y.log, &height, error))
        return false;
    window->height = height;
    return true;
}

static bool run_zoom(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const bool in = strcmp(arguments->text, "in") == 0;
    if (!in && strcmp(arguments->text, "out") != 0)
        return zoom_to(explorer, arguments->text, error);
    if (!drawn_window(explorer, error))
        return false;
    zoom_about(state, cursor_fraction(state), in ? ZOOM_STEP : 1 / ZOOM_STEP);
    return true;
}

static bool run_pan(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const bool left = strcmp(arguments->words[0], "left") == 0;
    if (!left && strcmp(arguments->words[0], "right") != 0)
        return FAIL(error, ERROR_USAGE, "pan goes left or right");
    if (!drawn_window(explorer, error))
        return false;
    const double shift = left ? -PAN_STEP : PAN_STEP;
    show_part(state, shift, 1 + shift);
    if (isinf(chart_zoom(explorer).high))
        explorer_say(explorer,
                     "Nothing more that way: zoom in, or widen the range with :q MIN:MAX");
    return true;
}

static bool run_refit(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    chart_refit(explorer);
    return true;
}

/* On the roundest value within a third of a dot. */
static void put_cursor(Window *window, double fraction)
{
    const PlotAxis axis = shown_axis(window);
    const double dot = 1.0 / fmax(window->area.width * DOTS_ACROSS, 2);
    const double at =
        fmin(fmax(axis_value(&axis, fraction), window->extent.low), window->extent.high);
    const double value = lens_source(&window->lens, at);
    const double next =
        lens_source(&window->lens, axis_value(&axis, axis_fraction(&axis, at) + dot / 2));
    const double step = pow(10, floor(log10(next - value)));
    const bool at_end = at == window->extent.low || at == window->extent.high;
    window->cursor = at_end || !(step > 0) ? value : step * rint(value / step);
    window->has_cursor = true;
}

static void move_cursor(Window *window, int dots)
{
    const double dot = 1.0 / fmax(window->area.width * DOTS_ACROSS, 2);
    const double fraction = cursor_fraction(window) + (window->has_cursor ? dots * dot : 0);
    const double beyond = fraction < 0 ? fraction : fmax(fraction - 1, 0);
    if (beyond != 0 && window->zoom.high > window->zoom.low)
        show_part(window, beyond, 1 + beyond);
    put_cursor(window, fraction - beyond);
}

static bool run_cursor(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    static const struct {
        const char *word;
        int dots;
    } moves[] = {
        {"on", 0}, {"left", -1}, {"right", 1}, {"far-left", -LEAP_DOTS}, {"far-right", LEAP_DOTS}};
    (void)state;
    Window *window = window_of(explorer);
    const char *word = arguments->count ? arguments->text : window->has_cursor ? "off" : "on";
    if (strcmp(word, "off") == 0) {
        window->has_cursor = false;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        if (strcmp(word, moves[i].word) == 0) {
            if (!drawn_window(explorer, error))
                return false;
            move_cursor(window, moves[i].dots);
            return true;
        }
    }
    double value;
    if (!read_position(word, &value, error))
        return false;
    if (value < 0 && window->of_intensity)
        return FAIL(error, ERROR_USAGE, "q must be 0 or more");
    window->has_cursor = true;
    window->cursor = value;
    return true;
}

static bool run_readouts(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)explorer;
    Window *window = state;
    bool shown = !window->no_facts;
    if (!command_switch(arguments, &shown, error))
        return false;
    window->no_facts = !shown;
    return true;
}

void chart_mouse(Explorer *explorer, void *state, const View *view, Mouse mouse)
{
    (void)state, (void)view;
    Window *window = window_of(explorer);
    if (!window->drawn || !rect_contains(window->area, mouse.x, mouse.y))
        return;
    const double fraction = (mouse.x - window->area.x + 0.5) / window->area.width;
    if (mouse.action == MOUSE_WHEEL_UP || mouse.action == MOUSE_WHEEL_DOWN)
        zoom_about(window, fraction, mouse.action == MOUSE_WHEEL_UP ? ZOOM_STEP : 1 / ZOOM_STEP);
    else
        put_cursor(window, fraction);
}

/* Another model has another height. */
static void update(Explorer *explorer, void *state, unsigned changed)
{
    Window *window = state;
    if (changed & CHANGED_CURVE && window->composite != explorer->curve.sample.composite) {
        window->composite = explorer->curve.sample.composite;
        window->held = (Held){0};
    }
}

/* Whoever sets the range of q wants to see it. */
static void ran(Explorer *explorer, void *state, const char *line)
{
    (void)state;
    if (text_starts(line + strspn(line, " :"), "q "))
        chart_refit(explorer);
}

static void save_range(FILE *out, const char *command, Range range)
{
    char low[NUMBER_TEXT_SIZE], high[NUMBER_TEXT_SIZE];
    if (range.high > range.low)
        fprintf(out, "%s %s:%s\n", command, quantity_format(range.low, low),
                quantity_format(range.high, high));
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)state;
    const Window *window = window_of(explorer);
    save_range(out, "zoom", window->zoom);
    save_range(out, "yrange", window->height);
    if (window->has_cursor)
        fprintf(out, "cursor %.12g\n", window->cursor);
    if (window->no_facts)
        fputs("readouts off\n", out);
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    *(Window *)state = (Window){0};
}

static const Command commands[] = {
    {"zoom", "in|out|FROM:TO", "Zoom the x axis, about the cursor", run_zoom, NULL, COMMAND_REST},
    {"yrange", "auto|FROM:TO", "Fix the y axis, in the plotted units", run_yrange, NULL,
     COMMAND_REST},
    {"pan", "left|right", "Move along the x axis", run_pan, NULL, 0},
    {"refit", NULL, "Fit the axes to the curves again", run_refit, NULL, 0},
    {"cursor", "[on|off|left|right|far-left|far-right|X]", "Read values off the curve", run_cursor,
     NULL, COMMAND_REST},
    {"readouts", "[on|off]", "Show the numbers under the plot", run_readouts, NULL, 0},
    {0},
};

static const Binding bindings[] = {
    {.key = "+", .command = "zoom in", .help = "Zoom in, about the cursor"},
    {.key = "-", .command = "zoom out", .help = "Zoom out"},
    {.key = "(", .command = "pan left", .help = "Pan left"},
    {.key = ")", .command = "pan right", .help = "Pan right"},
    {.key = "a", .command = "refit"},
    {.key = "g", .command = "prompt q ", .help = "Set the q range"},
    {.key = "c", .command = "cursor"},
    {.key = ",", .command = "cursor left", .help = "Move the cursor left"},
    {.key = ".", .command = "cursor right", .help = "Move the cursor right"},
    {.key = "<", .command = "cursor far-left", .help = "Move it left, faster"},
    {.key = ">", .command = "cursor far-right", .help = "Move it right, faster"},
    {0},
};

const Feature chart_feature = {
    .name = "chart",
    .title = "Reading the plot",
    .state_size = sizeof(Window),
    .commands = commands,
    .bindings = bindings,
    .update = update,
    .ran = ran,
    .save = save,
    .reset = reset,
};
