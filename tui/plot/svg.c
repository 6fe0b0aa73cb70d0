/* Figures, maps and cells as SVG. */
#include <libxml/xmlwriter.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "tui/plot/axis.h"
#include "tui/plot/canvas.h"
#include "tui/plot/heat.h"

enum { MARGIN = 84, TOP = 48, BOTTOM = 64, LINE_HEIGHT = 20, MAP_PIXELS_MAX = 256, BAR_STEPS = 48 };
#define LETTER_WIDTH 7.6
#define CELL_WIDTH 8.4
#define CELL_HEIGHT 17.0

/* Coordinates start at the top left of the area inside the axes. */
typedef struct {
    xmlTextWriterPtr writer;
    Theme theme;
    Colour paper, ink;
    double width, height;
    const PlotAxis *x, *y;
    bool failed;
} Svg;

static void begin(Svg *svg, const char *name)
{
    svg->failed |= xmlTextWriterStartElement(svg->writer, BAD_CAST name) < 0;
}

static void end(Svg *svg)
{
    svg->failed |= xmlTextWriterEndElement(svg->writer) < 0;
}

PRINTF_LIKE(3, 4) static void attribute(Svg *svg, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    svg->failed |=
        xmlTextWriterWriteVFormatAttribute(svg->writer, BAD_CAST name, format, arguments) < 0;
    va_end(arguments);
}

static void colour(Svg *svg, const char *name, Colour value)
{
    attribute(svg, name, "#%06x", value & 0xffffffU);
}

static Colour colour_of(const Svg *svg, Tone tone)
{
    const Colour own = svg->theme.mono ? COLOUR_NONE : paint_colour(&svg->theme.paints[tone]);
    return own ? own : svg->ink;
}

/* Leaves the element open, for more attributes and then end_text. */
static void begin_text(Svg *svg, double x, double y, const char *anchor, Tone tone)
{
    begin(svg, "text");
    attribute(svg, "x", "%.1f", x);
    attribute(svg, "y", "%.1f", y);
    attribute(svg, "text-anchor", "%s", anchor);
    colour(svg, "fill", colour_of(svg, tone));
}

static void end_text(Svg *svg, const char *text)
{
    char *clean = glyphs_clean(text, false);
    svg->failed |= !clean || xmlTextWriterWriteString(svg->writer, BAD_CAST clean) < 0;
    free(clean);
    end(svg);
}

static void write_text(Svg *svg, double x, double y, const char *anchor, Tone tone,
                       const char *text)
{
    if (!*text)
        return;
    begin_text(svg, x, y, anchor, tone);
    end_text(svg, text);
}

static void write_box(Svg *svg, double x, double y, double width, double height, Colour fill)
{
    begin(svg, "rect");
    attribute(svg, "x", "%.2f", x);
    attribute(svg, "y", "%.2f", y);
    attribute(svg, "width", "%.2f", width);
    attribute(svg, "height", "%.2f", height);
    colour(svg, "fill", fill);
    attribute(svg, "shape-rendering", "crispEdges");
    end(svg);
}

/* Lines follow, until the element ends. With round caps, a line of no length is a disc. */
static void begin_path(Svg *svg, Tone tone, double thickness, Dash dash)
{
    static const char *const dashes[DASH_COUNT] = {"none",    "8 5", "1 4", "16 5",
                                                   "8 4 1 4", "4 5", "1 8"};
    begin(svg, "path");
    attribute(svg, "fill", "none");
    colour(svg, "stroke", colour_of(svg, tone));
    attribute(svg, "stroke-width", "%g", thickness);
    if (dash != DASH_SOLID)
        attribute(svg, "stroke-dasharray", "%s", dashes[dash]);
    svg->failed |= xmlTextWriterStartAttribute(svg->writer, BAD_CAST "d") < 0;
}

static void path_to(Svg *svg, char verb, double x, double y)
{
    svg->failed |= xmlTextWriterWriteFormatString(svg->writer, "%c%.2f %.2f", verb, x, y) < 0;
}

static void path_line(Svg *svg, double x0, double y0, double x1, double y1)
{
    path_to(svg, 'M', x0, y0);
    path_to(svg, 'L', x1, y1);
}

static void path_clipped(Svg *svg, double x0, double y0, double x1, double y1)
{
    double from[2] = {x0, y0}, to[2] = {x1, y1};
    if (line_clip(from, to, svg->width, svg->height))
        path_line(svg, from[0], from[1], to[0], to[1]);
}

