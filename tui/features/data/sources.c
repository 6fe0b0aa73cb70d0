/* The open files: reading them, reading them again, and telling the user what came. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "tui/features/data/state.h"

/* A small file is waited for, so that a command which names a bad one fails like any other. */
enum { SMALL_BYTES = 1 << 20 };
static const double SMALL_SECONDS = 1, POLL_SECONDS = 0.03;

bool entries_has(const Entries *entries, size_t number)
{
    for (size_t i = 0; i < entries->count; i++)
        if (entries->numbers[i] == number)
            return true;
    return false;
}

static Source *find(const DataState *data, const char *path)
{
    for (size_t i = 0; i < data->source_count; i++)
        if (strcmp(data->sources[i]->path, path) == 0)
            return data->sources[i];
    return NULL;
}

static void take_out(DataState *data, const Source *source)
{
    size_t kept = 0;
    for (size_t i = 0; i < data->source_count; i++)
        if (data->sources[i] != source)
            data->sources[kept++] = data->sources[i];
    data->source_count = kept;
}

void source_close(Explorer *explorer, DataState *data, Source *source)
{
    take_out(data, source);
    if (source->loaded)
        selection_update(explorer, data);
    explorer_unwatch(explorer, source);
    loader_free(source->loader);
    loaded_drop(source->loaded);
    free(source->path);
    free(source);
}

/* The one of that path, or a new one; it goes last, where commands look for it. */
static Source *source_for(DataState *data, const char *path, Error *error)
{
    Source *source = find(data, path);
    if (source) {
        take_out(data, source);
    } else if (data->source_count == SOURCES_MAX) {
        error_set(error, ERROR_USAGE, "%d files are open, which is the limit; unload one",
                  SOURCES_MAX);
        return NULL;
    } else if ((source = calloc(1, sizeof *source)) && (source->path = strdup(path))) {
        source->name = basename(source->path);
        source->entries = (Entries){1, {1}};
    } else {
        free(source);
        return FAIL_MEMORY_NULL(error);
    }
    return data->sources[data->source_count++] = source;
}

static const DataSet *first_shown(const Source *source)
{
    const DataFile *file = loaded_file(source->loaded);
    const size_t entry = source->entries.count ? source->entries.numbers[0] : 1;
    return &file->sets[entry <= file->count ? entry - 1 : 0];
}

static void report(Explorer *explorer, const Source *source, const char *verb)
{
    const DataFile *file = loaded_file(source->loaded);
    const DataSet *set = first_shown(source);
    const char *resolution = data_resolution_name(set);
    Writing writing;
    if (!writing_open(&writing, NULL))
        return;
    FILE *out = writing.out;
    fprintf(out, "%s %s: %zu points", verb, source->name, set->measurement.count);
    if (strcmp(resolution, "none") != 0)
        fprintf(out, ", %s", resolution);
    if (file->count > 1)
        fprintf(out, "; %zu sets, %s chooses", file->count, explorer_key(explorer, "datasets"));
    for (size_t i = 0; i < file->notes.count; i++)
        fprintf(out, "; %s", file->notes.text[i]);
    char *text = writing_close(&writing, true, NULL);
    if (text)
        (file->notes.count ? explorer_warn : explorer_say)(explorer, "%s", text);
    free(text);
}

/* Goes to a view in which the set can be seen. */
static void bring_into_view(Explorer *explorer, const DataSet *set)
{
    const Axis axis = set->measurement.axis;
    const char *view = axis == AXIS_SESANS ? "sesans" : axis == AXIS_DETECTOR ? "data2d" : "loglog";
    Error error;
    if (!explorer_shows(explorer, view) && (axis != AXIS_Q || !chart_shows_intensity(explorer)) &&
        !explorer_commandf(explorer, &error, "view %s", view))
        explorer_fail(explorer, &error);
}

static bool take_in(Explorer *explorer, DataState *data, Source *source, Error *error)
{
    const bool is_new = !source->loaded, restored = source->restored;
    Loaded *loaded = loader_result(source->loader, error);
    loader_free(source->loader);
    source->loader = NULL;
    if (loaded && is_new && !restored && source->entries.count &&
        !data_entry(loaded_file(loaded), source->entries.numbers[0], error)) {
        loaded_drop(loaded);
        loaded = NULL;
    }
    if (!loaded) {
        /* The folder would push the cause off the row. */
        const size_t folder = (size_t)(source->name - source->path);
        if (text_starts(error->text, source->path))
            text_copy(error->text, sizeof error->text, error->text + folder);
        if (!is_new)
            source->unit = source->loaded_unit;
        else if (!restored)
            source_close(explorer, data, source);
        return false;
    }
    loaded_drop(source->loaded);
    source->loaded = loaded;
    source->loaded_unit = source->unit;
    selection_update(explorer, data);
    source->restored = false;
    if (restored)
        return true;
    if (is_new && !(explorer->options->view && data->starting))
        bring_into_view(explorer, first_shown(source));
    report(explorer, source, is_new ? "Opened" : "Reloaded");
    if (is_new && first_shown(source)->maybe_nanometre)
        source_ask_unit(explorer, data, source);
    return true;
}

