/* assign_carry: values from one model expression to another. */
#include <stdio.h>
#include <string.h>

#include "compute/base/token.h"
#include "compute/model/assign.h"

/* For each component of `from`, its heir in `to`, or -1: the same form factor if there is one,
 * else the component in the same place. */
static void pair_components(const Composite *to, const Composite *from, int heirs[COMPONENTS_MAX])
{
    bool taken[COMPONENTS_MAX] = {false};
    for (size_t i = 0; i < from->component_count; i++) {
        heirs[i] = -1;
        for (size_t j = 0; heirs[i] < 0 && j < to->component_count; j++) {
            if (!taken[j] &&
                strcmp(from->components[i].form->name, to->components[j].form->name) == 0) {
                heirs[i] = (int)j;
                taken[j] = true;
            }
        }
    }
    for (size_t i = 0; i < from->component_count && i < to->component_count; i++)
        if (heirs[i] < 0 && !taken[i])
            heirs[i] = (int)i;
}

static const char *bare_name(const Composite *composite, size_t parameter)
{
    const char *name = composite->parameters[parameter].name;
    const int owner = composite->owner[parameter];
    const char *prefix = owner < 0 ? "" : composite->components[owner].prefix;
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

/* For each parameter of `from`, the one in `to` that means the same, or -1. */
static void pair_parameters(const Composite *to, const Composite *from, int places[PARAMETERS_MAX])
{
    int heirs[COMPONENTS_MAX];
    pair_components(to, from, heirs);
    for (size_t i = 0; i < from->parameter_count; i++) {
        const int owner = from->owner[i], heir = owner < 0 ? -1 : heirs[owner];
        places[i] = -1;
        for (size_t j = 0; (owner < 0 || heir >= 0) && j < to->parameter_count; j++)
            if (to->owner[j] == heir && strcmp(bare_name(to, j), bare_name(from, i)) == 0 &&
                strcmp(to->parameters[j].unit, from->parameters[i].unit) == 0)
                places[i] = (int)j;
    }
}

/* The formula in the names of `to`. False if one of them has no place there. */
static bool rename_formula(const Composite *to, const Composite *from, const int *places,
                           const char *formula, char renamed[TIE_SIZE])
{
    size_t used = 0;
    for (Token token = token_at(formula); token.kind != TOKEN_END;
         token = token_at(token.start + token.length)) {
        char word[TIE_SIZE];
        token_copy(token, word, sizeof word);
        Slot slot;
        Error not_a_name;
        if (token.kind == TOKEN_NAME && slot_find(from, word, &slot, &not_a_name)) {
            if (places[slot.parameter] < 0)
                return false;
            slot_name(to, (Slot){(size_t)places[slot.parameter], slot.field}, word);
        }
        used += (size_t)snprintf(renamed + used, TIE_SIZE - used, "%s", word);
        if (used >= TIE_SIZE)
            return false;
    }
    return true;
}

static void carry_slot(Sample *to, const Sample *from, const int *places, Slot slot)
{
    if (places[slot.parameter] < 0)
        return;
    const Slot place = {(size_t)places[slot.parameter], slot.field};
    if (slot.field != FIELD_VALUE && !to->composite->parameters[place.parameter].disperse)
        return;
    char text[VALUE_TEXT_SIZE];
    Error refusal;
    const char *tie = assign_tie(from, slot);
    if (!tie) /* as text, so that a choice goes by its name */
        assign_slot(to, place, assign_format(from, slot, text), &refusal);
    else if (!rename_formula(to->composite, from->composite, places, tie, text) ||
             !assign_slot(to, place, text, &refusal))
        assign_number(to, place, sample_get(from, slot), &refusal);
}

/* What has been changed, and with one SLD all the others: only their differences matter. */
static size_t list_slots(const Sample *from, Slot *slots)
{
    const Parameter *parameters = from->composite->parameters;
    Slot changes[SLOTS_MAX];
    const size_t change_count = assign_changes(from, changes);
    bool contrast = false;
    for (size_t i = 0; i < change_count; i++)
        contrast |= parameters[changes[i].parameter].role == ROLE_SLD;
    size_t count = 0;
    for (size_t i = 0; contrast && i < from->composite->parameter_count; i++)
        if (parameters[i].role == ROLE_SLD && from->settings[i].value == parameters[i].initial)
            slots[count++] = (Slot){i, FIELD_VALUE};
    memcpy(slots + count, changes, change_count * sizeof *slots);
    return count + change_count;
}

void assign_carry(Sample *to, const Sample *from)
{
    int places[PARAMETERS_MAX];
    pair_parameters(to->composite, from->composite, places);
    Slot slots[SLOTS_MAX + PARAMETERS_MAX];
    const size_t count = list_slots(from, slots);

    to->radiation = from->radiation;

    /* All at once first, as some values are valid only together. */
    Error refusal;
    Sample trial = *to;
    for (size_t i = 0; i < count; i++)
        carry_slot(&trial, from, places, slots[i]);
    if (sample_check(&trial, NULL, &refusal)) {
        *to = trial;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        trial = *to;
        carry_slot(&trial, from, places, slots[i]);
        if (sample_check(&trial, NULL, &refusal))
            *to = trial;
    }
}
