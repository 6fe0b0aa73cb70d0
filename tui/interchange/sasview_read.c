/* SasView's text is records, separated by colons (the clipboard) or line ends (a saved file), of
 * fields separated by commas. Nothing is quoted. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/interchange/interchange.h"

enum { RECORDS_MAX = 2000, RECORD_FIELDS = 9 };
enum { AT_NAME, AT_FIT, AT_VALUE, AT_CONSTRAINT = 6, AT_POINTS = 6, AT_SIGMAS, AT_SHAPE };

static const char heading[] = "sasview_parameter_values";

typedef struct {
    const char *field[RECORD_FIELDS]; /* "" where there is none */
} Record;

typedef struct {
    size_t count;
    Record at[RECORDS_MAX];
} Records;

static const char *skip_lead(const char *text)
{
    text = text_skip_mark(text);
    return text + strspn(text, " \t\r\n");
}

bool sasview_recognise(const char *text)
{
    return strncasecmp(skip_lead(text), heading, strlen(heading)) == 0;
}

static bool split(char *text, Records *records, Error *error)
{
    while (text) {
        char *line = text_trim(strsep(&text, ":\r\n"));
        if (!*line)
            continue;
        if (records->count == RECORDS_MAX)
            return FAIL(error, ERROR_INPUT, "SasView's text may have at most %d records",
                        RECORDS_MAX);
        Record *record = &records->at[records->count++];
        for (size_t i = 0; i < RECORD_FIELDS; i++)
            record->field[i] = line ? text_trim(strsep(&line, ",")) : "";
    }
    return true;
}

/* The one value of a record such as q_range_min, or "". */
static const char *look_up(const Records *records, const char *name)
{
    for (size_t i = 0; i < records->count; i++)
        if (strcmp(records->at[i].field[AT_NAME], name) == 0)
            return strcmp(records->at[i].field[1], "None") == 0 ? "" : records->at[i].field[1];
    return "";
}

static double look_up_number(const Records *records, const char *name)
{
    const double value = strtod(look_up(records, name), NULL);
    return isfinite(value) && value > 0 ? value : 0;
}

static bool is_parameter(const Record *record)
{
    const char *fit = record->field[AT_FIT];
    return record->field[AT_VALUE][0] &&
           (strcasecmp(fit, "True") == 0 || strcasecmp(fit, "False") == 0 ||
            strcmp(fit, "None") == 0);
}

/* A saved file names the structure factor only as a heading among the parameters. */
static const char *find_structure(const Records *records, const char *form, Catalogue *catalogue)
{
    const char *named = look_up(records, "fitpage_structure");
    for (size_t i = 0; !*named && i < records->count; i++) {
        const char *const *field = records->at[i].field;
        if (strcmp(field[AT_FIT], "None") != 0 || field[AT_VALUE][0] ||
            strcmp(field[AT_NAME], form) == 0)
            continue;
        for (size_t j = 0; j < catalogue_count(catalogue); j++)
            if (strcmp(catalogue_name(catalogue, j), field[AT_NAME]) == 0)
                named = field[AT_NAME];
    }
    return named;
}

static bool read_model(const Records *records, Catalogue *catalogue, Exchange *exchange,
                       Error *error)
{
    const char *form = look_up(records, "model_name");
    if (!*form)
        form = look_up(records, "fitpage_model");
    if (!*form) /* SasView 4 does not say */
        return true;
    const char *structure = find_structure(records, form, catalogue);
    char expression[EXPRESSION_SIZE];
    snprintf(expression, sizeof expression, "%.100s%s%.100s", form, *structure ? "@" : "",
             structure);
    if (strpbrk(expression, "./"))
        return FAIL(error, ERROR_INPUT, "'%s' is not the name of a model", expression);
    const Composite *composite = catalogue_compose(catalogue, expression, error);
    if (!composite)
        return false;
    const Radiation radiation = exchange->sample.radiation;
    sample_init(&exchange->sample, composite);
    exchange->sample.radiation = radiation;
    memset(exchange->fitted, 0, sizeof exchange->fitted);
    return true;
}

static bool read_number(Sample *sample, Slot slot, const char *text, Error *error)
{
    char name[SLOT_NAME_SIZE];
    double value;
    if (!quantity_parse(text, "", &value, error)) {
        error_prefix(error, "%s: ", slot_name(sample->composite, slot, name));
        return false;
    }
    /* What is already so stays a default, and stays tied. */
    return value == sample_get(sample, slot) || assign_number(sample, slot, value, error);
}

/* SasView 4 has the function after the width, and the two numbers in records of their own. */
static bool read_spread(Sample *sample, size_t parameter, const Record *record, Notes *notes,
                        Error *error)
{
    const bool whole = record->field[AT_SHAPE][0];
    const char *function = record->field[whole ? AT_SHAPE : AT_VALUE + 1];
    Error unknown;
    if (strspn(function, "abcdefghijklmnopqrstuvwxyz") > strlen("inf") &&
        !assign_slot(sample, (Slot){parameter, FIELD_SHAPE}, function, &unknown))
        notes_add(notes, "%s: sascope has no %.32s distribution",
                  sample->composite->parameters[parameter].name, function);
    if (whole && strcmp(record->field[AT_POINTS], "0") == 0)
        return assign_number(sample, (Slot){parameter, FIELD_WIDTH}, 0, error);
    return !whole ||
           (read_number(sample, (Slot){parameter, FIELD_POINTS}, record->field[AT_POINTS], error) &&
            read_number(sample, (Slot){parameter, FIELD_SIGMAS}, record->field[AT_SIGMAS], error));
}

