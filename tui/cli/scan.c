#include "tui/cli/scan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/quantity.h"

enum { FIELDS_MAX = 3 };

typedef struct {
    char copy[QUANTITY_TEXT_SIZE];
    size_t count;
    const char *at[FIELDS_MAX];
} Fields;

/* Splits at colons into `least` to `most` fields; `form` is what the message asks for. */
static bool split(const char *text, size_t least, size_t most, const char *form, Fields *fields,
                  Error *error)
{
    char *rest = fields->copy;
    fields->count = 0;
    if (text_copy(fields->copy, sizeof fields->copy, text))
        while (rest && fields->count < most)
            fields->at[fields->count++] = strsep(&rest, ":");
    if (rest || fields->count < least)
        return FAIL(error, ERROR_USAGE, "'%.64s' is not of the form %s", text, form);
    return true;
}

static bool parse_magnitude(const char *text, const char *unit, double *value, Error *error)
{
    return quantity_parse(text, unit, value, error) &&
           (*value >= 0 || FAIL(error, ERROR_USAGE, "'%.64s' must be 0 or more", text));
}

static bool parse_range(const char *text, const char *unit, Scan *scan, Error *error)
{
    Fields fields;
    scan->count = SCAN_POINTS_DEFAULT;
    if (!split(text, 2, 3, "MIN:MAX:N or A,B,C", &fields, error) ||
        !parse_magnitude(fields.at[0], unit, &scan->min, error) ||
        !parse_magnitude(fields.at[1], unit, &scan->max, error) ||
        (fields.count == 3 &&
         !quantity_count(fields.at[2], "the number of points", 1, POINTS_MAX, &scan->count, error)))
        return false;
    if (scan->kind == SCAN_LOG && scan->min == 0)
        return FAIL(error, ERROR_USAGE,
                    "a log-spaced range must start above 0; a list such as 0,0.01,0.1 may hold 0");
    if (scan->min > scan->max || (scan->min == scan->max && scan->count > 1))
        return FAIL(error, ERROR_USAGE, "the range must rise, but %g is not above %g", scan->max,
                    scan->min);
    return true;
}

static bool allocate(Scan *scan, Error *error)
{
    const bool plane = scan->kind == SCAN_PIXELS || scan->kind == SCAN_SQUARE;
    scan->x = malloc((plane ? 2 : 1) * scan->count * sizeof(double));
    if (!scan->x)
        return FAIL_MEMORY(error);
    scan->y = plane ? scan->x + scan->count : NULL;
    return true;
}

static bool parse_point(const char *text, const char *unit, Scan *scan, size_t i, Error *error)
{
    Fields fields;
    if (!scan->y)
        return parse_magnitude(text, unit, &scan->x[i], error);
    return split(text, 2, 2, "X:Y", &fields, error) &&
           quantity_parse(fields.at[0], unit, &scan->x[i], error) &&
           quantity_parse(fields.at[1], unit, &scan->y[i], error);
}

static bool parse_list(const char *text, const char *unit, Scan *scan, Error *error)
{
    scan->count = 1;
    for (const char *at = text; *at; at++)
        scan->count += *at == ',';
    if (scan->count > POINTS_MAX)
        return FAIL(error, ERROR_USAGE, "a list may have at most %d points", POINTS_MAX);
    char *copy = strdup(text), *rest = copy;
    bool done = copy ? allocate(scan, error) : FAIL_MEMORY(error);
    scan->min = scan->y ? 0 : INFINITY;
    for (size_t i = 0; done && i < scan->count; i++) {
        done = parse_point(strsep(&rest, ","), unit, scan, i, error);
        if (done) {
            scan->min = fmin(scan->min, fabs(scan->x[i]));
            scan->max = fmax(scan->max, fmax(fabs(scan->x[i]), scan->y ? fabs(scan->y[i]) : 0));
        }
    }
    free(copy);
    return done;
}

/* Replaces `scan` by `parsed` if that is good. */
static bool adopt(Scan *scan, Scan *parsed, bool good)
{
    scan_free(good ? scan : parsed);
    if (good)
        *scan = *parsed;
    return good;
}

