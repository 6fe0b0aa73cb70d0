/* Saved states: the whole explorer as a file of commands. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "compute/model/assign.h"
#include "compute/model/quantity.h"
#include "tui/explorer/core.h"
#include "tui/explorer/words.h"

enum { STATE_VERSION = 1 };

static const char HEADER[] = "# sascope state ";
static const char SUFFIX[] = ".sascope";
static const char INTERRUPTED[] = "interrupted.sascope", LAST[] = "last.sascope";

typedef struct {
    char path[PATH_MAX]; /* last saved or opened */
    bool resumed;        /* from the interrupted state, which is then no longer needed */
} States;

bool state_is_file(const char *path)
{
    return text_ends(path, SUFFIX);
}

bool state_interrupted_path(char path[PATH_MAX])
{
    return user_path(FOLDER_STATE, INTERRUPTED, path);
}

/* ---- Writing ---- */

static void write_sample(const Sample *sample, FILE *out)
{
    fputs("model ", out);
    command_quote_model(out, sample->composite);
    fputc('\n', out);
    Slot slots[SLOTS_MAX];
    const size_t count = assign_changes(sample, slots);
    for (size_t i = 0; i < count; i++) {
        char name[SLOT_NAME_SIZE], value[VALUE_TEXT_SIZE];
        fprintf(out, "set %s %s\n", slot_name(sample->composite, slots[i], name),
                assign_format(sample, slots[i], value));
    }
}

static void write_settings(const Explorer *explorer, FILE *out)
{
    const Setup *setup = &explorer->setup;
    const Method *method = &explorer->method;
    char first[NUMBER_TEXT_SIZE], second[NUMBER_TEXT_SIZE], device[DEVICE_CHOICE_SIZE];
    if (setup->q_max > 0)
        fprintf(out, "q %s:%s:%zu\n", quantity_format(setup->q_min, first),
                quantity_format(setup->q_max, second),
                setup->q_count ? setup->q_count : SCAN_POINTS_DEFAULT);
    if (method->device.backend != BACKEND_AUTO)
        fprintf(out, "device %s\n", device_choice_name(method->device, device));
    fprintf(out, "dtype %s\ncutoff %s\nunits %s\n", dtype_names[method->dtype],
            quantity_format(method->cutoff, first), explorer->nanometres ? "nm" : "angstrom");
    fprintf(out, "view %s\n", explorer->view->name);
}

char *explorer_snapshot(Explorer *explorer)
{
    Writing writing;
    if (!writing_open(&writing, NULL))
        return NULL;
    FILE *out = writing.out;
    fprintf(out, "%s%d\n", HEADER, STATE_VERSION);
    write_sample(&explorer->setup.sample, out);
    write_settings(explorer, out);
    EACH_MEMBER (member, explorer->core)
        if (member->feature->save)
            member->feature->save(explorer, member->state, out);
    const Row *row = rows_list(explorer);
    if (!row->is_control)
        fprintf(out, "select %s\n", row->id.name);
    return writing_close(&writing, true, NULL);
}

static bool write_state(Explorer *explorer, const char *path, Error *error)
{
    char *text = explorer_snapshot(explorer);
    const bool done = text ? file_write(path, text, strlen(text), error) : FAIL_MEMORY(error);
    free(text);
    return done;
}

bool explorer_keep(Explorer *explorer, bool interrupted, Error *error)
{
    if (!explorer->core->chosen || !explorer->core->started)
        return true;
    char path[PATH_MAX];
    if (!user_path(FOLDER_STATE, interrupted ? INTERRUPTED : LAST, path))
        return FAIL(error, ERROR_INPUT, "there is no home folder to save the state in");
    if (!file_make_parents(path, error) || !write_state(explorer, path, error))
        return false;
    const States *states = explorer_state(explorer, &states_feature);
    if (!interrupted && states->resumed && state_interrupted_path(path))
        unlink(path);
    return true;
}

/* ---- Reading ---- */

/* A data file that has gone is no reason to lose the rest. */
static bool forgive_missing_file(Explorer *explorer, const char *line, const Error *error)
{
    const Command *command = command_of_line(explorer, line);
    if (error->kind != ERROR_INPUT || (command && strcmp(command->name, "model") == 0))
        return false;
    explorer_warn(explorer, "Left out %s", error->text);
    return true;
}

static bool replay(Explorer *explorer, const char *text, Error *error)
{
    Core *core = explorer->core;
    EACH_MEMBER (member, core)
        if (member->feature->reset)
            member->feature->reset(explorer, member->state);
    const Composite *composite = explorer->setup.sample.composite;
    explorer->setup = (Setup){0};
    sample_init(&explorer->setup.sample, composite);
    explorer->view = core->views[0].view;
    core->pane.unfolded = (RowId){0};
    core->pane.magnetic = false;
    return script_run(explorer, text, forgive_missing_file, error);
}

static bool replay_checked(Explorer *explorer, const char *text, Error *error)
{
    return replay(explorer, text, error) && sample_check(&explorer->setup.sample, NULL, error);
}