static bool read_parameter(const Record *record, Slot slot, Exchange *exchange, Notes *notes,
                           Error *error)
{
    const char *const *field = record->field;
    Sample *sample = &exchange->sample;
    const bool named = sample->composite->parameters[slot.parameter].choice_count > 0;
    if (!(named ? assign_slot(sample, slot, field[AT_VALUE], error)
                : read_number(sample, slot, field[AT_VALUE], error)))
        return false;
    if (slot.field == FIELD_VALUE || slot.field == FIELD_WIDTH)
        exchange->fitted[slot.parameter][slot.field == FIELD_WIDTH] =
            strcasecmp(field[AT_FIT], "True") == 0;
    if (slot.field == FIELD_VALUE && field[AT_CONSTRAINT][0] == '(' &&
        field[AT_CONSTRAINT][1] != ')')
        notes_add(notes, "%.64s has its value, but not its constraint", field[AT_NAME]);
    return slot.field != FIELD_WIDTH || sample_get(sample, slot) == 0 ||
           read_spread(sample, slot.parameter, record, notes, error);
}

/* The number of shells or levels, or rpa's case. */
static bool read_multiplicity(const Records *records, Sample *sample, Error *error)
{
    const Composite *composite = sample->composite;
    const char *text = look_up(records, "multiplicity");
    int parameter = composite_find(composite, "case_num");
    for (size_t i = 0; i < composite->parameter_count; i++)
        if (composite->parameters[i].length >= 0)
            parameter = composite->parameters[i].length;
    return !*text || parameter < 0 ||
           read_number(sample, (Slot){(size_t)parameter, FIELD_VALUE}, text, error);
}

static bool read_parameters(const Records *records, Exchange *exchange, Notes *notes, Error *error)
{
    size_t taken = 0;
    char unknown[NOTE_SIZE] = "";
    for (const Record *record = records->at; record < records->at + records->count; record++) {
        Slot slot;
        const size_t used = strlen(unknown);
        if (!is_parameter(record))
            continue;
        if (!slot_find(exchange->sample.composite, record->field[AT_NAME], &slot, error))
            snprintf(unknown + used, sizeof unknown - used, "%s%s", used ? ", " : "",
                     record->field[AT_NAME]);
        else if (read_parameter(record, slot, exchange, notes, error))
            taken++;
        else
            return false;
    }
    if (*unknown)
        notes_add(notes, "not in this model: %s", unknown);
    return (taken || FAIL(error, ERROR_INPUT, "the text has no parameter of this model")) &&
           read_multiplicity(records, &exchange->sample, error);
}

/* `smearing` is a position in a menu: none, the data's own (if they have one), pinhole, slit. */
static void read_smearing(const Records *records, Resolution *resolution, Notes *notes)
{
    if (!*look_up(records, "smearing"))
        return;
    const double position = look_up_number(records, "smearing");
    const double least = look_up_number(records, "smearing_min");
    const double most = look_up_number(records, "smearing_max");
    const bool has_data = strcmp(look_up(records, "is_data"), "True") == 0;
    if (position == 0)
        *resolution = (Resolution){0};
    else if (position == 3 || (position == 2 && !has_data))
        *resolution = (Resolution){.slit_length = most, .slit_width = least};
    else if (position == 1 && !has_data && most < 100)
        *resolution = (Resolution){.pinhole = most / 100};
    else
        notes_add(notes, "smearing is left as it was: the text does not say which kind it means");
}

static bool read_records(const Records *records, Catalogue *catalogue, Exchange *exchange,
                         Notes *notes, Error *error)
{
    Exchange changed = *exchange;
    if (!read_model(records, catalogue, &changed, error) ||
        !read_parameters(records, &changed, notes, error) ||
        !sample_check(&changed.sample, NULL, error))
        return false;
    Scan q = exchange_q(&changed);
    const double min = look_up_number(records, "q_range_min");
    const double max = look_up_number(records, "q_range_max");
    if (min > 0 && max > min && (min != q.min || max != q.max))
        changed.q = (Scan){SCAN_LOG, min, max, .count = q.count};
    read_smearing(records, &changed.resolution, notes);
    *exchange = changed;
    return true;
}

bool sasview_read(const char *text, Catalogue *catalogue, Exchange *exchange, Notes *notes,
                  Error *error)
{
    if (!sasview_recognise(text))
        return FAIL(error, ERROR_INPUT,
                    "this is not SasView's parameter text, which starts with %s (its Excel and "
                    "LaTeX forms cannot be read back)",
                    heading);
    char *copy = strdup(text);
    Records *records = calloc(1, sizeof *records);
    const bool done = ((copy && records) || FAIL_MEMORY(error)) && split(copy, records, error) &&
                      read_records(records, catalogue, exchange, notes, error);
    free(records);
    free(copy);
    return done;
}
