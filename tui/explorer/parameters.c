/* Commands that select rows and change their values. */
#include <string.h>

#include "compute/base/text.h"
#include "compute/model/assign.h"
#include "tui/explorer/core.h"

static bool find_row(Explorer *explorer, const char *name, Row *row, Error *error)
{
    *row = (Row){0};
    const Composite *composite = explorer->setup.sample.composite;
    if (slot_find(composite, name, &row->slot, error)) {
        slot_name(composite, row->slot, row->id.name);
        return true;
    }
    text_copy(row->id.name, sizeof row->id.name, name);
    return row->is_control = control_find(explorer, name, &row->control);
}

/* The row that the first argument names, or the selected one. */
static bool given_row(Explorer *explorer, const Arguments *arguments, Row *row, Error *error)
{
    if (arguments->count)
        return find_row(explorer, arguments->words[0], row, error);
    *row = *rows_list(explorer);
    return true;
}

static bool set_one(Explorer *explorer, const char *name, const char *value, Error *error)
{
    Slot slot;
    if (slot_find(explorer->setup.sample.composite, name, &slot, error))
        return assign_slot(&explorer->setup.sample, slot, value, error);
    /* A control may be set while its row is folded away, and these commands stand for numbers. */
    static const char *const numbers[] = {"pinhole", "slit", "multiple", "q", "cutoff"};
    Control control;
    bool is_control = control_find(explorer, name, &control);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        is_control |= strcmp(name, numbers[i]) == 0;
    return is_control && explorer_commandf(explorer, error, "%s %s", name, value);
}

static bool is_assignment(const char *word)
{
    const size_t length = strcspn(word, "=<>!()+*/ ");
    return length && word[length] == '=' && word[length + 1] != '=';
}

static bool set(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    bool several = arguments->count > 1;
    for (size_t i = 0; i < arguments->count; i++)
        several &= is_assignment(arguments->words[i]);
    if (several)
        return assign_words(&explorer->setup.sample, arguments->count, arguments->words, error);

    char text[COMMAND_LINE_MAX];
    text_copy(text, sizeof text, arguments->text);
    char *end = text + strcspn(text, " \t="), *value = end + strspn(end, " \t");
    value = text_trim(value + (*value == '='));
    if (!*value)
        return FAIL(error, ERROR_USAGE, "usage: set NAME VALUE, or set NAME=VALUE...");
    *end = '\0';
    const size_t length = strlen(value);
    if (length > 1 && strchr("\"'", value[0]) && value[length - 1] == value[0])
        (value++)[length - 1] = '\0';
    return set_one(explorer, text, value, error);
}

static void complete_rows(Explorer *explorer, void *state, Completion *completion)
{
    const Pane *pane = &explorer->core->pane;
    complete_slots(explorer, state, completion);
    rows_list(explorer);
    for (size_t i = 0; i < pane->count; i++)
        completion_offer(completion, pane->rows[i].id.name);
}

static void complete_set(Explorer *explorer, void *state, Completion *completion)
{
    Row row;
    Error error;
    size_t count = 0;
    const char *const *choices = NULL;
    if (completion->before->count == 1 &&
        find_row(explorer, completion->before->words[0], &row, &error))
        choices = row_choices(explorer, &row, &count);
    for (size_t i = 0; choices && i < count; i++)
        completion_offer(completion, choices[i]);
    if (!choices)
        complete_rows(explorer, state, completion);
}

static bool adjust(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const char *way = arguments->words[0], *how = arguments->count > 1 ? arguments->words[1] : "";
    const int direction = (strcmp(way, "up") == 0) - (strcmp(way, "down") == 0);
    const Stride stride = (Stride)((strcmp(how, "coarse") == 0) - (strcmp(how, "fine") == 0));
    if (!direction || (*how && stride == STRIDE_PLAIN))
        return FAIL(error, ERROR_USAGE, "usage: adjust up|down [fine|coarse]");
    const Row row = *rows_list(explorer);
    const char *tie = row.is_control ? NULL : assign_tie(&explorer->setup.sample, row.slot);
    if (tie)
        return FAIL(error, ERROR_USAGE, "%s follows %s; type a number or :untie to free it",
                    row.id.name, tie);
    const Steps steps = row_steps(explorer, &row);
    const double value = row_value(explorer, &row);
    const double next = steps_next(&steps, value, direction, stride);
    if (next != value)
        return row_put(explorer, &row, next, error);
    explorer_say(explorer, "%s is at its %s limit", row.id.name, direction > 0 ? "upper" : "lower");
    return true;
}