static bool restore(Explorer *explorer, const char *text, Error *error)
{
    Core *core = explorer->core;
    char *before = explorer_snapshot(explorer);
    if (!before)
        return FAIL_MEMORY(error);
    const Method method = explorer->method;
    const bool chosen = core->chosen, trusted = core->trust_files;
    const bool done = replay_checked(explorer, text, error);
    if (!done) {
        Error ignored;
        core->trust_files = true; /* these are the user's own */
        replay(explorer, before, &ignored);
        core->trust_files = trusted;
        explorer->method = method;
    }
    core->chosen = done || chosen;
    free(before);
    return done;
}

bool explorer_restore(Explorer *explorer, Origin origin, const char *text, Error *error)
{
    return command_transact(explorer, origin, restore, text, error);
}

static void ask_to_trust(Explorer *explorer, const char *path)
{
    char question[PATH_MAX + EXPRESSION_SIZE + 200], line[COMMAND_LINE_MAX + 1];
    snprintf(question, sizeof question,
             "%s names the model %s. A model file is code, and runs with your rights. Compile the "
             "files that this state names?",
             path, explorer->core->refused);
    const Choice choices[] = {{"No", "Leave it closed", NULL},
                              {"Yes", "Compile and open", words_join("trust", path, line)}};
    explorer_choose(explorer, "Run a model file?", question, choices, COUNT_OF(choices));
}

static bool open_path(Explorer *explorer, States *states, const char *path, bool trusted,
                      Error *error)
{
    Core *core = explorer->core;
    char *text = file_read_text(path, SCRIPT_BYTES_MAX, error);
    if (!text)
        return false;
    core->refused[0] = '\0';
    core->trust_files = trusted;
    const bool done = text_check_version(text, HEADER, STATE_VERSION, "saved state", error) &&
                      explorer_restore(explorer, ORIGIN_STATE, text, error);
    core->trust_files = false;
    free(text);
    if (!done && core->refused[0]) {
        ask_to_trust(explorer, path);
        return true;
    }
    if (!done) {
        error_prefix(error, "%s: ", path);
        error->kind = ERROR_INPUT;
        return false;
    }
    char kept[PATH_MAX];
    const bool interrupted = state_interrupted_path(kept) && strcmp(path, kept) == 0;
    states->resumed |= interrupted;
    if (interrupted || (user_path(FOLDER_STATE, LAST, kept) && strcmp(path, kept) == 0)) {
        explorer_say(explorer, "Resumed where you %s",
                     interrupted ? "were interrupted" : "left off");
    } else {
        text_copy(states->path, sizeof states->path, path);
        explorer_say(explorer, "Opened %s", path);
    }
    return true;
}

/* ---- Commands ---- */

static bool open_state(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const char *path = arguments->words[0];
    char longer[PATH_MAX];
    snprintf(longer, sizeof longer, "%s%s", path, SUFFIX);
    return open_path(explorer, state,
                     !state_is_file(path) && access(longer, F_OK) == 0 ? longer : path, false,
                     error);
}

static bool trust(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    return open_path(explorer, state, arguments->words[0], true, error);
}

static bool resume(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)arguments;
    char path[PATH_MAX];
    if ((state_interrupted_path(path) && access(path, F_OK) == 0) ||
        (user_path(FOLDER_STATE, LAST, path) && access(path, F_OK) == 0))
        return open_path(explorer, state, path, false, error);
    return FAIL(error, ERROR_INPUT, "there is no earlier state to resume");
}

static bool replace(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    States *states = state;
    const char *path = arguments->words[0];
    if (!write_state(explorer, path, error))
        return false;
    text_copy(states->path, sizeof states->path, path);
    explorer_say(explorer, "Saved %s", path);
    return true;
}

static bool save(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    const States *states = state;
    const char *name = arguments->count ? arguments->words[0]
                       : states->path[0]
                           ? states->path
                           : explorer->setup.sample.composite->components[0].form->name;
    char path[COMMAND_LINE_MAX], line[COMMAND_LINE_MAX + 1];
    snprintf(path, sizeof path, "%s%s", name, strchr(basename(name), '.') ? "" : SUFFIX);
    if (!arguments->count) {
        explorer_prompt(explorer, words_join("save", path, line));
        return true;
    }
    return (strcmp(path, states->path) != 0 &&
            explorer_asks_to_replace(explorer, "Save", "save!", path)) ||
           explorer_command(explorer, ORIGIN_USER, words_join("save!", path, line), error);
}

enum { TAKES_FILE = COMMAND_TRUSTED | COMMAND_REST };

static const Command commands[] = {
    {"save", "[FILE]", "Save the whole state", save, complete_files, TAKES_FILE},
    {"save!", "FILE", "The same, replacing a file without asking", replace, complete_files,
     TAKES_FILE},
    {"open", "FILE", "Open a saved state", open_state, complete_files, TAKES_FILE},
    {"trust", "FILE", "Open one, compiling its model files", trust, complete_files, TAKES_FILE},
    {"resume", NULL, "Go back to the last run's state", resume, NULL, COMMAND_TRUSTED},
    {"source", "FILE", "Run a file of commands", script_source, complete_files, TAKES_FILE},
    {0},
};

static const Binding bindings[] = {{"w", .command = "save"}, {"O", .command = "prompt open "}, {0}};

const Feature states_feature = {
    .name = "states",
    .title = "Keeping work",
    .state_size = sizeof(States),
    .commands = commands,
    .bindings = bindings,
};
