/* Which key runs which command. */
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "tui/explorer/core.h"

static Shortcut **link_of(Explorer *explorer, Key key, const char *scope)
{
    Shortcut **link = &explorer->core->shortcuts;
    while (*link && ((*link)->key != key || strcmp((*link)->scope, scope) != 0))
        link = &(*link)->next;
    return link;
}

static void remove_at(Shortcut **link)
{
    Shortcut *shortcut = *link;
    *link = shortcut->next;
    free(shortcut->command);
    free(shortcut);
}

/* A new key for a command takes over the command's place in help and in the hints. */
static void inherit(const Explorer *explorer, Shortcut *shortcut)
{
    EACH_MEMBER (member, explorer->core)
        for (const Binding *binding = member->feature->bindings; binding && binding->key; binding++)
            if (strcmp(binding->command, shortcut->command) == 0) {
                shortcut->feature = member->feature;
                shortcut->hint = binding->hint;
                shortcut->help = binding->help;
                return;
            }
}

bool shortcut_bind(Explorer *explorer, Key key, const char *scope, const char *command,
                   Error *error)
{
    Shortcut **link = link_of(explorer, key, scope);
    if (*link)
        remove_at(link);
    if (!command)
        return true;
    Shortcut *shortcut = calloc(1, sizeof *shortcut);
    if (!shortcut || !(shortcut->command = strdup(command))) {
        free(shortcut);
        return FAIL_MEMORY(error);
    }
    shortcut->key = key;
    key_spell(key, shortcut->name);
    text_copy(shortcut->scope, sizeof shortcut->scope, scope);
    inherit(explorer, shortcut);
    *link_of(explorer, key, scope) = shortcut;
    return true;
}

bool shortcuts_create(Explorer *explorer, Error *error)
{
    EACH_MEMBER (member, explorer->core)
        for (const Binding *binding = member->feature->bindings; binding && binding->key;
             binding++) {
            const char *scope = binding->scope ? binding->scope : "";
            Key key;
            if (!key_parse(binding->key, &key, error) ||
                !shortcut_bind(explorer, key, scope, binding->command, error))
                return false;
            Shortcut *shortcut = *link_of(explorer, key, scope);
            shortcut->feature = member->feature;
            shortcut->hint = binding->hint;
            shortcut->help = binding->help ? binding->help : shortcut->help;
        }
    return true;
}

void shortcuts_free(Explorer *explorer)
{
    while (explorer->core->shortcuts)
        remove_at(&explorer->core->shortcuts);
}

const Shortcut *shortcut_find(Explorer *explorer, Key key)
{
    const Shortcut *shortcut = NULL;
    EACH_MEMBER (member, explorer->core) {
        const Feature *feature = member->feature;
        if (!shortcut && feature->modal && feature->modal(explorer, member->state))
            shortcut = *link_of(explorer, key, feature->name);
    }
    if (!shortcut)
        shortcut = *link_of(explorer, key, explorer->view->name);
    return shortcut ? shortcut : *link_of(explorer, key, "");
}

const char *explorer_key(const Explorer *explorer, const char *line)
{
    for (const Shortcut *shortcut = explorer->core->shortcuts; shortcut; shortcut = shortcut->next)
        if (strcmp(shortcut->command, line) == 0 &&
            shortcut_find((Explorer *)explorer, shortcut->key) == shortcut)
            return shortcut->name;
    return "";
}
