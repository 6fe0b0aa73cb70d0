#include "compute/model/assign.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/quantity.h"

static const Parameter *parameter_of(const Sample *sample, Slot slot)
{
    return &sample->composite->parameters[slot.parameter];
}

static bool is_relative_width(const Sample *sample, Slot slot)
{
    return slot.field == FIELD_WIDTH && parameter_of(sample, slot)->role != ROLE_ANGLE;
}

/* The names that the slot's values 0, 1, ... go by. Gives how many there are. */
static size_t names_of(const Sample *sample, Slot slot, const char *const **names)
{
    const Parameter *parameter = parameter_of(sample, slot);
    *names = slot.field == FIELD_SHAPE ? shape_names : parameter->choices;
    if (slot.field == FIELD_SHAPE)
        return SHAPE_COUNT;
    return slot.field == FIELD_VALUE ? parameter->choice_count : 0;
}

/* Says which slot the message is about, and gives false. */
static bool blame(const Sample *sample, Slot slot, Error *error)
{
    char name[SLOT_NAME_SIZE];
    error_prefix(error, "%s: ", slot_name(sample->composite, slot, name));
    return false;
}

/* The index of the slot's tie, or the number of ties. */
static size_t find_tie(const Sample *sample, Slot slot)
{
    size_t i = 0;
    while (i < sample->tie_count && !slot_equal(sample->ties[i].slot, slot))
        i++;
    return i;
}

const char *assign_tie(const Sample *sample, Slot slot)
{
    const size_t i = find_tie(sample, slot);
    return i < sample->tie_count ? sample->ties[i].formula : NULL;
}

void assign_untie(Sample *sample, Slot slot)
{
    const size_t i = find_tie(sample, slot);
    if (i == sample->tie_count)
        return;
    sample->tie_count--;
    memmove(&sample->ties[i], &sample->ties[i + 1], (sample->tie_count - i) * sizeof(Tie));
    memset(&sample->ties[sample->tie_count], 0, sizeof(Tie));
}

/* A formula's value for a sample as it stands, and the slots that it reads. */
typedef struct {
    const Sample *sample;
    size_t count;
    Slot slots[FORMULA_INPUTS_MAX];
    double inputs[FORMULA_INPUTS_MAX];
    double value;
} Reading;

static double *look_up(void *context, const char *name, Error *error)
{
    Reading *reading = context;
    if (reading->count == FORMULA_INPUTS_MAX)
        return FAIL_NULL(error, ERROR_USAGE, "a formula may name at most %d values",
                         FORMULA_INPUTS_MAX);
    Slot *slot = &reading->slots[reading->count];
    if (!slot_find(reading->sample->composite, name, slot, error))
        return NULL;
    reading->inputs[reading->count] = sample_get(reading->sample, *slot);
    return &reading->inputs[reading->count++];
}

static bool read_formula(const Sample *sample, Slot slot, const char *text, Reading *reading,
                         Error *error)
{
    char expanded[QUANTITY_TEXT_SIZE];
    *reading = (Reading){.sample = sample};
    if (!quantity_expand(text, slot_unit(sample->composite, slot), expanded, error))
        return blame(sample, slot, error);
    Formula *formula = formula_compile(expanded, look_up, reading, error);
    if (!formula)
        return blame(sample, slot, error);
    reading->value = formula_value(formula);
    formula_free(formula);
    return true;
}

/* Whether the reading depends on a tie from `first` on. */
static bool waits(const Reading *reading, size_t first)
{
    for (size_t i = 0; i < reading->count; i++) {
        const size_t tie = find_tie(reading->sample, reading->slots[i]);
        if (tie >= first && tie < reading->sample->tie_count)
            return true;
    }
    return false;
}

static bool fail_cycle(const Sample *sample, size_t first, Error *error)
{
    char name[SLOT_NAME_SIZE];
    error_set(error, ERROR_USAGE, "a cycle: a value cannot follow itself");
    for (size_t i = sample->tie_count; i-- > first;)
        error_prefix(error, "%s=%s%s", slot_name(sample->composite, sample->ties[i].slot, name),
                     sample->ties[i].formula, i + 1 == sample->tie_count ? " makes " : " with ");
    return false;
}

