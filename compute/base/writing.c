#include "compute/base/writing.h"

#include <stdlib.h>

bool writing_open(Writing *writing, Error *error)
{
    *writing = (Writing){0};
    writing->out = open_memstream(&writing->text, &writing->size);
    return writing->out || (error && FAIL_MEMORY(error));
}

char *writing_close(Writing *writing, bool done, Error *error)
{
    const bool whole = !ferror(writing->out);
    if (fclose(writing->out) == 0 && whole && done)
        return writing->text;
    free(writing->text);
    return done && error ? FAIL_MEMORY_NULL(error) : NULL;
}
