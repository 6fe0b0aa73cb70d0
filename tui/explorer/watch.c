/* Notices files that are rewritten. Editors replace a file rather than write to it, so it is the
 * folder that is watched. */
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "compute/base/clock.h"
#include "compute/base/text.h"
#include "tui/explorer/core.h"

static const double SETTLE_SECONDS = 0.03; /* for a save that takes several steps */
static const double POLL_SECONDS = 1;

struct Watched {
    void *owner;
    FileChanged *changed;
    char path[PATH_MAX];
    char name[NAME_MAX + 1]; /* in its folder, past any link */
    int folder;              /* inotify's number for it, or -1 */
    bool polled;             /* inotify would not hear of another machine's writing */
    bool due;
    struct stat status;
    Watched *next;
};

static bool is_local(const char *folder)
{
    static const unsigned long kinds[] = {EXT4_SUPER_MAGIC,  XFS_SUPER_MAGIC,
                                          BTRFS_SUPER_MAGIC, TMPFS_MAGIC,
                                          F2FS_SUPER_MAGIC,  OVERLAYFS_SUPER_MAGIC};
    struct statfs system;
    if (statfs(folder, &system) == 0)
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            if ((unsigned long)system.f_type == kinds[i])
                return true;
    return false;
}

static void look_in(Core *core, double now, double seconds)
{
    if (core->look_at == 0 || now + seconds < core->look_at)
        core->look_at = now + seconds;
}

void explorer_watch(Explorer *explorer, void *owner, const char *path, FileChanged *changed)
{
    Core *core = explorer->core;
    char folder[PATH_MAX];
    Watched *watched = calloc(1, sizeof *watched);
    if (!watched || !realpath(path, folder) || stat(path, &watched->status) != 0 ||
        !S_ISREG(watched->status.st_mode)) {
        free(watched);
        return;
    }
    char *name = strrchr(folder, '/') + 1;
    text_copy(watched->name, sizeof watched->name, name);
    *name = '\0';
    if (core->inotify < 0)
        core->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watched->folder = inotify_add_watch(core->inotify, folder, IN_CLOSE_WRITE | IN_MOVED_TO);
    watched->polled = watched->folder < 0 || !is_local(folder);
    watched->owner = owner;
    watched->changed = changed;
    text_copy(watched->path, sizeof watched->path, path);
    watched->next = core->watched;
    core->watched = watched;
    if (watched->polled)
        look_in(core, clock_seconds(), POLL_SECONDS);
}

void explorer_unwatch(Explorer *explorer, const void *owner)
{
    Core *core = explorer->core;
    for (Watched **link = &core->watched; *link;) {
        Watched *watched = *link;
        if (watched->owner != owner) {
            link = &watched->next;
            continue;
        }
        *link = watched->next;
        const Watched *other = core->watched;
        while (other && other->folder != watched->folder)
            other = other->next;
        if (!other)
            inotify_rm_watch(core->inotify, watched->folder);
        free(watched);
    }
}

static void read_events(Core *core, double now)
{
    _Alignas(struct inotify_event) char events[4096];
    for (ssize_t size; core->inotify >= 0 && (size = read(core->inotify, events, 4096)) > 0;)
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            at += sizeof *event + event->len;
            for (Watched *watched = core->watched; watched; watched = watched->next)
                if (event->len && event->wd == watched->folder &&
                    strcmp(event->name, watched->name) == 0) {
                    watched->due = true;
                    look_in(core, now, SETTLE_SECONDS);
                }
        }
}

static void compare_status(Watched *watched)
{
    struct stat status;
    if (stat(watched->path, &status) != 0)
        return;
    const struct stat *old = &watched->status;
    watched->due |= status.st_size != old->st_size || status.st_ino != old->st_ino ||
                    status.st_mtim.tv_sec != old->st_mtim.tv_sec ||
                    status.st_mtim.tv_nsec != old->st_mtim.tv_nsec;
    watched->status = status;
}

bool watches_look(Explorer *explorer, double now)
{
    Core *core = explorer->core;
    read_events(core, now);
    if (core->look_at == 0 || now < core->look_at)
        return false;
    core->look_at = 0;
    for (Watched *watched = core->watched; watched; watched = watched->next)
        if (watched->polled) {
            compare_status(watched);
            look_in(core, now, POLL_SECONDS);
        }
    bool any = false;
    for (Watched *watched = core->watched; watched;) {
        if (!watched->due) {
            watched = watched->next;
            continue;
        }
        watched->due = false;
        any = true;
        const Watched copy = *watched;
        copy.changed(explorer, copy.owner, copy.path);
        watched = core->watched; /* the owner may have changed the list */
    }
    return any;
}

void watches_free(Explorer *explorer)
{
    Core *core = explorer->core;
    while (core->watched)
        explorer_unwatch(explorer, core->watched->owner);
    if (core->inotify >= 0)
        close(core->inotify);
}