static bool select_row(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Pane *pane = &explorer->core->pane;
    const int page = within(pane->list.height - 1, 5, ROWS_MAX);
    const struct {
        const char *word;
        int move;
    } moves[] = {{"next", 1},        {"previous", -1},     {"page-down", page},
                 {"page-up", -page}, {"first", -ROWS_MAX}, {"last", ROWS_MAX}};
    rows_list(explorer);
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (strcmp(arguments->words[0], moves[i].word) == 0) {
            const int at = within((int)pane->at + moves[i].move, 0, (int)pane->count - 1);
            pane->selected = pane->rows[at].id;
            return true;
        }
    Row row;
    if (!given_row(explorer, arguments, &row, error))
        return false;
    if (!row.is_control && !sample_uses(&explorer->setup.sample, row.slot.parameter))
        return FAIL(error, ERROR_USAGE, "%s is not in use with these values", row.id.name);
    pane->selected = row.id;
    return true;
}

static void offer_choices(Explorer *explorer, const Row *row, const char *const *names,
                          size_t count)
{
    char lines[MODEL_LIST_MAX][SLOT_NAME_SIZE + 32];
    Choice choices[MODEL_LIST_MAX];
    for (size_t i = 0; i < count; i++) {
        if (row->slot.field == FIELD_SHAPE)
            snprintf(lines[i], sizeof lines[i], "set %s %s", row->id.name, names[i]);
        else
            snprintf(lines[i], sizeof lines[i], "set %s %zu", row->id.name, i);
        choices[i] = (Choice){.label = names[i], .command = lines[i]};
    }
    explorer_choose(explorer, row->id.name, NULL, choices, count);
    menu_select(explorer, (size_t)row_value(explorer, row));
}

static bool enter(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Row row;
    if (!given_row(explorer, arguments, &row, error))
        return false;
    size_t count;
    const char *const *names = row_choices(explorer, &row, &count);
    Pretty unit;
    const double factor = row_unit(explorer, &row, &unit);
    const char *typed = factor == 0.1 ? "nm" : factor == 10 ? "/nm" : "";
    if (names)
        offer_choices(explorer, &row, names, count);
    else
        prompt_for_value(explorer, row.id.name, factor == 1 || *typed ? unit.text : "", typed);
    return true;
}

static bool reset(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Sample *sample = &explorer->setup.sample;
    if (arguments->count && strcmp(arguments->words[0], "all") == 0) {
        const Radiation radiation = sample->radiation;
        sample_init(sample, sample->composite);
        sample->radiation = radiation;
        return true;
    }
    Row row;
    if (!given_row(explorer, arguments, &row, error))
        return false;
    return row.is_control ? row_put(explorer, &row, row.control.initial, error)
                          : assign_reset(sample, row.slot, error);
}

static bool untie(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Row row;
    if (!given_row(explorer, arguments, &row, error))
        return false;
    if (row.is_control || !assign_tie(&explorer->setup.sample, row.slot))
        return FAIL(error, ERROR_USAGE, "%s is not tied", row.id.name);
    assign_untie(&explorer->setup.sample, row.slot);
    return true;
}

static bool spread(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    Row row;
    if (!given_row(explorer, arguments, &row, error))
        return false;
    const Composite *composite = explorer->setup.sample.composite;
    const Parameter *parameter = &composite->parameters[row.slot.parameter];
    if (row.is_control || !parameter->disperse)
        return FAIL(error, ERROR_USAGE, "%s takes no distribution; select a size or an angle",
                    row.id.name);
    Pane *pane = &explorer->core->pane;
    const bool fold = !arguments->count && strcmp(pane->unfolded.name, parameter->name) == 0;
    text_copy(pane->unfolded.name, sizeof pane->unfolded.name, fold ? "" : parameter->name);
    slot_name(composite, (Slot){row.slot.parameter, fold ? FIELD_VALUE : FIELD_WIDTH},
              pane->selected.name);
    return true;
}