void sources_poll(Explorer *explorer, DataState *data)
{
    for (size_t i = data->source_count; i-- > 0;) {
        Source *source = data->sources[i];
        Error error;
        if (source->loader && !loader_wait(source->loader, 0))
            explorer_wake_in(explorer, &data_feature, POLL_SECONDS);
        else if (source->loader && !take_in(explorer, data, source, &error))
            explorer_fail(explorer, &error);
    }
}

bool source_reload(Explorer *explorer, DataState *data, Source *source, Error *error)
{
    loader_free(source->loader);
    if (!(source->loader = loader_start(source->path, source->unit, error)))
        return false;
    struct stat status;
    const bool large = stat(source->path, &status) == 0 && status.st_size > SMALL_BYTES;
    if (loader_wait(source->loader, large ? 0 : SMALL_SECONDS))
        return take_in(explorer, data, source, error);
    explorer_say(explorer, "Reading %s…", source->name);
    explorer_wake_in(explorer, &data_feature, POLL_SECONDS);
    return true;
}

static void on_rewritten(Explorer *explorer, void *owner, const char *path)
{
    (void)path;
    Error error;
    if (!source_reload(explorer, explorer_state(explorer, &data_feature), owner, &error)) {
        error_prefix(&error, "Kept the old data: ");
        explorer_fail(explorer, &error);
    }
}

/* Links are left as they are: one named "latest" should go on pointing to the latest. */
static bool make_absolute(const char *path, char absolute[PATH_MAX], Error *error)
{
    char folder[PATH_MAX] = "";
    const char *home = getenv("HOME");
    if (text_starts(path, "~/") && home) {
        text_copy(folder, sizeof folder, home);
        path += 2;
    } else if (path[0] != '/' && !getcwd(folder, sizeof folder)) {
        return FAIL(error, ERROR_INPUT, "cannot find the working folder: %s", strerror(errno));
    }
    while (text_starts(path, "./"))
        path += 2;
    return snprintf(absolute, PATH_MAX, "%s%s%s", folder, folder[0] ? "/" : "", path) < PATH_MAX ||
           FAIL(error, ERROR_INPUT, "the path is too long");
}

bool sources_open(Explorer *explorer, DataState *data, const char *path, QUnit unit, size_t entry,
                  Error *error)
{
    char absolute[PATH_MAX];
    Source *source =
        make_absolute(path, absolute, error) ? source_for(data, absolute, error) : NULL;
    if (!source)
        return false;
    if (unit != Q_UNIT_AS_FILE)
        source->unit = unit;
    if (entry)
        source->entries = (Entries){1, {entry}};
    const bool restored = source->restored = explorer->origin == ORIGIN_STATE;
    explorer_unwatch(explorer, source);
    explorer_watch(explorer, source, absolute, on_rewritten);
    if (source_reload(explorer, data, source, error))
        return true;
    /* A file that has gone must not cost the user the rest of a saved state. */
    if (restored)
        explorer_fail(explorer, error);
    return restored;
}

bool measured_show(Explorer *explorer, const char *name, DataFile *file, Error *error)
{
    DataState *data = explorer_state(explorer, &data_feature);
    Loaded *loaded = loaded_create(file);
    Source *source = loaded ? source_for(data, name, error) : NULL;
    if (!source) {
        loaded_drop(loaded);
        return loaded ? false : FAIL_MEMORY(error);
    }
    loaded_drop(source->loaded);
    source->loaded = loaded;
    source->in_memory = true;
    selection_update(explorer, data);
    return true;
}

void measured_remove(Explorer *explorer, const char *name)
{
    DataState *data = explorer_state(explorer, &data_feature);
    Source *source = find(data, name);
    if (source)
        source_close(explorer, data, source);
}

const DataSet *measured_first(const Explorer *explorer, Axis axis)
{
    const DataState *data = explorer_state(explorer, &data_feature);
    const int set = selection_find(&data->selection, axis);
    return set < 0 ? NULL : &data->selection.sets[set];
}

bool measured_file(const Explorer *explorer, size_t index, const char **path, size_t *entry,
                   QUnit *unit)
{
    const DataState *data = explorer_state(explorer, &data_feature);
    for (size_t i = 0; i < data->source_count; i++) {
        const Source *source = data->sources[i];
        if (source->in_memory || !source->loaded || source->entries.count == 0 || index-- > 0)
            continue;
        *path = source->path;
        *entry = source->entries.numbers[0];
        *unit = source->unit;
        return true;
    }
    return false;
}
