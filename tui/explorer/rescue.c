#include "tui/explorer/rescue.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compute/base/files.h"
#include "tui/explorer/core.h"

/* Whoever swaps the text out owns it. The paths are set before the first text. */
static _Atomic(char *) snapshot;
static char path[PATH_MAX], temporary[PATH_MAX + 32];

static bool find_place(void)
{
    Error ignored;
    if (!temporary[0] && state_interrupted_path(path) && file_make_parents(path, &ignored))
        snprintf(temporary, sizeof temporary, "%s.%ld.part", path, (long)getpid());
    return temporary[0];
}

void rescue_prepare(Explorer *explorer)
{
    const bool wanted =
        explorer && explorer->core->chosen && explorer->core->started && find_place();
    free(atomic_exchange(&snapshot, wanted ? explorer_snapshot(explorer) : NULL));
}

static bool write_text(int file, const char *text)
{
    return write(file, text, strlen(text)) == (ssize_t)strlen(text);
}

void rescue_write(void)
{
    const char *text = atomic_exchange(&snapshot, NULL);
    const int file = text ? open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return;
    const bool written = write_text(file, text);
    if (close(file) == 0 && written && rename(temporary, path) == 0)
        write_text(STDERR_FILENO, "sascope has crashed; sascope --resume goes back to your work\n");
    else
        unlink(temporary);
}
