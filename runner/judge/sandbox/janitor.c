#include "judge/sandbox/janitor.h"

#include "judge/sandbox/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>

struct Janitor {
    GMutex lock;
    char *parent;
    char *root; // NULL until started
    GPid pid;
    int held; // the lock that marks the folder as in use
    int line; // a socket, since a write to a dead pipe would kill us
};

// Reads "+ GROUP" and "- GROUP" until the line closes.
static const char script[] = "groups=\n"
                             "while read -r change group; do\n"
                             "    kept=\n"
                             "    for g in $groups; do [ $g = $group ] || kept=\"$kept $g\"; done\n"
                             "    [ $change = + ] && groups=\"$kept $group\" || groups=$kept\n"
                             "done\n"
                             "for g in $groups; do kill -s KILL -- -$g; done\n"
                             "rm -rf -- \"$1\" || { sleep 1; rm -rf -- \"$1\"; }\n";

Janitor *janitor_new(const char *parent)
{
    Janitor *janitor = g_new0(Janitor, 1);
    g_mutex_init(&janitor->lock);
    janitor->parent = g_canonicalize_filename(parent, NULL);
    janitor->line = janitor->held = -1;
    return janitor;
}

void janitor_free(Janitor *janitor)
{
    if (janitor->root) {
        shutdown(janitor->line, SHUT_RDWR);
        close(janitor->line);
        close(janitor->held);
        while (waitpid(janitor->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    g_mutex_clear(&janitor->lock);
    g_free(janitor->root);
    g_free(janitor->parent);
    g_free(janitor);
}

static void leave_terminal(void *unused)
{
    (void)unused;
    setsid();
}

static bool cannot_make_folder(const char *parent, GError **error)
{
    return judge_fail(error, JUDGE_TROUBLE, "cannot make a temporary folder in %s: %s", parent,
                      g_strerror(errno));
}

static int lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    close(fd);
    return -1;
}

// Removes what was left when a janitor was killed along with its process, as by a batch system or a power
// cut.
static void sweep(const char *parent, const char *prefix)
{
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder =
            g_str_has_prefix(name, prefix) ? g_build_filename(parent, name, NULL) : NULL;
        GStatBuf status;
        // A new one may not be locked yet.
        if (!folder || g_lstat(folder, &status) != 0 || status.st_uid != geteuid() ||
            time(NULL) - status.st_mtime < 60)
            continue;
        int lock = lock_folder(folder);
        if (lock >= 0) {
            janitor_remove(folder);
            close(lock);
        }
    }
}

static bool start(Janitor *janitor, GError **error)
{
    // Locks on a shared file system may hold within one machine only.
    g_autofree char *prefix = g_strdup_printf("warpbook-%08x-", g_str_hash(g_get_host_name()));
    g_autofree char *root = g_strconcat(janitor->parent, "/", prefix, "XXXXXX", NULL);
    sweep(janitor->parent, prefix);
    int ends[2];
    if (g_mkdir_with_parents(janitor->parent, 0700) != 0 || !g_mkdtemp(root) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return cannot_make_folder(janitor->parent, error);
    const char *argv[] = {"/bin/sh", "-c", script, "warpbook-janitor", root, NULL};
    const char *envp[] = {"PATH=/usr/bin:/bin:/run/current-system/sw/bin", NULL};
    bool started = g_spawn_async_with_fds("/", (char **)argv, (char **)envp,
                                          G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                              G_SPAWN_STDERR_TO_DEV_NULL,
                                          leave_terminal, NULL, &janitor->pid, ends[0], -1, -1, error);
    close(ends[0]);
    if (!started) {
        close(ends[1]);
        g_rmdir(root);
        return false;
    }
    // A child writes to it after its own low descriptors have been put in place.
    janitor->line = fcntl(ends[1], F_DUPFD_CLOEXEC, FIRST_FREE_FD);
    close(ends[1]);
    janitor->held = lock_folder(root);
    janitor->root = g_steal_pointer(&root);
    return true;
}

char *janitor_folder(Janitor *janitor, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&janitor->lock);
    if (!janitor->root && !start(janitor, error))
        return NULL;
    g_autofree char *folder = g_build_filename(janitor->root, "XXXXXX", NULL);
    // The system may have swept its temporary files while the workbook stood open.
    if (g_mkdir_with_parents(janitor->root, 0700) != 0 || !g_mkdtemp(folder)) {
        cannot_make_folder(janitor->parent, error);
        return NULL;
    }
    return g_steal_pointer(&folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    g_remove(path);
    return 0;
}

void janitor_remove(const char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// Only calls that are safe after fork.
static void tell(const Janitor *janitor, char change, pid_t group)
{
    char text[16];
    char *first = text + sizeof text;
    *--first = '\n';
    for (; group > 0; group /= 10)
        *--first = (char)('0' + group % 10);
    *--first = ' ';
    *--first = change;
    send(janitor->line, first, (size_t)(text + sizeof text - first), MSG_NOSIGNAL);
}

void janitor_enlist_self(const Janitor *janitor)
{
    tell(janitor, '+', getpid());
}

void janitor_dismiss(const Janitor *janitor, pid_t group)
{
    tell(janitor, '-', group);
}
