#include "compute/model/sample.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/values.h"

static const char *const suffixes[] = {"", "_pd", "_pd_n", "_pd_nsigma", "_pd_type"};
static const char *const sasview_suffixes[] = {"", ".width", ".npts", ".nsigmas", ".type"};

void sample_init(Sample *sample, const Composite *composite)
{
    memset(sample, 0, sizeof *sample);
    sample->composite = composite;
    for (size_t i = 0; i < composite->parameter_count; i++)
        sample->settings[i].value = composite->parameters[i].initial;
}

Sample sample_unscaled(const Sample *sample)
{
    Sample unscaled = *sample;
    unscaled.settings[PARAMETER_SCALE].value = 1;
    unscaled.settings[PARAMETER_BACKGROUND].value = 0;
    return unscaled;
}

bool setting_equal(const Setting *a, const Setting *b)
{
    return a->value == b->value && a->spread.width == b->spread.width &&
           a->spread.sigmas == b->spread.sigmas && a->spread.points == b->spread.points &&
           a->spread.shape == b->spread.shape;
}

static bool tie_equal(const Tie *a, const Tie *b)
{
    return slot_equal(a->slot, b->slot) && strcmp(a->formula, b->formula) == 0;
}

bool sample_equal(const Sample *a, const Sample *b)
{
    bool equal = a->composite == b->composite && a->tie_count == b->tie_count &&
                 a->radiation.energy == b->radiation.energy;
    for (size_t i = 0; equal && i < a->composite->parameter_count; i++)
        equal = setting_equal(&a->settings[i], &b->settings[i]);
    for (size_t i = 0; equal && i < a->tie_count; i++)
        equal = tie_equal(&a->ties[i], &b->ties[i]);
    return equal;
}

double sample_get(const Sample *sample, Slot slot)
{
    const Setting *setting = &sample->settings[slot.parameter];
    switch (slot.field) {
    case FIELD_VALUE:
        return setting->value;
    case FIELD_WIDTH:
        return setting->spread.width;
    case FIELD_POINTS:
        return spread_points(&setting->spread);
    case FIELD_SIGMAS:
        return spread_sigmas(&setting->spread);
    default:
        return setting->spread.shape;
    }
}

void slot_limits(const Composite *composite, Slot slot, double *lower, double *upper)
{
    const Parameter *parameter = &composite->parameters[slot.parameter];
    const double limits[][2] = {
        [FIELD_VALUE] = {parameter->lower, parameter->upper},
        [FIELD_WIDTH] = {0, parameter->role == ROLE_ANGLE ? 360 : 1},
        [FIELD_POINTS] = {1, SPREAD_POINTS_MAX},
        [FIELD_SIGMAS] = {0.01, 1000},
        [FIELD_SHAPE] = {0, SHAPE_COUNT - 1},
    };
    *lower = limits[slot.field][0];
    *upper = limits[slot.field][1];
}

const char *slot_unit(const Composite *composite, Slot slot)
{
    const Parameter *parameter = &composite->parameters[slot.parameter];
    const bool own =
        slot.field == FIELD_VALUE || (slot.field == FIELD_WIDTH && parameter->role == ROLE_ANGLE);
    return own ? parameter->unit : "";
}

static bool must_be_whole(const Composite *composite, Slot slot)
{
    if (slot.field != FIELD_VALUE)
        return slot.field == FIELD_POINTS || slot.field == FIELD_SHAPE;
    for (size_t i = 0; i < composite->parameter_count; i++)
        if (composite->parameters[i].length == (int)slot.parameter)
            return true;
    return composite->parameters[slot.parameter].role == ROLE_CHOICE;
}

static bool check_value(const Composite *composite, Slot slot, double value, Error *error)
{
    const Parameter *parameter = &composite->parameters[slot.parameter];
    char name[SLOT_NAME_SIZE];
    double lower, upper;
    slot_limits(composite, slot, &lower, &upper);
    if (slot.field != FIELD_VALUE && !parameter->disperse)
        return FAIL(error, ERROR_USAGE, "%s takes no distribution", parameter->name);
    if (!isfinite(value))
        return FAIL(error, ERROR_USAGE, "%s must be a finite number",
                    slot_name(composite, slot, name));
    if (value < lower && isinf(upper))
        return FAIL(error, ERROR_USAGE, "%s must be %g or more, not %.10g",
                    slot_name(composite, slot, name), lower, value);
    if (value < lower || value > upper)
        return FAIL(error, ERROR_USAGE, "%s must be from %g to %g, not %.10g",
                    slot_name(composite, slot, name), lower, upper, value);
    if (value != floor(value) && must_be_whole(composite, slot))
        return FAIL(error, ERROR_USAGE, "%s must be a whole number, not %.10g",
                    slot_name(composite, slot, name), value);
    if (slot.field == FIELD_SHAPE && parameter->role == ROLE_ANGLE &&
        (value == SHAPE_LOGNORMAL || value == SHAPE_SCHULZ))
        return FAIL(error, ERROR_USAGE, "an angle cannot have a %s distribution",
                    shape_names[(size_t)value]);
    return true;
}