/* Evaluates the ties, and leaves each after those that it reads. */
static bool follow(Sample *sample, Error *error)
{
    for (size_t done = 0, next = 0; done < sample->tie_count;) {
        if (next == sample->tie_count)
            return fail_cycle(sample, done, error);
        const Tie tie = sample->ties[next];
        Reading reading;
        if (!read_formula(sample, tie.slot, tie.formula, &reading, error))
            return false;
        if (waits(&reading, done)) {
            next++;
            continue;
        }
        if (!sample_put(sample, tie.slot, reading.value, error)) {
            char name[SLOT_NAME_SIZE];
            error_prefix(error, "%s=%s: ", slot_name(sample->composite, tie.slot, name),
                         tie.formula);
            return false;
        }
        sample->ties[next] = sample->ties[done];
        sample->ties[done] = tie;
        next = ++done;
    }
    return true;
}

/* Follows the ties of a changed copy, and keeps it if they hold. */
static bool commit(Sample *sample, Sample *changed, Error *error)
{
    if (!follow(changed, error))
        return false;
    *sample = *changed;
    return true;
}

static bool put_number(Sample *sample, Slot slot, double value, Error *error)
{
    assign_untie(sample, slot);
    return sample_put(sample, slot, value, error);
}

static bool put_tie(Sample *sample, Slot slot, const char *text, Error *error)
{
    assign_untie(sample, slot);
    if (sample->tie_count == TIES_MAX)
        return FAIL(error, ERROR_USAGE, "at most %d values can be tied", TIES_MAX);
    Tie tie = {.slot = slot};
    if (!text_copy(tie.formula, TIE_SIZE, text))
        return FAIL(error, ERROR_USAGE, "a tie may have at most %d characters", TIE_SIZE - 1);
    for (char *letter = tie.formula; *letter; letter++) /* it has to fit one line of a state */
        *letter = iscntrl((unsigned char)*letter) ? ' ' : *letter;
    sample->ties[sample->tie_count++] = tie;
    return true;
}

static int fold(char letter)
{
    return letter == '_' || letter == '-' ? ' ' : tolower((unsigned char)letter);
}

/* Letter case is free, and _ or - may stand for a space. */
static bool same_name(const char *a, const char *b)
{
    while (*a && fold(*a) == fold(*b))
        a++, b++;
    return !*a && !*b;
}

static bool put_choice(Sample *sample, Slot slot, const char *text, Error *error)
{
    const char *const *names;
    const size_t count = names_of(sample, slot, &names);
    Nearest nearest = {.word = text};
    char hint[sizeof error->text / 2] = "choose from";
    for (size_t i = 0; i < count; i++) {
        if (same_name(names[i], text))
            return put_number(sample, slot, (double)i, error);
        nearest_offer(&nearest, names[i]);
        const size_t used = strlen(hint);
        snprintf(hint + used, sizeof hint - used, "%s %s", i ? "," : "", names[i]);
    }
    double value;
    if (slot.field != FIELD_SHAPE && quantity_parse(text, "", &value, error))
        return put_number(sample, slot, value, error);
    char name[SLOT_NAME_SIZE];
    return nearest_fail(&nearest, slot_name(sample->composite, slot, name), hint, error);
}

static bool put_material(Sample *sample, Slot slot, const char *text, Error *error)
{
    double sld;
    return (material_sld(text, sample->radiation, &sld, error) || blame(sample, slot, error)) &&
           put_number(sample, slot, sld, error);
}

static bool put_text(Sample *sample, Slot slot, const char *untrimmed, Error *error)
{
    char copy[QUANTITY_TEXT_SIZE], name[SLOT_NAME_SIZE];
    slot_name(sample->composite, slot, name);
    if (!text_copy(copy, sizeof copy, untrimmed))
        return FAIL(error, ERROR_USAGE, "%s: a value may have at most %d characters", name,
                    FORMULA_LENGTH_MAX);
    const char *text = text_trim(copy);
    if (!*text)
        return FAIL(error, ERROR_USAGE, "%s needs a value", name);
    const char *const *names;
    if (names_of(sample, slot, &names))
        return put_choice(sample, slot, text, error);

    if (slot.field == FIELD_VALUE && parameter_of(sample, slot)->role == ROLE_SLD &&
        material_is_meant(text))
        return put_material(sample, slot, text, error);

    char *end;
    const double plain = strtod(text, &end);
    if (!*end && !strpbrk(text, "xX")) {
        if (is_relative_width(sample, slot) && plain > 1 && plain <= 100)
            return FAIL(error, ERROR_USAGE,
                        "%s=%g is a width of %g%%; did you mean %g%%, which is %g?", name, plain,
                        100 * plain, plain, plain / 100);
        return put_number(sample, slot, plain, error);
    }
    Reading reading;
    if (!read_formula(sample, slot, text, &reading, error))
        return false;
    return reading.count ? put_tie(sample, slot, text, error)
                         : put_number(sample, slot, reading.value, error);
}