bool scan_parse(const char *text, const char *unit, ScanKind spacing, Scan *scan, Error *error)
{
    Scan parsed = {.kind = strchr(text, ':') ? spacing : SCAN_LIST};
    return adopt(scan, &parsed,
                 parsed.kind == SCAN_LIST ? parse_list(text, unit, &parsed, error)
                                          : parse_range(text, unit, &parsed, error));
}

bool scan_parse_pixels(const char *text, Scan *scan, Error *error)
{
    Scan parsed = {.kind = SCAN_PIXELS};
    return adopt(scan, &parsed, parse_list(text, "1/Ang", &parsed, error));
}

bool scan_parse_square(const char *text, Scan *scan, Error *error)
{
    Scan parsed = {.kind = SCAN_SQUARE, .side = DETECTOR_SIDE_DEFAULT};
    Fields fields;
    if (!split(text, 1, 2, "QMAX:N", &fields, error) ||
        !quantity_parse(fields.at[0], "1/Ang", &parsed.max, error) ||
        (fields.count == 2 && !quantity_count(fields.at[1], "the number of pixels on a side", 2,
                                              DETECTOR_SIDE_MAX, &parsed.side, error)))
        return false;
    if (parsed.max <= 0)
        return FAIL(error, ERROR_USAGE, "the detector's largest q must be above 0");
    parsed.count = parsed.side * parsed.side;
    return adopt(scan, &parsed, true);
}

static void fill_square(Scan *scan)
{
    const double last = (double)(scan->side - 1);
    for (size_t i = 0; i < scan->count; i++) {
        const size_t column = i % scan->side, row = i / scan->side;
        scan->x[i] = scan->max * ((2 * (double)column - last) / last);
        scan->y[i] = scan->max * ((2 * (double)row - last) / last);
    }
}

static void fill_range(Scan *scan)
{
    const double last = (double)(scan->count - 1);
    const double growth = scan->kind == SCAN_LOG ? log(scan->max) - log(scan->min) : 0;
    scan->x[scan->count - 1] = scan->max;
    scan->x[0] = scan->min;
    for (size_t i = 1; i + 1 < scan->count; i++)
        scan->x[i] = scan->kind == SCAN_LOG
                         ? scan->min * exp(growth * ((double)i / last))
                         : scan->min + (scan->max - scan->min) * (double)i / last;
}

bool scan_fill(Scan *scan, Error *error)
{
    if (scan->x || !scan->count)
        return true;
    if (!allocate(scan, error))
        return false;
    if (scan->kind == SCAN_SQUARE)
        fill_square(scan);
    else
        fill_range(scan);
    return true;
}

void scan_free(Scan *scan)
{
    free(scan->x);
    *scan = (Scan){0};
}

/* A fraction that people may type as a percentage, and forget the sign. */
static bool parse_fraction(const char *text, const char *what, double *fraction, Error *error)
{
    double value;
    if (!quantity_parse(text, "", &value, error))
        return false;
    if (value >= 1 && value < 100 && !strchr(text, '%'))
        return FAIL(error, ERROR_USAGE, "%s of %g is %g%%; did you mean %g%%, which is %g?", what,
                    value, 100 * value, value, value / 100);
    if (value < 0 || value >= 1)
        return FAIL(error, ERROR_USAGE, "%s must be 0 or more and below 1, not %g", what, value);
    *fraction = value;
    return true;
}

bool pinhole_parse(const char *text, double *pinhole, Error *error)
{
    return parse_fraction(text, "a smearing", pinhole, error);
}

bool slit_parse(const char *text, double *length, double *width, Error *error)
{
    Fields fields;
    double sizes[FIELDS_MAX] = {0};
    if (!split(text, 1, 2, "LENGTH or LENGTH:WIDTH", &fields, error))
        return false;
    for (size_t i = 0; i < fields.count; i++)
        if (!parse_magnitude(fields.at[i], "1/Ang", &sizes[i], error))
            return false;
    *length = sizes[0];
    *width = sizes[1];
    return true;
}

bool multiple_parse(const char *text, double *multiple, Error *error)
{
    return parse_fraction(text, "a probability", multiple, error);
}
