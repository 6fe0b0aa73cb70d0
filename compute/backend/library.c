#include "compute/backend/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *const *files, size_t file_count, const Symbol *symbols,
                  size_t symbol_count)
{
    for (size_t i = 0; i < file_count; i++) {
        void *library = dlopen(files[i], RTLD_LAZY | RTLD_LOCAL), *address;
        if (!library)
            continue;
        size_t found = 0;
        for (; found < symbol_count && (address = dlsym(library, symbols[found].name)); found++)
            memcpy(symbols[found].pointer, &address, sizeof address);
        if (found == symbol_count)
            return true;
        dlclose(library);
    }
    return false;
}
