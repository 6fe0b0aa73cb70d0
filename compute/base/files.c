#include "compute/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compute/base/text.h"

bool user_path(UserFolder folder, const char *name, char path[PATH_MAX])
{
    static const struct {
        const char *variable, *fallback;
    } folders[] = {
        [FOLDER_CACHE] = {"XDG_CACHE_HOME", ".cache"},
        [FOLDER_CONFIG] = {"XDG_CONFIG_HOME", ".config"},
        [FOLDER_DATA] = {"XDG_DATA_HOME", ".local/share"},
        [FOLDER_STATE] = {"XDG_STATE_HOME", ".local/state"},
    };
    const char *base = getenv(folders[folder].variable);
    if (base && base[0] == '/')
        return snprintf(path, PATH_MAX, "%s/sascope/%s", base, name) < PATH_MAX;
    const char *home = getenv("HOME");
    return home && home[0] == '/' &&
           snprintf(path, PATH_MAX, "%s/%s/sascope/%s", home, folders[folder].fallback, name) <
               PATH_MAX;
}

static bool is_listed(char names[][USER_NAME_SIZE], size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

size_t user_names(UserFolder folder, const char *subfolder, const char *ending,
                  char names[][USER_NAME_SIZE], size_t count, size_t most)
{
    char path[PATH_MAX];
    struct dirent **files = NULL;
    const int found =
        user_path(folder, subfolder, path) ? scandir(path, &files, NULL, alphasort) : 0;
    for (int i = 0; i < found; i++) {
        char *name = files[i]->d_name;
        if (count < most && name[0] != '.' && text_ends(name, ending)) {
            name[strlen(name) - strlen(ending)] = '\0';
            if (!is_listed(names, count, name) && text_copy(names[count], USER_NAME_SIZE, name))
                count++;
        }
        free(files[i]);
    }
    free(files);
    return count;
}

bool file_make_parents(const char *path, Error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (folder[0] && mkdir(folder, 0700) != 0 && errno != EEXIST)
            return FAIL(error, ERROR_INPUT, "cannot create %s: %s", folder, strerror(errno));
        *slash = '/';
    }
    return true;
}

/* `capacity` is a first guess: a pipe does not know its size. Sets errno on failure. */
static char *read_all(int fd, size_t capacity, size_t limit, size_t *size)
{
    char *bytes = NULL;
    for (*size = 0; *size <= limit; capacity = capacity > limit / 2 ? limit + 1 : 2 * capacity) {
        char *grown = realloc(bytes, capacity + 1);
        if (!grown)
            break;
        bytes = grown;
        ssize_t got = 1;
        while (*size < capacity && (got = read(fd, bytes + *size, capacity - *size)) > 0)
            *size += (size_t)got;
        if (got < 0)
            break;
        if (got == 0) {
            bytes[*size] = '\0';
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error)
{
    struct stat status;
    size_t length = 0;
    char *bytes = NULL;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const bool known = fd >= 0 && fstat(fd, &status) == 0;
    const bool endless = known && S_ISCHR(status.st_mode) && !isatty(fd); /* like /dev/zero */
    if (known && !endless && (length = (size_t)status.st_size) <= limit)
        bytes = read_all(fd, length + 1, limit, &length);
    if (endless)
        error_set(error, ERROR_INPUT, "%s is a device, not a file", path);
    else if (length > limit)
        error_set(error, ERROR_INPUT, "%s is larger than the limit of %.4g MiB", path,
                  (double)limit / (1 << 20));
    else if (!bytes)
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    *size = length;
    return bytes;
}

char *file_read_text(const char *path, size_t limit, Error *error)
{
    size_t size;
    char *text = file_read(path, limit, &size, error);
    if (!text || strlen(text) == size)
        return text;
    error_set(error, ERROR_INPUT,
              "%s has a NUL byte on line %d, as UTF-16 does; save it as UTF-8 text", path,
              text_line_at(text, text + strlen(text)));
    free(text);
    return NULL;
}

static bool write_and_close(FILE *file, const void *bytes, size_t size)
{
    if (!file)
        return false;
    const bool written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

static bool replace(const char *path, const void *bytes, size_t size, const struct stat *old)
{
    static atomic_uint serial;
    char target[PATH_MAX], temporary[PATH_MAX + 64];
    if (!old || !realpath(path, target)) /* write through a link, not over it */
        snprintf(target, sizeof target, "%s", path);
    snprintf(temporary, sizeof temporary, "%s.%ld-%u.part", target, (long)getpid(), serial++);
    if (write_and_close(fopen(temporary, "wxe"), bytes, size) &&
        (!old || chmod(temporary, old->st_mode & 0777) == 0) && rename(temporary, target) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool written = exists && !S_ISREG(old.st_mode)
                             ? write_and_close(fopen(path, "we"), bytes, size)
                             : replace(path, bytes, size, exists ? &old : NULL);
    return written || FAIL(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
}
