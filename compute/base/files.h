/* Whole files, and the user's XDG folders. */
#pragma once

#include <limits.h>

#include "compute/base/error.h"

typedef enum { FOLDER_CACHE, FOLDER_CONFIG, FOLDER_DATA, FOLDER_STATE } UserFolder;

/* The path of `name` in sascope's part of that folder. False if the user has no home. */
bool user_path(UserFolder folder, const char *name, char path[PATH_MAX]);

enum { USER_NAME_SIZE = 64 };

/* Adds to the `count` names, in order, those of the files in `subfolder` that have this ending,
 * without it. Hidden files and names that are there already are passed over. Gives the new count. */
size_t user_names(UserFolder folder, const char *subfolder, const char *ending,
                  char names[][USER_NAME_SIZE], size_t count, size_t most);

/* Creates the folders that lead to `path`. */
bool file_make_parents(const char *path, Error *error);

/* The file's bytes and a closing NUL, which the caller frees; NULL for a file of more than
 * `limit` bytes. */
char *file_read(const char *path, size_t limit, size_t *size, Error *error);
/* The same as a string. A NUL would cut that short unnoticed, so it is refused. */
char *file_read_text(const char *path, size_t limit, Error *error);

/* Writes by rename, so that a reader sees the old file or the new one, never a part. Pipes and
 * devices are written in place. */
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
