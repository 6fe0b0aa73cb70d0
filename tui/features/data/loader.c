#include "tui/features/data/loader.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "compute/base/clock.h"
#include "compute/base/text.h"

struct Loaded {
    atomic_int holders;
    DataFile *file;
};

Loaded *loaded_create(DataFile *file)
{
    Loaded *loaded = malloc(sizeof *loaded);
    if (!loaded) {
        data_free(file);
        return NULL;
    }
    atomic_init(&loaded->holders, 1);
    loaded->file = file;
    return loaded;
}

const DataFile *loaded_file(const Loaded *loaded)
{
    return loaded->file;
}

Loaded *loaded_hold(Loaded *loaded)
{
    loaded->holders++;
    return loaded;
}

void loaded_drop(Loaded *loaded)
{
    if (loaded && --loaded->holders == 0) {
        data_free(loaded->file);
        free(loaded);
    }
}

struct Loader {
    atomic_int holders; /* the owner and the thread */
    pthread_t thread;
    bool joined;
    char path[PATH_MAX];
    QUnit unit;
    Loaded *result;
    Error error;
};

static void loader_drop(Loader *loader)
{
    if (--loader->holders == 0) {
        loaded_drop(loader->result);
        free(loader);
    }
}

static bool remove_masked(DataFile *file, Error *error)
{
    for (DataSet *set = file->sets; set < file->sets + file->count; set++) {
        DataSet open;
        if (!set->mask)
            continue;
        if (!data_select(set, 0, INFINITY, &open, error))
            return false;
        notes_add(&file->notes, "%zu masked points left out",
                  set->measurement.count - open.measurement.count);
        open.maybe_nanometre = set->maybe_nanometre;
        data_set_clear(set);
        *set = open;
    }
    return true;
}

static void *read_file(void *context)
{
    Loader *loader = context;
    DataFile *file = data_read(loader->path, loader->unit, &loader->error);
    if (file && !remove_masked(file, &loader->error))
        data_free(file);
    else if (file && !(loader->result = loaded_create(file)))
        (void)FAIL_MEMORY(&loader->error);
    loader_drop(loader);
    return NULL;
}

Loader *loader_start(const char *path, QUnit unit, Error *error)
{
    Loader *loader = calloc(1, sizeof *loader);
    if (!loader)
        return FAIL_MEMORY_NULL(error);
    atomic_init(&loader->holders, 2);
    text_copy(loader->path, sizeof loader->path, path);
    loader->unit = unit;
    const int cause = pthread_create(&loader->thread, NULL, read_file, loader);
    if (cause == 0)
        return loader;
    free(loader);
    error_set(error, ERROR_COMPUTE, "cannot start a thread to read %s: %s", path, strerror(cause));
    return NULL;
}

bool loader_wait(Loader *loader, double seconds)
{
    const struct timespec deadline = clock_deadline(seconds);
    if (!loader->joined)
        loader->joined = pthread_timedjoin_np(loader->thread, NULL, &deadline) == 0;
    return loader->joined;
}

Loaded *loader_result(Loader *loader, Error *error)
{
    if (loader->result)
        return loaded_hold(loader->result);
    *error = loader->error;
    return NULL;
}

void loader_free(Loader *loader)
{
    if (!loader)
        return;
    if (!loader->joined)
        pthread_detach(loader->thread);
    loader_drop(loader);
}
