#include "tui/explorer/rows.h"

#include <math.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/explorer/core.h"

static bool is_touched(const Sample *sample, Slot slot)
{
    const Setting *setting = &sample->settings[slot.parameter];
    const bool differs[] = {
        [FIELD_VALUE] = setting->value != sample->composite->parameters[slot.parameter].initial,
        [FIELD_WIDTH] = setting->spread.width != 0,
        [FIELD_POINTS] = false,
        [FIELD_SIGMAS] = false,
        [FIELD_SHAPE] = setting->spread.width != 0 && setting->spread.shape != SHAPE_GAUSSIAN,
    };
    return differs[slot.field] || assign_tie(sample, slot);
}

/* Rows that do not bear on the view stay folded away, unless they have been changed. */
static bool is_folded(const Explorer *explorer, size_t index)
{
    const Sample *sample = &explorer->setup.sample;
    const Role role = sample->composite->parameters[index].role;
    const Core *core = explorer->core;
    const bool folds = role == ROLE_ANGLE
                           ? core->view_axis != AXIS_DETECTOR
                           : (role == ROLE_MAGNETIC || role == ROLE_SPIN) && !core->pane.magnetic;
    return folds && !is_touched(sample, (Slot){index, FIELD_VALUE}) &&
           !is_touched(sample, (Slot){index, FIELD_WIDTH});
}

static void list_parameter(Explorer *explorer, size_t index)
{
    static const Field order[] = {FIELD_VALUE, FIELD_WIDTH, FIELD_SHAPE, FIELD_POINTS,
                                  FIELD_SIGMAS};
    const Sample *sample = &explorer->setup.sample;
    const Parameter *parameter = &sample->composite->parameters[index];
    Pane *pane = &explorer->core->pane;
    const bool unfolded = strcmp(pane->unfolded.name, parameter->name) == 0;
    const size_t first = pane->count;
    bool has_selection = false;
    for (size_t i = 0; i < (parameter->disperse ? COUNT_OF(order) : 1); i++) {
        Row *row = &pane->rows[pane->count];
        *row = (Row){.slot = {index, order[i]}};
        slot_name(sample->composite, row->slot, row->id.name);
        const bool selected = strcmp(row->id.name, pane->selected.name) == 0;
        has_selection |= selected;
        pane->count += i == 0 || unfolded || selected || is_touched(sample, row->slot);
    }
    if (!has_selection && is_folded(explorer, index))
        pane->count = first;
}

static size_t controls_of(Explorer *explorer, const Member *member, Control controls[CONTROLS_MAX])
{
    const Feature *feature = member->feature;
    return feature->controls ? feature->controls(explorer, member->state, controls) : 0;
}

static void list_controls(Explorer *explorer)
{
    Pane *pane = &explorer->core->pane;
    EACH_MEMBER (member, explorer->core) {
        Control controls[CONTROLS_MAX];
        const size_t count = controls_of(explorer, member, controls);
        for (size_t i = 0; i < count && pane->count < ROWS_MAX; i++) {
            Row *row = &pane->rows[pane->count++];
            *row = (Row){.is_control = true, .control = controls[i]};
            text_copy(row->id.name, sizeof row->id.name, controls[i].name);
        }
    }
}

bool control_find(Explorer *explorer, const char *name, Control *control)
{
    EACH_MEMBER (member, explorer->core) {
        Control controls[CONTROLS_MAX];
        for (size_t i = controls_of(explorer, member, controls); i-- > 0;)
            if (strcmp(controls[i].name, name) == 0) {
                *control = controls[i];
                return true;
            }
    }
    return false;
}

/* The first size, or failing that the model's first parameter: one that changes the shape. */
static size_t first_choice(const Pane *pane, const Composite *composite)
{
    for (size_t i = 0; i < pane->count; i++)
        if (!pane->rows[i].is_control &&
            composite->parameters[pane->rows[i].slot.parameter].role == ROLE_SIZE)
            return i;
    return pane->count > 2 ? 2 : 0;
}

