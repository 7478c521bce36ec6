#include "judge/sandbox/cleanup.h"

#include "judge/base/support.h"
#include "judge/sandbox/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>

struct Cleanup {
    GMutex lock;
    char *parent;
    char *root; // NULL until started
    GPid pid;
    int folder_lock; // marks the folder as in use
    int socket;      // to the shell process. A write to a closed pipe would raise SIGPIPE
};

// Reads "+ GROUP" and "- GROUP" until the socket closes.
static const char script[] = "groups=\n"
                             "while read -r change group; do\n"
                             "    kept=\n"
                             "    for g in $groups; do [ $g = $group ] || kept=\"$kept $g\"; done\n"
                             "    [ $change = + ] && groups=\"$kept $group\" || groups=$kept\n"
                             "done\n"
                             "for g in $groups; do kill -s KILL -- -$g; done\n"
                             "rm -rf -- \"$1\" || { sleep 1; rm -rf -- \"$1\"; }\n";

Cleanup *cleanup_new(const char *parent)
{
    Cleanup *cleanup = g_new0(Cleanup, 1);
    g_mutex_init(&cleanup->lock);
    cleanup->parent = g_canonicalize_filename(parent, NULL);
    cleanup->socket = cleanup->folder_lock = -1;
    return cleanup;
}

void cleanup_free(Cleanup *cleanup)
{
    if (cleanup->root) {
        shutdown(cleanup->socket, SHUT_RDWR);
        close(cleanup->socket);
        close(cleanup->folder_lock);
        while (waitpid(cleanup->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    g_mutex_clear(&cleanup->lock);
    g_free(cleanup->root);
    g_free(cleanup->parent);
    g_free(cleanup);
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

// Removes what was left when the shell process was killed along with the program, as by a batch system
// or a power cut.
static void remove_abandoned(const char *parent, const char *prefix)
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
            remove_tree(folder);
            close(lock);
        }
    }
}

static bool start(Cleanup *cleanup, GError **error)
{
    // Locks on a shared file system may hold within one machine only.
    g_autofree char *prefix = g_strdup_printf("warpbook-%08x-", g_str_hash(g_get_host_name()));
    g_autofree char *root = g_strconcat(cleanup->parent, "/", prefix, "XXXXXX", NULL);
    remove_abandoned(cleanup->parent, prefix);
    int ends[2];
    if (g_mkdir_with_parents(cleanup->parent, 0700) != 0 || !g_mkdtemp(root) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return cannot_make_folder(cleanup->parent, error);
    const char *argv[] = {"/bin/sh", "-c", script, "warpbook-cleanup", root, NULL};
    const char *envp[] = {"PATH=/usr/bin:/bin:/run/current-system/sw/bin", NULL};
    bool started = g_spawn_async_with_fds("/", (char **)argv, (char **)envp,
                                          G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                              G_SPAWN_STDERR_TO_DEV_NULL,
                                          leave_terminal, NULL, &cleanup->pid, ends[0], -1, -1, error);
    close(ends[0]);
    if (!started) {
        close(ends[1]);
        g_rmdir(root);
        return false;
    }
    // A child writes to it after its own low descriptors have been put in place.
    cleanup->socket = fcntl(ends[1], F_DUPFD_CLOEXEC, FIRST_FREE_FD);
    close(ends[1]);
    cleanup->folder_lock = lock_folder(root);
    cleanup->root = g_steal_pointer(&root);
    return true;
}

char *cleanup_make_folder(Cleanup *cleanup, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cleanup->lock);
    if (!cleanup->root && !start(cleanup, error))
        return NULL;
    g_autofree char *folder = g_build_filename(cleanup->root, "XXXXXX", NULL);
    // The system may have deleted its temporary files while the workbook stood open.
    if (g_mkdir_with_parents(cleanup->root, 0700) != 0 || !g_mkdtemp(folder)) {
        cannot_make_folder(cleanup->parent, error);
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

void remove_tree(const char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// Only calls that are safe after fork.
static void send_change(const Cleanup *cleanup, char change, pid_t group)
{
    char text[16];
    char *first = text + sizeof text;
    *--first = '\n';
    for (; group > 0; group /= 10)
        *--first = (char)('0' + group % 10);
    *--first = ' ';
    *--first = change;
    send(cleanup->socket, first, (size_t)(text + sizeof text - first), MSG_NOSIGNAL);
}

void cleanup_register_self(const Cleanup *cleanup)
{
    send_change(cleanup, '+', getpid());
}

void cleanup_unregister(const Cleanup *cleanup, pid_t group)
{
    send_change(cleanup, '-', group);
}