static bool magnetic(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const Composite *composite = explorer->setup.sample.composite;
    Pane *pane = &explorer->core->pane;
    if (!command_switch(arguments, &pane->magnetic, error))
        return false;
    const Row *row = rows_list(explorer);
    const Role role = composite->parameters[row->slot.parameter].role;
    if (!pane->magnetic) {
        if (role == ROLE_MAGNETIC || role == ROLE_SPIN)
            pane->selected = (RowId){0}, pane->listed = NULL;
        return true;
    }
    for (row = pane->rows; row < pane->rows + pane->count; row++)
        if (composite->parameters[row->slot.parameter].role == ROLE_MAGNETIC) {
            pane->selected = row->id;
            if (explorer->core->view_axis != AXIS_DETECTOR)
                explorer_say(explorer, "Magnetism shows on the detector (:view detector)");
            return true;
        }
    pane->magnetic = false;
    return FAIL(error, ERROR_USAGE, "%s has no SLD to magnetise", composite->expression);
}

static bool move_in_history(Explorer *explorer, bool back)
{
    if (!history_move(explorer, back)) {
        explorer_say(explorer, "Nothing to %s", back ? "undo" : "redo");
        return true;
    }
    model_reload(explorer); /* the step may be from before its file was last saved */
    return true;
}

static bool undo(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    return move_in_history(explorer, true);
}

static bool redo(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    return move_in_history(explorer, false);
}

static const Command commands[] = {
    {"select", "NAME|next|previous", "Select a row", select_row, complete_rows, 0},
    {"adjust", "up|down [fine|coarse]", "Step the selected value", adjust, NULL, 0},
    {"set", "NAME [VALUE...]", "Set a value, or tie it to a formula", set, complete_set, 0},
    {"enter", "[NAME]", "Type a value: 5nm, 10%, 2*radius", enter, complete_rows, COMMAND_TRUSTED},
    {"reset", "[NAME|all]", "Reset the value", reset, complete_rows, 0},
    {"untie", "[NAME]", "Free a value from its formula", untie, complete_rows, 0},
    {"spread", "[NAME]", "Show or fold its distribution", spread, complete_slots, 0},
    {"magnetic", "[on|off]", "Show or fold the magnetic rows", magnetic, NULL, 0},
    {"undo", NULL, "Undo", undo, NULL, COMMAND_TRUSTED},
    {"redo", NULL, "Redo", redo, NULL, COMMAND_TRUSTED},
    {0},
};

static const char SELECT[] = "Select a row", PAGE[] = "Select by pages, or an end";
static const char STEP[] = "Adjust the value", COARSE[] = "Adjust in coarse steps",
                  FINE[] = "Adjust in fine steps";

static const Binding bindings[] = {
    {"Up", "select previous", .help = SELECT},
    {"Down", "select next", .help = SELECT},
    {"k", "select previous", .help = SELECT},
    {"j", "select next", .help = SELECT},
    {"Ctrl-P", "select previous", .help = SELECT},
    {"Ctrl-N", "select next", .help = SELECT},
    {"PgUp", "select page-up", .help = PAGE},
    {"PgDn", "select page-down", .help = PAGE},
    {"Home", "select first", .help = PAGE},
    {"End", "select last", .help = PAGE},
    {"Left", "adjust down", .help = STEP},
    {"Right", "adjust up", .help = STEP},
    {"Shift-Left", "adjust down coarse", .help = COARSE},
    {"Shift-Right", "adjust up coarse", .help = COARSE},
    {"[", "adjust down coarse", .help = COARSE},
    {"]", "adjust up coarse", .help = COARSE},
    {"Ctrl-Left", "adjust down fine", .help = FINE},
    {"Ctrl-Right", "adjust up fine", .help = FINE},
    {"{", "adjust down fine", .help = FINE},
    {"}", "adjust up fine", .help = FINE},
    {"Enter", .command = "enter"},
    {"=", .command = "enter"},
    {"d", .command = "spread"},
    {"M", .command = "magnetic"},
    {"r", .command = "reset"},
    {"R", "reset all", .help = "Reset all values"},
    {"u", .command = "undo"},
    {"U", .command = "redo"},
    {"Ctrl-R", .command = "redo"},
    {0},
};

const Feature parameters_feature = {
    .name = "parameters",
    .title = "Values",
    .commands = commands,
    .bindings = bindings,
};
