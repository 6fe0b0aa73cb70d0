/* Finds and runs commands. Each is all or nothing, and one undo step. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "tui/explorer/core.h"
#include "tui/explorer/words.h"

enum { DEPTH_MAX = 16 };

const Command *command_find(const Explorer *explorer, const char *name, void **state)
{
    EACH_MEMBER (member, explorer->core)
        for (const Command *command = member->feature->commands; command && command->name;
             command++)
            if (strcmp(command->name, name) == 0) {
                if (state)
                    *state = member->state;
                return command;
            }
    return NULL;
}

/* Copies the first word, and gives what follows it. */
static const char *take_name(const char *line, char name[SLOT_NAME_SIZE])
{
    line += strspn(line, " \t");
    const size_t length = strcspn(line, " \t=");
    snprintf(name, SLOT_NAME_SIZE, "%.*s", (int)length, line);
    return line + length;
}

const Command *command_of_line(const Explorer *explorer, const char *line)
{
    char name[SLOT_NAME_SIZE];
    take_name(line, name);
    return command_find(explorer, name, NULL);
}

static bool fail_unknown(const Explorer *explorer, const char *name, Error *error)
{
    for (size_t i = 0; i < catalogue_count(explorer->catalogue); i++)
        if (strcmp(catalogue_name(explorer->catalogue, i), name) == 0)
            return FAIL(error, ERROR_USAGE, "unknown command '%s'; did you mean model %s?", name,
                        name);
    Nearest nearest = {.word = name};
    EACH_MEMBER (member, explorer->core)
        for (const Command *command = member->feature->commands; command && command->name;
             command++)
            nearest_offer(&nearest, command->name);
    return nearest_fail(&nearest, "command", "help lists them all", error);
}

static bool call(Explorer *explorer, const Command *command, void *state, const char *text,
                 Error *error)
{
    if (command->flags & COMMAND_TRUSTED && explorer->origin >= ORIGIN_STATE)
        return FAIL(error, ERROR_USAGE, "a %s may not run '%s'",
                    explorer->origin == ORIGIN_LESSON ? "lesson" : "saved state", command->name);
    size_t least, most;
    usage_counts(command->usage, &least, &most);
    Words words;
    if (!words_split(&words, text, command->flags & COMMAND_REST ? most : 0, error))
        return false;
    if (words.arguments.count < least || words.arguments.count > most)
        return command->usage
                   ? FAIL(error, ERROR_USAGE, "usage: %s %s", command->name, command->usage)
                   : FAIL(error, ERROR_USAGE, "%s takes no arguments", command->name);
    return command->run(explorer, state, &words.arguments, error);
}

static bool run_line(Explorer *explorer, const char *text, Error *error)
{
    char copy[COMMAND_LINE_MAX], name[SLOT_NAME_SIZE];
    if (!text_copy(copy, sizeof copy, text))
        return FAIL(error, ERROR_USAGE, "a command may be %d bytes long", COMMAND_LINE_MAX - 1);
    const char *line = text_trim(copy);
    line += line[0] == ':';
    if (!line[0] || line[0] == '#')
        return true;
    const char *rest = take_name(line, name);
    void *state = NULL;
    const Command *command = command_find(explorer, name, &state);
    /* "radius=50" and "radius 50" are short for `set`. */
    if (rest[strspn(rest, " \t")] == '=' ||
        (!command && composite_find(explorer->setup.sample.composite, name) >= 0)) {
        command = command_find(explorer, "set", &state);
        rest = line;
    }
    return command ? call(explorer, command, state, rest, error)
                   : fail_unknown(explorer, name, error);
}

/* A sample that was already against the rules may be changed, since that is the way out. */
static bool keeps_rules(const Sample *before, const Sample *after, Error *error)
{
    Error old;
    return sample_equal(before, after) || sample_check(after, NULL, error) ||
           (before->composite == after->composite && !sample_check(before, NULL, &old));
}

static bool transact(Explorer *explorer, Origin origin, Work *work, const char *text,
                     const char *gesture, Error *error)
{
    Core *core = explorer->core;
    if (core->depth == DEPTH_MAX)
        return FAIL(error, ERROR_USAGE, "commands are nested more than %d deep", DEPTH_MAX);
    const Setup before = explorer->setup;
    const Setup *after = &explorer->setup;
    const Origin outer = explorer->origin;
    const unsigned long moves = history_moves(explorer);
    explorer->origin = origin > outer ? origin : outer;
    core->depth++;
    bool done = work(explorer, text, error);
    core->depth--;
    explorer->origin = outer;
    core->redraw = true;

    const bool is_change = core->depth == 0 && moves == history_moves(explorer);
    done = done && (!is_change || keeps_rules(&before.sample, &after->sample, error));
    if (!done)
        explorer->setup = before;
    else if (is_change &&
             !(sample_equal(&before.sample, &after->sample) && measuring_equal(&before, after)))
        history_record(explorer, &before, gesture);
    return done;
}

bool command_transact(Explorer *explorer, Origin origin, Work *work, const char *text, Error *error)
{
    return transact(explorer, origin, work, text, NULL, error);
}

bool explorer_command(Explorer *explorer, Origin origin, const char *line, Error *error)
{
    return transact(explorer, origin, run_line, line, NULL, error);
}

bool explorer_commandf(Explorer *explorer, Error *error, const char *format, ...)
{
    char line[COMMAND_LINE_MAX + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return explorer_command(explorer, ORIGIN_USER, line, error);
}

void command_from_user(Explorer *explorer, const char *line, const char *gesture)
{
    char copy[COMMAND_LINE_MAX + 1]; /* the command may free the binding or menu that holds it */
    text_copy(copy, sizeof copy, line);
    Error error = {0};
    if (!transact(explorer, ORIGIN_USER, run_line, copy, gesture, &error)) {
        explorer_fail(explorer, &error);
        return;
    }
    EACH_MEMBER (member, explorer->core)
        if (member->feature->ran)
            member->feature->ran(explorer, member->state, copy);
}

bool command_switch(const Arguments *arguments, bool *value, Error *error)
{
    const char *word = arguments->count ? arguments->words[0] : *value ? "off" : "on";
    if (strcmp(word, "on") != 0 && strcmp(word, "off") != 0)
        return FAIL(error, ERROR_USAGE, "expected on or off, not '%s'", word);
    *value = strcmp(word, "on") == 0;
    return true;
}