bool assign_slot(Sample *sample, Slot slot, const char *text, Error *error)
{
    Sample changed = *sample;
    return put_text(&changed, slot, text, error) && commit(sample, &changed, error);
}

bool assign_words(Sample *sample, size_t count, const char *const *words, Error *error)
{
    Sample changed = *sample;
    for (size_t i = 0; i < count; i++) {
        const char *equals = strchr(words[i], '=');
        if (!equals)
            return FAIL(error, ERROR_USAGE, "'%.64s' is not of the form NAME=VALUE", words[i]);
        char name[2 * SLOT_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)(equals - words[i]), words[i]);
        Slot slot;
        if (!slot_find(sample->composite, text_trim(name), &slot, error) ||
            !put_text(&changed, slot, equals + 1, error))
            return false;
    }
    return commit(sample, &changed, error);
}

bool assign_number(Sample *sample, Slot slot, double value, Error *error)
{
    Sample changed = *sample;
    return put_number(&changed, slot, value, error) && commit(sample, &changed, error);
}

/* Sets one field, with no check: a count of points, or of widths, may be the 0 of its default. */
static void copy_field(Setting *to, const Setting *from, Field field)
{
    switch (field) {
    case FIELD_VALUE:
        to->value = from->value;
        break;
    case FIELD_WIDTH:
        to->spread.width = from->spread.width;
        break;
    case FIELD_POINTS:
        to->spread.points = from->spread.points;
        break;
    case FIELD_SIGMAS:
        to->spread.sigmas = from->spread.sigmas;
        break;
    case FIELD_SHAPE:
        to->spread.shape = from->spread.shape;
        break;
    }
}

bool assign_reset(Sample *sample, Slot slot, Error *error)
{
    Sample fresh, changed = *sample;
    sample_init(&fresh, sample->composite);
    assign_untie(&changed, slot);
    copy_field(&changed.settings[slot.parameter], &fresh.settings[slot.parameter], slot.field);
    return commit(sample, &changed, error);
}

bool assign_follow(Sample *sample, Error *error)
{
    if (!sample->tie_count)
        return true;
    Sample changed = *sample;
    return commit(sample, &changed, error);
}

const char *assign_format(const Sample *sample, Slot slot, char text[VALUE_TEXT_SIZE])
{
    const char *tie = assign_tie(sample, slot);
    const char *const *names;
    const double value = sample_get(sample, slot), count = (double)names_of(sample, slot, &names);
    if (tie)
        text_copy(text, VALUE_TEXT_SIZE, tie);
    else if (value >= 0 && value < count)
        text_copy(text, VALUE_TEXT_SIZE, names[(size_t)value]);
    else
        quantity_format(value, text);
    return text;
}

size_t assign_changes(const Sample *sample, Slot slots[SLOTS_MAX])
{
    size_t count = 0;
    for (size_t i = 0; i < sample->composite->parameter_count; i++) {
        const Setting *setting = &sample->settings[i];
        const bool changed[] = {
            [FIELD_VALUE] = setting->value != sample->composite->parameters[i].initial,
            [FIELD_WIDTH] = setting->spread.width != 0,
            [FIELD_POINTS] = setting->spread.points != 0,
            [FIELD_SIGMAS] = setting->spread.sigmas != 0,
            [FIELD_SHAPE] = setting->spread.shape != SHAPE_GAUSSIAN,
        };
        for (Field field = FIELD_VALUE; field <= FIELD_SHAPE; field++) {
            const Slot slot = {i, field};
            if (changed[field] && !assign_tie(sample, slot))
                slots[count++] = slot;
        }
    }
    for (size_t i = 0; i < sample->tie_count; i++)
        slots[count++] = sample->ties[i].slot;
    return count;
}
