/* Commands for the program itself. */
#include <string.h>

#include "tui/explorer/core.h"

/* Lines are trimmed, so a command's name gets back the space that follows it. */
static bool open_prompt(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)error;
    const char *text = arguments->text;
    const bool needs_space = *text && !strchr("=/", text[strlen(text) - 1]);
    char line[COMMAND_LINE_MAX + 1];
    snprintf(line, sizeof line, "%s%s", text, needs_space ? " " : "");
    explorer_prompt(explorer, line);
    return true;
}

static bool help(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    if (!arguments->count) {
        help_open(explorer);
        return true;
    }
    const Command *command = command_find(explorer, arguments->words[0], NULL);
    if (!command)
        return FAIL(error, ERROR_USAGE, "there is no command '%s'", arguments->words[0]);
    explorer_say(explorer, "%s %s: %s", command->name, command->usage ? command->usage : "",
                 command->help);
    return true;
}

static bool show_log(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    const Core *core = explorer->core;
    const Error *failure = &front_curve(explorer)->error;
    const Error *log = core->fault.kind ? &core->fault : failure->kind ? failure : &core->log;
    if (log->text[0])
        explorer_show(explorer, "Log", log->text);
    else
        explorer_say(explorer, "Nothing has gone wrong");
    return true;
}

/* Stops the nearest thing that there is to stop. */
static bool stop_something(Explorer *explorer)
{
    if (explorer->core->panel) {
        panel_close(explorer);
        return true;
    }
    EACH_MEMBER (member, explorer->core)
        if (member->feature->cancel && member->feature->cancel(explorer, member->state))
            return true;
    const WorkerStatus status = worker_status(explorer->worker);
    if (!status.running)
        return false;
    worker_cancel(explorer->worker);
    explorer_say(explorer, "Cancelled");
    return true;
}

static bool cancel(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    stop_something(explorer);
    return true;
}

static bool interrupt(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    Core *core = explorer->core;
    core->requests.quit = !core->chosen || !stop_something(explorer);
    return true;
}

static bool close_panel(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    Core *core = explorer->core;
    if (core->panel && (core->chosen || !core->panel->stays))
        panel_close(explorer);
    else
        core->requests.quit = true;
    return true;
}

static bool quit(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    return explorer->core->requests.quit = true;
}

static bool suspend(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    return explorer->core->requests.suspend = true;
}

static bool redraw(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state, (void)arguments, (void)error;
    if (front_curve(explorer)->error.kind != ERROR_NONE)
        explorer->core->changed |= CHANGED_METHOD;
    return explorer->core->requests.repaint = true;
}

static bool use_mouse(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    bool *mouse = &explorer->core->requests.mouse;
    if (!command_switch(arguments, mouse, error))
        return false;
    explorer_say(explorer,
                 *mouse ? "The mouse is on; hold Shift to select text" : "The mouse is off");
    return true;
}

/* KEY, or SCOPE:KEY for one view or mode. */
static bool parse_place(const Explorer *explorer, const char *word, char scope[SCOPE_SIZE],
                        Key *key, Error *error)
{
    const char *colon = word[0] ? strchr(word + 1, ':') : NULL;
    snprintf(scope, SCOPE_SIZE, "%.*s", colon ? (int)(colon - word) : 0, word);
    bool known = !colon;
    for (size_t i = 0; i < explorer->core->view_count; i++)
        known |= strcmp(explorer->core->views[i].view->name, scope) == 0;
    EACH_MEMBER (member, explorer->core)
        known |= member->feature->modal && strcmp(member->feature->name, scope) == 0;
    if (!known)
        return FAIL(error, ERROR_USAGE, "there is no view or mode '%s'", scope);
    if (!key_parse(colon ? colon + 1 : word, key, error))
        return false;
    return *key != ':' || FAIL(error, ERROR_USAGE, "the key : always opens the prompt");
}

static bool bind_key(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    char scope[SCOPE_SIZE];
    Key key;
    const char *line = arguments->words[1];
    if (!parse_place(explorer, arguments->words[0], scope, &key, error))
        return false;
    if (line && !command_of_line(explorer, line) && !strchr(line, '='))
        return FAIL(error, ERROR_USAGE, "'%s' does not start with a command", line);
    return shortcut_bind(explorer, key, scope, line, error);
}

static void complete_binding(Explorer *explorer, void *state, Completion *completion)
{
    if (completion->before->count)
        complete_commands(explorer, state, completion);
}

static const Command commands[] = {
    {"prompt", "[TEXT]", "Type a command", open_prompt, NULL, COMMAND_TRUSTED | COMMAND_REST},
    {"help", "[COMMAND]", "Show this help", help, complete_commands, 0},
    {"log", NULL, "Show the last error in full", show_log, NULL, 0},
    {"mouse", "[on|off]", "Use the mouse", use_mouse, NULL, COMMAND_TRUSTED},
    {"bind", "KEY COMMAND", "Make a key run a command", bind_key, complete_binding,
     COMMAND_TRUSTED | COMMAND_REST},
    {"unbind", "KEY", "Make a key do nothing", bind_key, NULL, COMMAND_TRUSTED},
    {"cancel", NULL, "Stop what is running", cancel, NULL, COMMAND_TRUSTED},
    {"interrupt", NULL, "Stop what is running, or quit", interrupt, NULL, COMMAND_TRUSTED},
    {"redraw", NULL, "Repaint, and retry a failed curve", redraw, NULL, COMMAND_TRUSTED},
    {"suspend", NULL, "Suspend", suspend, NULL, COMMAND_TRUSTED},
    {"close", NULL, "Close a page, or quit", close_panel, NULL, COMMAND_TRUSTED},
    {"quit", NULL, "Quit at once", quit, NULL, COMMAND_TRUSTED},
    {0},
};

static const Binding bindings[] = {
    {":", .command = "prompt"},
    {"?", .command = "help"},
    {"h", .command = "help"},
    {"F1", .command = "help"},
    {"E", .command = "log"},
    {"Esc", .command = "cancel"},
    {"Ctrl-C", .command = "interrupt"},
    {"Ctrl-L", .command = "redraw"},
    {"Ctrl-Z", .command = "suspend"},
    {"q", .command = "close"},
    {"Q", .command = "quit"},
    {"F10", .command = "quit"},
    {0},
};

const Feature general_feature = {
    .name = "general",
    .title = "General",
    .commands = commands,
    .bindings = bindings,
};