const Row *rows_list(Explorer *explorer)
{
    const Sample *sample = &explorer->setup.sample;
    Pane *pane = &explorer->core->pane;
    pane->count = 0;
    for (size_t i = 0; i < sample->composite->parameter_count; i++)
        if (sample_uses(sample, i))
            list_parameter(explorer, i);
    list_controls(explorer);

    size_t at = 0;
    while (at < pane->count && strcmp(pane->rows[at].id.name, pane->selected.name) != 0)
        at++;
    if (at == pane->count)
        at = pane->listed != sample->composite ? first_choice(pane, sample->composite)
             : pane->at < pane->count          ? pane->at
                                               : pane->count - 1;
    pane->listed = sample->composite;
    pane->at = at;
    pane->selected = pane->rows[at].id;
    return &pane->rows[at];
}

bool explorer_selected(const Explorer *explorer, Slot *slot)
{
    const Row *row = rows_list((Explorer *)explorer); /* which only refreshes a cache */
    *slot = row->slot;
    return !row->is_control;
}

static const Parameter *parameter_of(const Explorer *explorer, const Row *row)
{
    return &explorer->setup.sample.composite->parameters[row->slot.parameter];
}

double row_value(const Explorer *explorer, const Row *row)
{
    return row->is_control ? row->control.value : sample_get(&explorer->setup.sample, row->slot);
}

Steps row_steps(const Explorer *explorer, const Row *row)
{
    if (!row->is_control)
        return steps_for_slot(explorer->setup.sample.composite, row->slot);
    const Control *control = &row->control;
    Steps steps = {.lower = control->lower, .upper = control->upper};
    if (control->step > 0) {
        steps.kind = STEPS_SUM;
        steps.size = control->step;
        steps.left = fmax(control->lower, control->initial - 1000 * control->step);
        steps.right = fmin(control->upper, control->initial + 1000 * control->step);
    } else {
        steps.kind = STEPS_DECADE;
        steps.size = steps.left = fmax(control->least, control->lower);
        steps.right = fmin(control->upper, 1e4 * steps.left);
    }
    return steps;
}

bool row_put(Explorer *explorer, const Row *row, double value, Error *error)
{
    char text[NUMBER_TEXT_SIZE];
    return row->is_control ? explorer_commandf(explorer, error, "%s %s", row->id.name,
                                               quantity_format(value, text))
                           : assign_number(&explorer->setup.sample, row->slot, value, error);
}

const char *const *row_choices(const Explorer *explorer, const Row *row, size_t *count)
{
    const Parameter *parameter = parameter_of(explorer, row);
    const Field field = row->slot.field;
    *count = field == FIELD_SHAPE ? SHAPE_COUNT : parameter->choice_count;
    if (row->is_control || *count == 0)
        return NULL;
    return field == FIELD_SHAPE ? shape_names : field == FIELD_VALUE ? parameter->choices : NULL;
}

double explorer_unit(const Explorer *explorer, const char *unit, Pretty *shown)
{
    static const struct {
        const char *unit, *shown;
        double factor;
    } metric[] = {
        {"Ang", "nm", 0.1}, {"Ang^2", "nm²", 0.01}, {"Ang^3", "nm³", 0.001}, {"1/Ang", "nm⁻¹", 10}};
    for (size_t i = 0; explorer->nanometres && i < COUNT_OF(metric); i++)
        if (strcmp(unit, metric[i].unit) == 0) {
            text_copy(shown->text, sizeof shown->text, metric[i].shown);
            return metric[i].factor;
        }
    *shown = pretty_unit(unit);
    return 1;
}

double row_unit(const Explorer *explorer, const Row *row, Pretty *unit)
{
    if (row->is_control)
        return explorer_unit(explorer, row->control.unit ? row->control.unit : "", unit);
    const Parameter *parameter = parameter_of(explorer, row);
    const Field field = row->slot.field;
    if (field == FIELD_WIDTH && parameter->role != ROLE_ANGLE) {
        *unit = (Pretty){"%"};
        return 100;
    }
    return explorer_unit(explorer, field <= FIELD_WIDTH ? parameter->unit : "", unit);
}
