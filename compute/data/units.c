#include "compute/data/units.h"

#include <ctype.h>
#include <string.h>

#include "compute/base/text.h"

enum { UNIT_SIZE = 48, LINE_SIZE = 400 };

#define NANOMETRE 10.0
#define CENTIMETRE 1e8

/* The parsers below take folded text, and move on only if they match. */

static bool take(const char **at, const char *start)
{
    const bool found = text_starts(*at, start);
    if (found)
        *at += strlen(start);
    return found;
}

static bool take_word(const char **at, const char *word)
{
    const char *after = *at;
    if (!take(&after, word) || isalpha((unsigned char)*after))
        return false;
    *at = after;
    return true;
}

static double take_length(const char **at)
{
    static const struct {
        const char *name;
        double size;
    } lengths[] = {
        {"a", 1},           {"aa", 1},         {"ang", 1},         {"angs", 1}, {"angstrom", 1},
        {"angstroms", 1},   {"angstroem", 1},  {"nm", 10},         {"n_m", 10}, {"nanometer", 10},
        {"nanometers", 10}, {"nanometre", 10}, {"nanometres", 10}, {"um", 1e4}, {"u_m", 1e4},
        {"micron", 1e4},    {"microns", 1e4},  {"mm", 1e7},        {"cm", 1e8}, {"m", 1e10},
    };
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (take_word(at, lengths[i].name))
            return lengths[i].size;
    return 0;
}

/* The length whose reciprocal the text starts with, or 0. */
static double reciprocal_length(const char *at)
{
    const bool divided = take(&at, "1/") || take(&at, "1 /") || take(&at, "/") ||
                         take(&at, "inverse") || take(&at, "inv") || take(&at, "per");
    at += strspn(at, " _.$\\{");
    const double length = take_length(&at);
    if (divided)
        return length;
    at += strspn(at, " ^*{}($\\+");
    take(&at, "s"); /* the superscript of Igor and Grace */
    return take(&at, "-1") && !isdigit((unsigned char)*at) ? length : 0;
}

double unit_length(Span name)
{
    char folded[UNIT_SIZE];
    const char *at = span_fold(span_trim(name), folded, sizeof folded);
    const double length = take_length(&at);
    return *at ? 0 : length;
}

double unit_reciprocal(Span name)
{
    char folded[UNIT_SIZE];
    const double length = reciprocal_length(span_fold(span_trim(name), folded, sizeof folded));
    return length > 0 ? 1 / length : 0;
}

/* The reciprocal length that follows, past brackets and words such as "is in units of". */
static double length_after(const char *at)
{
    static const char *const fillers[] = {"in",   "is",    "are",    "of",     "unit", "units",
                                          "axis", "value", "values", "vector", "q"};
    for (size_t i = 0; i < COUNT_OF(fillers);) {
        at += strspn(at, " _-:=,;.([{<>\"'$\\");
        const double length = reciprocal_length(at);
        if (length > 0)
            return length;
        at += *at == '/';
        at += strspn(at, " ([");
        for (i = 0; i < COUNT_OF(fillers) && !take_word(&at, fillers[i]);)
            i++;
    }
    return reciprocal_length(at);
}

static bool take_q_word(const char **at)
{
    static const char *const words[] = {"q", "qx", "s", "x", "vector", "transfer", "qvec"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (take_word(at, words[i]))
            return true;
    return false;
}

double unit_of_q_in(Span line)
{
    char folded[LINE_SIZE];
    span_fold(line, folded, sizeof folded);
    bool first_word = true;
    for (const char *word = folded; *word; word++) {
        if (!isalpha((unsigned char)*word) || (word > folded && isalpha((unsigned char)word[-1])))
            continue;
        const char *at = word;
        const bool of_q = take_q_word(&at);
        const bool may_be_of_q = first_word || text_starts(word, "angular");
        first_word = false;
        if (!of_q && take(&at, "angular"))
            at += strspn(at, " _-");
        if (!of_q && !(may_be_of_q && (take_word(&at, "unit") || take_word(&at, "units"))))
            continue;
        /* Intensities are reciprocal lengths too, but never in these units. */
        const double length = length_after(at);
        if (length > 0 && (length <= NANOMETRE || (of_q && *word == 'q' && length != CENTIMETRE)))
            return 1 / length;
    }
    return 0;
}

double unit_in_label(Span label)
{
    char folded[LINE_SIZE];
    span_fold(label, folded, sizeof folded);
    const double length = length_after(folded + strspn(folded, "#% "));
    return length > 0 && length != CENTIMETRE ? 1 / length : unit_of_q_in(label);
}

bool unit_of_attribute(Reading *reading, Span name, double *unit)
{
    char text[UNIT_SIZE];
    span_copy(span_trim(name), text, sizeof text);
    *unit = unit_reciprocal(name);
    if (*unit > 0 || !text[0] || reading->unit != Q_UNIT_AS_FILE)
        return true;
    if (span_starts(name, "deg") || span_starts(name, "rad"))
        return FAIL(reading->error, ERROR_INPUT, "Q is in '%s', an angle, not in 1/A or 1/nm",
                    text);
    notes_add(&reading->file->notes, "the unit of q, '%s', is unknown: taken as 1/A", text);
    return true;
}

void unit_check_intensity(Reading *reading, Span name)
{
    char text[UNIT_SIZE];
    const double unit = unit_reciprocal(name);
    if (unit > 0 && unit != 1 / CENTIMETRE)
        notes_add(
            &reading->file->notes,
            "I is in %s and is taken as written; times %g, it would be in 1/cm like the model",
            span_copy(name, text, sizeof text), unit * CENTIMETRE);
}

bool q_unit_find(const char *name, QUnit *unit, Error *error)
{
    const Span text = span_of(name);
    const double length = unit_length(text), reciprocal = unit_reciprocal(text);
    if (span_is(text, "file"))
        *unit = Q_UNIT_AS_FILE;
    else if (length == 1 || reciprocal == 1)
        *unit = Q_UNIT_ANGSTROM;
    else if (length == NANOMETRE || reciprocal == 1 / NANOMETRE)
        *unit = Q_UNIT_NANOMETRE;
    else
        return FAIL(error, ERROR_USAGE, "unknown unit of q '%.40s'; use 1/A, 1/nm or file", name);
    return true;
}

const char *q_unit_name(QUnit unit)
{
    static const char *const names[] = {
        [Q_UNIT_AS_FILE] = "file", [Q_UNIT_ANGSTROM] = "1/A", [Q_UNIT_NANOMETRE] = "1/nm"};
    return names[unit];
}