static double across(const Svg *svg, double x)
{
    return axis_fraction(svg->x, x) * svg->width;
}

static double down(const Svg *svg, double y)
{
    return (1 - axis_fraction(svg->y, y)) * svg->height;
}

static bool open_svg(Svg *svg, const Theme *theme, double right, const char *title, FILE *out)
{
    Error error;
    if (theme)
        svg->theme = *theme;
    else if (!theme_load(&svg->theme, "light", &error))
        svg->theme = theme_default();
    svg->paper = svg->theme.background ? svg->theme.background
                                       : COLOUR_RGB(svg->theme.mono ? 0xffffff : 0x121212);
    svg->ink = COLOUR_RGB((svg->paper & 0xff00) > 0x8000 ? 0x000000 : 0xe4e4e4);
    xmlOutputBufferPtr buffer = xmlOutputBufferCreateFile(out, NULL);
    svg->writer = buffer ? xmlNewTextWriter(buffer) : NULL;
    if (!svg->writer) {
        xmlOutputBufferClose(buffer);
        return false;
    }
    const double width = MARGIN + svg->width + right, height = TOP + svg->height + BOTTOM;
    xmlTextWriterSetIndent(svg->writer, 1);
    svg->failed = xmlTextWriterStartDocument(svg->writer, NULL, "UTF-8", NULL) < 0;
    begin(svg, "svg");
    attribute(svg, "xmlns", "http://www.w3.org/2000/svg");
    attribute(svg, "width", "%.0f", width);
    attribute(svg, "height", "%.0f", height);
    attribute(svg, "viewBox", "%d %d %.0f %.0f", -MARGIN, -TOP, width, height);
    attribute(svg, "font-family", "sans-serif");
    attribute(svg, "font-size", "14");
    attribute(svg, "stroke-linecap", "round");
    attribute(svg, "stroke-linejoin", "round");
    write_box(svg, -MARGIN, -TOP, width, height, svg->paper);
    write_text(svg, 0, -16, "start", TONE_TITLE, title);
    return true;
}

static bool close_svg(Svg *svg)
{
    svg->failed |= xmlTextWriterEndDocument(svg->writer) < 0;
    xmlFreeTextWriter(svg->writer);
    return !svg->failed;
}

static void write_upright(Svg *svg, double x, const char *text)
{
    begin_text(svg, -svg->height / 2, x, "middle", TONE_TEXT);
    attribute(svg, "transform", "rotate(-90)");
    end_text(svg, text);
}

static void write_axes(Svg *svg)
{
    const Ticks x = axis_ticks(svg->x, 8, false),
                y = axis_ticks(svg->y, svg->y->log ? 12 : 8, false);
    begin_path(svg, TONE_LABEL, 1, DASH_SOLID);
    path_line(svg, 0, 0, svg->width, 0);
    path_to(svg, 'L', svg->width, svg->height);
    path_to(svg, 'L', 0, svg->height);
    path_to(svg, 'L', 0, 0);
    for (const Tick *tick = x.ticks; tick < x.ticks + x.count; tick++)
        path_line(svg, tick->fraction * svg->width, svg->height, tick->fraction * svg->width,
                  svg->height + 6);
    for (const Tick *tick = y.ticks; tick < y.ticks + y.count; tick++)
        path_line(svg, 0, (1 - tick->fraction) * svg->height, -6,
                  (1 - tick->fraction) * svg->height);
    end(svg);
    for (const Tick *tick = x.ticks; tick < x.ticks + x.count; tick++)
        write_text(svg, tick->fraction * svg->width, svg->height + 24, "middle", TONE_LABEL,
                   tick->label.text);
    for (const Tick *tick = y.ticks; tick < y.ticks + y.count; tick++)
        write_text(svg, -10, (1 - tick->fraction) * svg->height + 5, "end", TONE_LABEL,
                   tick->label.text);
    write_text(svg, svg->width / 2, svg->height + 50, "middle", TONE_TEXT, x.title);
    write_upright(svg, 22 - MARGIN, y.title);
}

