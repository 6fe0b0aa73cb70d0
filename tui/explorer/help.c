/* The help page, made from the keys as they are bound now. */
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "tui/explorer/core.h"

static const char *title_of(const Feature *feature)
{
    return !feature ? "Your keys" : feature->title ? feature->title : feature->name;
}

static const char *help_of(const Explorer *explorer, const Shortcut *shortcut)
{
    const char *line = shortcut->command;
    if (shortcut->help)
        return shortcut->help;
    if (!shortcut->feature)
        return line;
    for (size_t i = 0; text_starts(line, "view ") && i < explorer->core->view_count; i++) {
        const View *view = explorer->core->views[i].view;
        if (strcmp(line + strlen("view "), view->name) == 0)
            return view->help ? view->help : view->title;
    }
    const Command *command =
        command_of_line(explorer, text_starts(line, "prompt ") ? line + strlen("prompt ") : line);
    return command ? command->help : line;
}

static bool share_line(const Explorer *explorer, const Shortcut *a, const Shortcut *b)
{
    return a->feature == b->feature && strcmp(a->scope, b->scope) == 0 &&
           strcmp(help_of(explorer, a), help_of(explorer, b)) == 0;
}

/* A scope's keys, or with no scope those that work everywhere under one title. */
static void write_group(const Explorer *explorer, const char *scope, const char *title, FILE *out)
{
    const Shortcut *all = explorer->core->shortcuts;
    bool headed = false;
    for (const Shortcut *shortcut = all; shortcut; shortcut = shortcut->next) {
        if (strcmp(shortcut->scope, scope) != 0 ||
            (title && strcmp(title_of(shortcut->feature), title) != 0))
            continue;
        const Shortcut *other = all;
        while (other && !share_line(explorer, other, shortcut))
            other = other->next;
        if (other != shortcut)
            continue;
        if (!headed)
            fprintf(out, "# %s%s\n", title ? title : "Only in ", scope);
        headed = true;
        /* The space in front keeps the key # from reading as a heading. */
        for (; other; other = other->next)
            if (share_line(explorer, other, shortcut))
                fprintf(out, " %s", other->name);
        fprintf(out, "\t%s\n", help_of(explorer, shortcut));
    }
}

static void write_keys(const Explorer *explorer, const char *title, FILE *out)
{
    write_group(explorer, "", title, out);
}

/* The keys of the views and modes that are in force, or of the others. */
static void write_scopes(Explorer *explorer, bool live, FILE *out)
{
    const Shortcut *all = explorer->core->shortcuts;
    for (const Shortcut *shortcut = all; shortcut; shortcut = shortcut->next) {
        const Shortcut *first = all;
        while (strcmp(first->scope, shortcut->scope) != 0)
            first = first->next;
        if (first == shortcut && first->scope[0] &&
            (shortcut_find(explorer, first->key) == first) == live)
            write_group(explorer, first->scope, NULL, out);
    }
}

static void write_commands(const Explorer *explorer, const char *title, FILE *out)
{
    bool headed = false;
    EACH_MEMBER (member, explorer->core)
        for (const Command *command = member->feature->commands;
             strcmp(title_of(member->feature), title) == 0 && command && command->name; command++) {
            if (!headed)
                fprintf(out, "# Commands: %s\n", title);
            headed = true;
            fprintf(out, " %s %s\t%s\n", command->name, command->usage ? command->usage : "",
                    command->help);
        }
}

static void write_by_title(const Explorer *explorer,
                           void (*write)(const Explorer *, const char *, FILE *), FILE *out)
{
    EACH_MEMBER (member, explorer->core) {
        const char *title = title_of(member->feature);
        const Member *first = explorer->core->members;
        while (strcmp(title_of(first->feature), title) != 0)
            first++;
        if (first == member)
            write(explorer, title, out);
    }
}

void help_open(Explorer *explorer)
{
    Writing writing;
    if (!writing_open(&writing, NULL))
        return;
    FILE *out = writing.out;
    write_keys(explorer, title_of(NULL), out);
    write_scopes(explorer, true, out);
    write_by_title(explorer, write_keys, out);
    write_scopes(explorer, false, out);
    write_by_title(explorer, write_commands, out);
    char *text = writing_close(&writing, true, NULL);
    if (text)
        page_open(explorer, "Help: keys, then commands for the : prompt", text, true);
    free(text);
}
