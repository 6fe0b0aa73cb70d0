/* Records a lesson: each step is the whole state, added to the file as soon as it is narrated. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "tui/explorer/explorer.h"
#include "tui/lessons/lesson.h"

typedef struct {
    char path[PATH_MAX]; /* empty while nothing is being recorded */
} Recorder;

static bool run_record(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Recorder *recorder = state;
    const char *name = arguments->words[0];
    if (strcmp(name, "off") == 0) {
        recorder->path[0] = '\0';
        return true;
    }
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s", name,
                 text_ends(name, LESSON_SUFFIX) ? "" : LESSON_SUFFIX) >= PATH_MAX)
        return FAIL(error, ERROR_USAGE, "that path is too long");
    memcpy(recorder->path, path, sizeof path);
    explorer_say(explorer, "%s %s: set the scene, then %s narrates it as a step",
                 access(path, F_OK) == 0 ? "Adding to" : "Recording", path,
                 explorer_key(explorer, "prompt narrate "));
    return true;
}

/* "Heading: narration", or narration alone. The lecture hall may have another device. */
static void write_step(FILE *out, const char *text, char *snapshot)
{
    const char *colon = strstr(text, ": ");
    const int heading = colon && colon - text <= 40 ? (int)(colon - text) : 0;
    const char *narration = heading ? colon + 2 : text;
    fprintf(out, "\n== %.*s\n%s%s\n:fresh\n", heading, text,
            *narration && strchr(":#=\\", *narration) ? "\\" : "", narration);
    for (const char *line; (line = strsep(&snapshot, "\n"));)
        if (*line && *line != '#' && !text_starts(line, "device "))
            fprintf(out, ":%s\n", line);
}

/* The file's text with the step added, which the caller frees. */
static char *with_step(Explorer *explorer, const char *path, const char *narration, Error *error)
{
    const bool exists = access(path, F_OK) == 0;
    char *old = exists ? file_read_text(path, LESSON_BYTES_MAX, error) : NULL;
    Writing writing;
    if ((exists && !old) || !writing_open(&writing, error)) {
        free(old);
        return NULL;
    }
    const char *file = basename(path);
    if (old)
        fputs(old, writing.out);
    else
        fprintf(writing.out, LESSON_HEADER "%d\n= %.*s\n", LESSON_VERSION,
                (int)strcspn(file, ".\r\n"), file);
    char *snapshot = explorer_snapshot(explorer);
    const bool done = snapshot || FAIL_MEMORY(error);
    write_step(writing.out, narration, snapshot);
    free(snapshot);
    free(old);
    return writing_close(&writing, done, error);
}

static bool run_narrate(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const Recorder *recorder = state;
    if (!recorder->path[0])
        return FAIL(error, ERROR_USAGE, "name the lesson first: record FILE");
    if (expression_names_file(explorer->setup.sample.composite->expression))
        return FAIL(
            error, ERROR_USAGE,
            "a lesson cannot name a model by path; put it in ~/.local/share/sascope/models/");
    char *text = with_step(explorer, recorder->path, arguments->text, error);
    Lesson *lesson = text ? lesson_parse(text, error) : NULL;
    if (text && !lesson)
        error_prefix(error, "%s: ", recorder->path);
    const bool done = lesson &&
                      (strlen(text) <= LESSON_BYTES_MAX ||
                       FAIL(error, ERROR_INPUT, "%s is full", recorder->path)) &&
                      file_write(recorder->path, text, strlen(text), error);
    if (done)
        explorer_say(explorer, "Step %zu is in %s", lesson->step_count, recorder->path);
    lesson_free(lesson);
    free(text);
    return done;
}

const Feature recorder_feature = {
    .name = "recorder",
    .title = "Teaching",
    .state_size = sizeof(Recorder),
    .commands =
        (const Command[]){
            {"record", "FILE", "Record a lesson in this file, or stop with off", run_record,
             complete_files, COMMAND_TRUSTED | COMMAND_REST},
            {"narrate", "TEXT", "Record what is on screen as a step", run_narrate, NULL,
             COMMAND_TRUSTED | COMMAND_REST},
            {0},
        },
    .bindings = (const Binding[]){{"B", .command = "prompt narrate ",
                                   .help = "Record this scene as a lesson's step"},
                                  {0}},
};
