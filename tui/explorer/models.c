/* Commands that choose the model, and the reloading of a user's own. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "compute/model/assign.h"
#include "tui/cli/describe.h"
#include "tui/explorer/core.h"
#include "tui/explorer/expression.h"

const Composite *explorer_compose(Explorer *explorer, const char *expression, Error *error)
{
    Core *core = explorer->core;
    if (explorer->origin < ORIGIN_STATE || core->trust_files || !expression_names_file(expression))
        return catalogue_compose(explorer->catalogue, expression, error);
    if (explorer->origin == ORIGIN_STATE)
        text_copy(core->refused, sizeof core->refused, expression);
    error_set(error, ERROR_USAGE, "a %s may name only built-in or installed models, not %s",
              explorer->origin == ORIGIN_STATE ? "state that is not trusted" : "lesson",
              expression);
    return NULL;
}

size_t selected_component(const Explorer *explorer)
{
    Slot slot;
    const int owner = explorer_selected(explorer, &slot)
                          ? explorer->setup.sample.composite->owner[slot.parameter]
                          : -1;
    return owner < 0 ? 0 : (size_t)owner;
}

void model_chosen(Explorer *explorer)
{
    Core *core = explorer->core;
    core->chosen = true;
    while (core->panel && (core->panel->stays || core->panel->under))
        panel_close(explorer);
}

static void carry_to(Explorer *explorer, const Composite *composite)
{
    const Sample old = explorer->setup.sample;
    if (composite == old.composite)
        return;
    sample_init(&explorer->setup.sample, composite);
    assign_carry(&explorer->setup.sample, &old);
}

static bool use_model(Explorer *explorer, const char *expression, Error *error)
{
    const Composite *composite = explorer_compose(explorer, expression, error);
    if (!composite)
        return false;
    carry_to(explorer, composite);
    explorer->core->fault.kind = ERROR_NONE;
    model_chosen(explorer);
    return true;
}

static bool model(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    if (arguments->count)
        return use_model(explorer, arguments->words[0], error);
    picker_open(explorer, PICK_MODEL);
    return true;
}

static bool structure(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    if (!arguments->count) {
        picker_open(explorer, PICK_STRUCTURE);
        return true;
    }
    const char *name = arguments->words[0];
    char expression[2 * EXPRESSION_SIZE];
    expression_with_structure(explorer->setup.sample.composite->expression,
                              selected_component(explorer), strcmp(name, "none") == 0 ? NULL : name,
                              expression, sizeof expression);
    return use_model(explorer, expression, error);
}

/* The components after the one removed change their letters, and their values go with them. */
static void carry_past(Sample *to, const Sample *from, size_t removed)
{
    const Composite *old = from->composite, *new = to->composite;
    to->radiation = from->radiation;
    for (size_t i = 0; i < old->parameter_count; i++) {
        const int owner = old->owner[i];
        if (owner == (int)removed || (owner >= 0 && old->parameters[i].role == ROLE_SCALE))
            continue;
        const char *name = old->parameters[i].name;
        char renamed[NAME_SIZE + 4];
        if (owner >= 0 && text_starts(name, old->components[owner].prefix)) {
            snprintf(renamed, sizeof renamed, "%s%s",
                     new->components[owner - (owner > (int)removed)].prefix,
                     name + strlen(old->components[owner].prefix));
            name = renamed;
        }
        const int index = composite_find(new, name);
        if (index >= 0)
            to->settings[index] = from->settings[i];
    }
    /* A term's scale is named after all its factors. The last term's goes into the overall one. */
    for (size_t k = 0; k < new->component_count; k++) {
        const int was = old->components[k + (k >= removed)].scale, now = new->components[k].scale;
        if (now >= 0)
            to->settings[now] = from->settings[was];
        else if (was >= 0 && k == 0)
            to->settings[PARAMETER_SCALE].value *= from->settings[was].value;
    }
}

static bool remove_component(Explorer *explorer, const char *letter, Error *error)
{
    const Sample old = explorer->setup.sample;
    const size_t count = old.composite->component_count;
    size_t index = letter ? 0 : selected_component(explorer);
    while (letter && index < count &&
           old.composite->components[index].prefix[0] != toupper((unsigned char)letter[0]))
        index++;
    if (count == 1)
        return FAIL(error, ERROR_USAGE, "the only component cannot be removed");
    if (index >= count || (letter && letter[1]))
        return FAIL(error, ERROR_USAGE, "the components are A to %c", (int)('A' + count - 1));
    char expression[EXPRESSION_SIZE];
    expression_without(old.composite->expression, index, expression, sizeof expression);
    if (!use_model(explorer, expression, error))
        return false;
    sample_init(&explorer->setup.sample, explorer->setup.sample.composite);
    carry_past(&explorer->setup.sample, &old, index);
    if (old.tie_count)
        explorer_warn(explorer, "Tied values are plain numbers now");
    return true;
}

