#include "compute/backend/disk_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "compute/base/files.h"

/* A file is the binary and then its checksum. Drivers crash on a damaged binary, so none reaches
 * them unchecked; and the key seeds the checksum, so a file under the wrong name fails too. */
enum { BINARY_MAX = 64 << 20 };

static bool entry_path(const char *key, char path[PATH_MAX], uint64_t *seed)
{
    const XXH128_hash_t hash = XXH3_128bits(key, strlen(key));
    char name[64];
    snprintf(name, sizeof name, "%016llx%016llx.program", (unsigned long long)hash.high64,
             (unsigned long long)hash.low64);
    *seed = hash.low64;
    return user_path(FOLDER_CACHE, name, path);
}

bool disk_cache_read(const char *key, Binary *binary)
{
    char path[PATH_MAX];
    uint64_t seed, checksum;
    size_t size;
    Error ignored;
    char *bytes =
        entry_path(key, path, &seed) ? file_read(path, BINARY_MAX, &size, &ignored) : NULL;
    if (bytes && size > sizeof checksum) {
        size -= sizeof checksum;
        memcpy(&checksum, bytes + size, sizeof checksum);
        if (checksum == XXH3_64bits_withSeed(bytes, size, seed)) {
            *binary = (Binary){bytes, size};
            return true;
        }
    }
    free(bytes);
    return false;
}

void disk_cache_write(const char *key, const Binary *binary)
{
    char path[PATH_MAX];
    uint64_t seed;
    Error ignored;
    char *bytes = malloc(binary->size + sizeof seed);
    if (bytes && entry_path(key, path, &seed) && file_make_parents(path, &ignored)) {
        const uint64_t checksum = XXH3_64bits_withSeed(binary->bytes, binary->size, seed);
        memcpy(bytes, binary->bytes, binary->size);
        memcpy(bytes + binary->size, &checksum, sizeof checksum);
        file_write(path, bytes, binary->size + sizeof checksum, &ignored);
    }
    free(bytes);
}
