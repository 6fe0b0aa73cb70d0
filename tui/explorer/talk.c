/* Messages and questions to the user. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compute/base/text.h"
#include "tui/explorer/core.h"
#include "tui/explorer/words.h"

static PRINTF_LIKE(3, 0) void show(Explorer *explorer, Tone tone, const char *format, va_list list)
{
    Core *core = explorer->core;
    vsnprintf(core->message, sizeof core->message, format, list);
    core->message_tone = tone;
    core->message_seen = false;
    core->redraw = true;
}

void explorer_say(Explorer *explorer, const char *format, ...)
{
    /* A warning is not replaced before it has been seen. */
    const Core *core = explorer->core;
    if (core->message[0] && core->message_tone != TONE_TEXT && !core->message_seen)
        return;
    va_list list;
    va_start(list, format);
    show(explorer, TONE_TEXT, format, list);
    va_end(list);
}

void explorer_warn(Explorer *explorer, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    show(explorer, TONE_WARNING, format, list);
    va_end(list);
}

void explorer_fail(Explorer *explorer, const Error *error)
{
    const int length = error_cause_length(error);
    const bool more = error->text[length] && error->text[length + 1];
    explorer->core->log = *error;
    explorer_warn(explorer, "%.*s%s", length, error->text, more ? " (:log shows more)" : "");
    explorer->core->message_tone = error->kind == ERROR_CANCELLED ? TONE_WARNING : TONE_ERROR;
}

void explorer_copy(Explorer *explorer, const char *text)
{
    Requests *requests = &explorer->core->requests;
    free(requests->clipboard);
    requests->clipboard = strdup(text);
}

bool explorer_asks_to_replace(Explorer *explorer, const char *title, const char *command,
                              const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char line[COMMAND_LINE_MAX + 1];
    const Choice choices[] = {{"Keep it", "write nothing", NULL},
                              {"Replace it", path, words_join(command, path, line)}};
    explorer_choose(explorer, title, "There is a file of that name.", choices, COUNT_OF(choices));
    return true;
}