static bool component(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    if (!arguments->count) {
        picker_open(explorer, PICK_COMPONENT);
        return true;
    }
    if (strcmp(arguments->words[0], "remove") == 0)
        return remove_component(explorer, arguments->words[1], error);
    if (strcmp(arguments->words[0], "add") != 0 || arguments->count < 2)
        return FAIL(error, ERROR_USAGE, "usage: component add MODEL, or component remove [LETTER]");
    char expression[2 * EXPRESSION_SIZE];
    snprintf(expression, sizeof expression, "%s+%s", explorer->setup.sample.composite->expression,
             arguments->words[1]);
    return use_model(explorer, expression, error);
}

static void complete_component(Explorer *explorer, void *state, Completion *completion)
{
    if (completion->before->count && strcmp(completion->before->words[0], "add") == 0)
        complete_models(explorer, state, completion);
}

static void complete_structures(Explorer *explorer, void *state, Completion *completion)
{
    (void)state;
    for (size_t i = 0; i < catalogue_count(explorer->catalogue); i++) {
        Error error;
        const char *name = catalogue_name(explorer->catalogue, i);
        const Model *found = catalogue_model(explorer->catalogue, name, &error);
        if (found && found->kind == KIND_STRUCTURE)
            completion_offer(completion, name);
    }
}

static bool about(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments;
    const Composite *composite = explorer->setup.sample.composite;
    Writing writing;
    if (!writing_open(&writing, error))
        return false;
    describe_write(composite, PAGE_WIDTH, explorer->ascii, writing.out);
    return explorer_show_writing(explorer, composite->expression, &writing, error);
}

/* A file that is not there yet starts as a copy of the selected model. */
static bool start_own_model(Explorer *explorer, const Model *pattern, const char *path,
                            Error *error)
{
    if (!text_ends(path, ".c"))
        return FAIL(error, ERROR_USAGE, "a model file's name ends in .c");
    if (access(path, F_OK) != 0 &&
        !file_write(path, pattern->source, strlen(pattern->source), error))
        return false;
    Error fault;
    if (!use_model(explorer, path, &fault))
        explorer_fail(explorer, &fault);
    return true;
}

static bool edit(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const Composite *composite = explorer->setup.sample.composite;
    const Model *selected = composite->components[selected_component(explorer)].form, *other;
    const char *path = arguments->count ? arguments->words[0] : selected->path;
    for (size_t n = 0; !path && (other = composite_model(composite, n)); n++)
        path = other->path;
    if (!path)
        return FAIL(error, ERROR_USAGE, "%s is built in; :edit my_%s.c starts a copy of your own",
                    selected->name, selected->name);
    if (arguments->count && !start_own_model(explorer, selected, path, error))
        return false;
    Requests *requests = &explorer->core->requests;
    free(requests->file_to_edit);
    requests->file_to_edit = strdup(path);
    return true;
}

void model_reload(Explorer *explorer)
{
    Core *core = explorer->core;
    core->fault.kind = ERROR_NONE;
    Error error;
    const Composite *composite = catalogue_compose(
        explorer->catalogue, explorer->setup.sample.composite->expression, &error);
    if (composite) {
        carry_to(explorer, composite);
    } else {
        core->fault = core->log = error;
        core->fault.kind = ERROR_INPUT;
    }
}

static void file_changed(Explorer *explorer, void *owner, const char *path)
{
    (void)owner;
    const Composite *before = explorer->setup.sample.composite;
    model_reload(explorer);
    if (explorer->setup.sample.composite != before)
        explorer_say(explorer, "Reloaded %s", path);
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    if (!(changed & CHANGED_MODEL))
        return;
    explorer_unwatch(explorer, state);
    const Model *used;
    for (size_t n = 0; (used = composite_model(explorer->setup.sample.composite, n)); n++)
        if (used->path)
            explorer_watch(explorer, state, used->path, file_changed);
}

static const Command commands[] = {
    {"model", "[NAME]", "Choose a model", model, complete_models, COMMAND_REST},
    {"structure", "[NAME|none]", "Add or remove a structure factor", structure, complete_structures,
     COMMAND_REST},
    {"component", "[add|remove] [NAME]", "Add or remove a component", component, complete_component,
     COMMAND_REST},
    {"about", NULL, "Read about the model", about, NULL, 0},
    {"edit", "[FILE]", "Edit your own model, or start one", edit, complete_files,
     COMMAND_TRUSTED | COMMAND_REST},
    {0},
};

static const Binding bindings[] = {
    {"m", "model", .hint = "model"}, {"@", .command = "structure"}, {"&", .command = "component"},
    {"i", .command = "about"},       {"e", .command = "edit"},      {0},
};

const Feature models_feature = {
    .name = "models",
    .title = "Models",
    .commands = commands,
    .bindings = bindings,
    .update = update,
};
