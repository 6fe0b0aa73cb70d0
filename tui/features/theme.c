#include <string.h>

#include "tui/explorer/explorer.h"

/* Passes over a user's theme that cannot be read, so that the key always moves on. */
static bool next_theme(Explorer *explorer, Error *error)
{
    char names[THEMES_MAX][USER_NAME_SIZE];
    const size_t count = theme_names(names);
    size_t now = 0;
    while (now < count && strcmp(names[now], explorer->theme.name) != 0)
        now++;
    for (size_t step = 1; step <= count; step++)
        if (theme_load(&explorer->theme, names[(now + step) % count], error))
            return true;
    return false;
}

static bool run_theme(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    const char *name = arguments->words[0];
    if (!(arguments->count ? theme_load(&explorer->theme, name, error)
                           : next_theme(explorer, error)))
        return false;
    if (explorer->origin == ORIGIN_USER)
        explorer_say(explorer, "Theme %s%s%s", explorer->theme.name,
                     explorer->theme.about[0] ? ": " : "", explorer->theme.about);
    return true;
}

static void complete_themes(Explorer *explorer, void *state, Completion *completion)
{
    (void)explorer, (void)state;
    char names[THEMES_MAX][USER_NAME_SIZE];
    const size_t count = theme_names(names);
    for (size_t i = 0; i < count; i++)
        completion_offer(completion, names[i]);
    completion->files = strchr(completion->start, '/') != NULL;
}

static const Command commands[] = {
    {"theme", "[NAME]", "Choose a theme, or take the next", run_theme, complete_themes,
     COMMAND_REST},
    {0},
};

static const Binding bindings[] = {
    {.key = "t", .command = "theme", .help = "Take the next theme"},
    {0},
};

const Feature theme_feature = {
    .name = "theme",
    .title = "Views",
    .commands = commands,
    .bindings = bindings,
};