bool sample_put(Sample *sample, Slot slot, double value, Error *error)
{
    /* SasView's scripts turn a distribution off with no points. */
    if (slot.field == FIELD_POINTS && value == 0)
        value = 1;
    if (!check_value(sample->composite, slot, value, error))
        return false;
    Setting *setting = &sample->settings[slot.parameter];
    switch (slot.field) {
    case FIELD_VALUE:
        setting->value = value;
        break;
    case FIELD_WIDTH:
        setting->spread.width = value;
        break;
    case FIELD_POINTS:
        setting->spread.points = (unsigned)value;
        break;
    case FIELD_SIGMAS:
        setting->spread.sigmas = value;
        break;
    case FIELD_SHAPE:
        setting->spread.shape = (Shape)value;
        break;
    }
    return true;
}

const char *slot_name(const Composite *composite, Slot slot, char name[SLOT_NAME_SIZE])
{
    snprintf(name, SLOT_NAME_SIZE, "%s%s", composite->parameters[slot.parameter].name,
             suffixes[slot.field]);
    return name;
}

static bool suggest_slot(const Composite *composite, const char *name, Error *error)
{
    char candidate[SLOT_NAME_SIZE], best[SLOT_NAME_SIZE];
    Nearest nearest = {.word = name};
    for (size_t i = 0; i < composite->parameter_count; i++) {
        const Field last = composite->parameters[i].disperse ? FIELD_SHAPE : FIELD_VALUE;
        for (Field field = FIELD_VALUE; field <= last; field++) {
            nearest_offer(&nearest, slot_name(composite, (Slot){i, field}, candidate));
            if (nearest.best == candidate)
                nearest.best = memcpy(best, candidate, sizeof best);
        }
    }
    char hint[EXPRESSION_SIZE + 64];
    snprintf(hint, sizeof hint, "`sascope describe %s` lists them", composite->expression);
    return nearest_fail(&nearest, "parameter", hint, error);
}

bool slot_find(const Composite *composite, const char *name, Slot *slot, Error *error)
{
    for (Field field = FIELD_VALUE; field <= FIELD_SHAPE; field++) {
        for (size_t i = 0; i < composite->parameter_count; i++) {
            const Parameter *parameter = &composite->parameters[i];
            if (!text_starts(name, parameter->name))
                continue;
            const char *suffix = name + strlen(parameter->name);
            if (strcmp(suffix, suffixes[field]) != 0 &&
                strcmp(suffix, sasview_suffixes[field]) != 0)
                continue;
            *slot = (Slot){i, field};
            return field == FIELD_VALUE || parameter->disperse ||
                   FAIL(error, ERROR_USAGE, "%s takes no distribution", parameter->name);
        }
    }
    return suggest_slot(composite, name, error);
}

bool sample_uses(const Sample *sample, size_t index)
{
    const Composite *composite = sample->composite;
    const Parameter *parameter = &composite->parameters[index];
    if (parameter->length >= 0)
        return sample->settings[parameter->length].value >= (double)parameter->entry;
    if (composite->owner[index] < 0)
        return true;
    const Component *component = &composite->components[composite->owner[index]];
    return component->radius_mode < 0 || component->structure_index[0] != (int)index ||
           sample->settings[component->radius_mode].value == 0;
}

bool sample_is_magnetic(const Sample *sample)
{
    const Composite *composite = sample->composite;
    for (size_t i = 0; i < composite->parameter_count; i++) {
        if (composite->parameters[i].role != ROLE_MAGNETIC)
            continue;
        if (sample->settings[i].value != 0 && sample_uses(sample, i))
            return true;
        i += 2; /* its two angles */
    }
    return false;
}

bool sample_gives_rings(const Sample *sample)
{
    const Composite *composite = sample->composite;
    for (size_t i = 0; i < composite->component_count; i++)
        if (composite->components[i].form->oriented || composite->components[i].form->has_pattern)
            return false;
    return !sample_is_magnetic(sample);
}

double sample_longest(const Sample *sample, size_t component)
{
    const Composite *composite = sample->composite;
    double longest = 0;
    for (size_t i = 0; i < composite->parameter_count; i++)
        if (composite->owner[i] == (int)component &&
            strcmp(composite->parameters[i].unit, "Ang") == 0 && sample_uses(sample, i))
            longest = fmax(longest, sample->settings[i].value);
    return longest;
}

static bool check_model(const Model *model, const Setting *settings, Notes *notes, Error *error)
{
    if (!model->rule_count && !model->warning_count)
        return true;
    Values *values = values_create(model, error);
    if (values)
        values_load(values, settings);
    const bool valid = values && values_check(values, notes, error);
    values_free(values);
    return valid;
}

bool sample_check(const Sample *sample, Notes *notes, Error *error)
{
    /* A structure factor after '@' gets its radius and volume fraction from the engine, which is
     * therefore the one to check it. */
    for (size_t i = 0; i < sample->composite->component_count; i++) {
        const Component *component = &sample->composite->components[i];
        if (!check_model(component->form, &sample->settings[component->first], notes, error))
            return false;
    }
    return true;
}

double sample_volume(const Sample *sample, size_t component)
{
    const Component *part = &sample->composite->components[component];
    Error ignored;
    Values *values = values_create(part->form, &ignored);
    if (!values)
        return NAN;
    values_load(values, &sample->settings[part->first]);
    const double volume = values_known(values, KNOWN_VOLUME, NAN);
    values_free(values);
    return volume;
}
