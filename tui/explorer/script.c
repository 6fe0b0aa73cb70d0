/* Runs files of commands, among them the user's configuration. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "tui/explorer/core.h"

bool script_run(Explorer *explorer, const char *text, Forgive *forgive, Error *error)
{
    text = text_skip_mark(text);
    for (size_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\r\n");
        char line[COMMAND_LINE_MAX + 1];
        snprintf(line, sizeof line, "%.*s", within((int)length, 0, COMMAND_LINE_MAX), text);
        text = text_next_line(text);
        if (explorer_command(explorer, explorer->origin, line, error))
            continue;
        error_prefix(error, "line %zu: ", number);
        if (!forgive || !forgive(explorer, line, error))
            return false;
    }
    return true;
}

bool script_source(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    char *text = file_read_text(arguments->words[0], SCRIPT_BYTES_MAX, error);
    if (!text)
        return false;
    const Origin outer = explorer->origin;
    explorer->origin = ORIGIN_CONFIG;
    const bool done = script_run(explorer, text, NULL, error);
    explorer->origin = outer;
    free(text);
    if (!done)
        error_prefix(error, "%s: ", arguments->words[0]);
    return done;
}

static void warn_of_configuration(Explorer *explorer, const Error *error)
{
    char path[PATH_MAX];
    const Core *core = explorer->core;
    if (user_path(FOLDER_CONFIG, "config", path) &&
        (!core->message[0] || core->message_tone == TONE_TEXT))
        explorer_warn(explorer, "%s: %s", path, error->text);
}

static bool forgive_all(Explorer *explorer, const char *line, const Error *error)
{
    (void)line;
    warn_of_configuration(explorer, error);
    return true;
}

static bool run_configuration(Explorer *explorer, const char *text, Error *error)
{
    return script_run(explorer, text, forgive_all, error);
}

void configuration_read(Explorer *explorer)
{
    char path[PATH_MAX];
    if (!user_path(FOLDER_CONFIG, "config", path) || access(path, F_OK) != 0)
        return;
    Error error;
    char *text = file_read_text(path, SCRIPT_BYTES_MAX, &error);
    if (!text || !command_transact(explorer, ORIGIN_CONFIG, run_configuration, text, &error))
        warn_of_configuration(explorer, &error);
    if (explorer->core->message_tone == TONE_TEXT)
        explorer->core->message[0] = '\0';
    free(text);
}