static void write_line(Svg *svg, const Series *series)
{
    begin_path(svg, series->tone, series->guide ? 1.2 : 1.8, series->dash);
    double pen[2] = {NAN, NAN};
    for (size_t i = 1; i < series->count; i++) {
        double from[2] = {across(svg, series->x[i - 1]), down(svg, series->y[i - 1])};
        double to[2] = {across(svg, series->x[i]), down(svg, series->y[i])};
        if (!line_clip(from, to, svg->width, svg->height))
            continue;
        if (!(hypot(from[0] - pen[0], from[1] - pen[1]) < 1e-6))
            path_to(svg, 'M', from[0], from[1]);
        path_to(svg, 'L', to[0], to[1]);
        memcpy(pen, to, sizeof pen);
    }
    end(svg);
}

/* Upright lines: from y - dy to y + dy, or from 0 to y. */
static void write_stems(Svg *svg, const Series *series, const double *dy)
{
    begin_path(svg, series->tone, dy ? 0.6 : 1.5, DASH_SOLID);
    for (size_t i = 0; i < series->count; i++) {
        const double x = across(svg, series->x[i]), error = dy ? fabs(dy[i]) : 0;
        const double low = dy ? series->y[i] - error : 0;
        path_clipped(svg, x, down(svg, series->y[i] + error), x,
                     svg->y->log && low <= 0 ? svg->height : down(svg, low));
    }
    end(svg);
}

static void write_series(Svg *svg, const Series *series)
{
    if (series->dy)
        write_stems(svg, series, series->dy);
    if (series->kind == SERIES_LINE) {
        write_line(svg, series);
    } else if (series->kind == SERIES_BARS) {
        write_stems(svg, series, NULL);
    } else {
        begin_path(svg, series->tone, 4, DASH_SOLID);
        for (size_t i = 0; i < series->count; i++) {
            const double x = across(svg, series->x[i]), y = down(svg, series->y[i]);
            path_clipped(svg, x, y, x, y);
        }
        end(svg);
    }
}

static void write_mark(Svg *svg, const Mark *mark)
{
    const double x = mark->kind == MARK_Y ? 0 : across(svg, mark->x);
    const double y = mark->kind == MARK_X      ? 0
                     : mark->kind == MARK_SPAN ? svg->height
                                               : down(svg, mark->y);
    const bool guide = mark->kind == MARK_X || mark->kind == MARK_Y;
    begin_path(svg, mark->tone,
               guide                     ? 1
               : mark->kind == MARK_SPAN ? 4
                                         : 8,
               guide ? DASH_SHORT : DASH_SOLID);
    if (mark->kind == MARK_SPAN)
        path_clipped(svg, fmax(x, 0), y, fmin(across(svg, mark->x_end), svg->width), y);
    else
        path_clipped(svg, x, y, mark->kind == MARK_Y ? svg->width : x,
                     mark->kind == MARK_X ? svg->height : y);
    end(svg);
    if (x >= 0 && x <= svg->width && y >= 0 && y <= svg->height)
        write_text(svg, x + 6, y < LINE_HEIGHT ? y + 16 : y - 6, "start", mark->tone, mark->label);
}

/* It stands to the right of the plot, where it hides nothing. */
static double legend_width(const Figure *figure)
{
    int letters = 0;
    for (size_t i = 0; i < figure->series_count && !figure->no_legend; i++) {
        const int width = glyphs_width(figure->series[i].label, false);
        letters = width > letters ? width : letters;
    }
    return letters ? ceil(56 + LETTER_WIDTH * letters) : 0;
}

static void write_legend(Svg *svg, const Figure *figure)
{
    const double x = svg->width + 16;
    double y = 8;
    for (const Series *series = figure->series; series < figure->series + figure->series_count;
         series++) {
        if (!series->label[0])
            continue;
        const bool points = series->kind == SERIES_POINTS;
        begin_path(svg, series->tone, points ? 5 : 1.8, points ? DASH_SOLID : series->dash);
        path_line(svg, x + (points ? 15 : 0), y, x + (points ? 15 : 30), y);
        end(svg);
        write_text(svg, x + 38, y + 5, "start", series->tone, series->label);
        y += LINE_HEIGHT;
    }
}

