/* Reads a data file on a thread of its own, and shares the result between threads. */
#pragma once

#include "compute/data/data.h"

/* A file's content, which never changes. It is freed when its last holder drops it. */
typedef struct Loaded Loaded;

/* Takes the file over, and frees it on failure. NULL if memory ran out. */
Loaded *loaded_create(DataFile *file);
const DataFile *loaded_file(const Loaded *loaded);
Loaded *loaded_hold(Loaded *loaded);
void loaded_drop(Loaded *loaded);

typedef struct Loader Loader;

Loader *loader_start(const char *path, QUnit unit, Error *error);

/* Whether the reading is over, after waiting no longer than `seconds` for it. */
bool loader_wait(Loader *loader, double seconds);

/* Once it is over: what was read, for the caller to drop, or NULL. Masked points are gone. */
Loaded *loader_result(Loader *loader, Error *error);

/* Never waits: a thread that is still reading clears up after itself. */
void loader_free(Loader *loader);