bool figure_write_svg(const Figure *figure, const Theme *theme, FILE *out)
{
    Figure fitted = *figure;
    figure_hold(&fitted, &(Held){0});
    Svg svg = {.width = 640, .height = 440, .x = &fitted.x, .y = &fitted.y};
    if (!open_svg(&svg, theme, 28 + legend_width(figure), figure->title, out))
        return false;
    write_axes(&svg);
    const Series *primary = figure_primary(figure);
    for (size_t i = 0; i < figure->series_count; i++)
        if (&figure->series[i] != primary)
            write_series(&svg, &figure->series[i]);
    if (primary)
        write_series(&svg, primary);
    for (size_t i = 0; i < figure->mark_count; i++)
        write_mark(&svg, &figure->marks[i]);
    if (!figure->no_legend)
        write_legend(&svg, figure);
    return close_svg(&svg);
}

static Colour pixel_colour(const Heat *heat, int x, int y, int columns, int rows)
{
    const double level = x < columns ? heat_level(heat, x, y, columns, rows) : NAN;
    return isnan(level) ? COLOUR_NONE : heat_colour(heat, level);
}

/* One rectangle for each run of pixels of one colour. */
static void write_pixels(Svg *svg, const Heat *heat)
{
    const int columns = heat->columns < MAP_PIXELS_MAX ? (int)heat->columns : MAP_PIXELS_MAX;
    const int rows = heat->rows < MAP_PIXELS_MAX ? (int)heat->rows : MAP_PIXELS_MAX;
    for (int y = 0; y < rows; y++) {
        for (int x = 0, next; x < columns; x = next) {
            const double width = svg->width / columns, height = svg->height / rows;
            const Colour fill = pixel_colour(heat, x, y, columns, rows);
            for (next = x + 1; fill && pixel_colour(heat, next, y, columns, rows) == fill;)
                next++;
            if (fill)
                write_box(svg, x * width, y * height, (next - x) * width + 0.02, height + 0.02,
                          fill);
        }
    }
}

bool heat_write_svg(const Heat *heat, const Theme *theme, FILE *out)
{
    Heat fitted = *heat;
    heat_hold(&fitted, &(Range){0});
    Svg svg = {.width = heat->stretch ? 640 : 512, .height = 512, .x = &heat->x, .y = &heat->y};
    if (!open_svg(&svg, theme, 120, heat->title, out))
        return false;
    write_pixels(&svg, &fitted);
    for (size_t i = 0; i < heat->line_count; i++)
        write_line(&svg, &heat->lines[i]);
    write_axes(&svg);
    const double step = svg.height / BAR_STEPS;
    for (int i = 0; i < BAR_STEPS; i++)
        write_box(&svg, svg.width + 16, i * step, 16, step + 0.02,
                  heat_colour(heat, 1 - (i + 0.5) / BAR_STEPS));
    const Ticks ticks = axis_ticks(&fitted.z, 8, false);
    for (const Tick *tick = ticks.ticks; tick < ticks.ticks + ticks.count; tick++)
        write_text(&svg, svg.width + 38, (1 - tick->fraction) * svg.height + 5, "start", TONE_LABEL,
                   tick->label.text);
    write_upright(&svg, svg.width + 104, ticks.title);
    return close_svg(&svg);
}

/* Writes the word of one tone that starts at a cell, stretched to its cells; gives its end. */
static int write_word(Svg *svg, const Grid *grid, int x, int y)
{
    const Cell *row = grid_at(grid, 0, y);
    char word[256] = "";
    FILE *out = fmemopen(word, sizeof word - 1, "w");
    int next = x;
    for (; next < grid->width && next - x < 60 && row[next].glyph != ' ' &&
           row[next].style.tone == row[x].style.tone;
         next++)
        if (out && row[next].glyph)
            glyphs_put(out, row[next].glyph);
    svg->failed |= !out || fclose(out) != 0;
    begin_text(svg, x * CELL_WIDTH, (y + 1) * CELL_HEIGHT, "start", row[x].style.tone);
    attribute(svg, "textLength", "%.1f", (next - x) * CELL_WIDTH);
    end_text(svg, word);
    return next;
}

bool theme_write_svg(const Theme *theme, const Grid *grid, const char *title, FILE *out)
{
    Svg svg = {.width = grid->width * CELL_WIDTH, .height = grid->height * CELL_HEIGHT};
    if (!open_svg(&svg, theme, MARGIN, title, out))
        return false;
    begin(&svg, "g");
    attribute(&svg, "font-family", "monospace");
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width;)
            x = grid_at(grid, x, y)->glyph == ' ' ? x + 1 : write_word(&svg, grid, x, y);
    return close_svg(&svg);
}
