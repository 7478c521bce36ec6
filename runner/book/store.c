#include "book/store.h"

#include "book/error.h"
#include "book/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 10, RETRY_MICROSECONDS = 2000 };

struct Store {
    char *root;
    // Every file is written here first. As the name is fixed, what a kill leaves behind is never among the
    // learner's files, and the next holder of the lock clears it.
    char *draft;
    int lock;
};

// The holder may have been suspended, so the wait has an end.
static bool wait_for_lock(int lock, const char *path, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        // Some cluster file systems have no locks, and a learner must still be able to work there.
        if (errno == ENOSYS || errno == ENOLCK || errno == EOPNOTSUPP)
            return true;
        if (errno != EWOULDBLOCK)
            return files_fail(error, "lock", path);
        if (g_get_monotonic_time() > deadline)
            return book_fail(error, "another warpbook, perhaps a suspended one, holds %s", path);
        g_usleep(RETRY_MICROSECONDS);
    }
    return true;
}

Store *store_lock(const char *root, GError **error)
{
    g_autofree char *path = g_build_filename(root, STATE_FOLDER, "lock", NULL);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        files_fail(error, "write to the workspace", root);
        return NULL;
    }
    g_autoptr(Store) store = g_new(Store, 1);
    *store = (Store){g_strdup(root), g_build_filename(root, STATE_FOLDER, "draft", NULL), lock};
    if (!wait_for_lock(lock, path, error))
        return NULL;
    unlink(store->draft);
    return g_steal_pointer(&store);
}

void store_unlock(Store *store)
{
    // Closing alone would leave it locked while a child, forked by another thread, has yet to exec.
    flock(store->lock, LOCK_UN);
    close(store->lock);
    g_free(store->root);
    g_free(store->draft);
    g_free(store);
}

bool store_has(const Store *store, const char *name)
{
    g_autofree char *path = g_build_filename(store->root, name, NULL);
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool make_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    return g_mkdir_with_parents(parent, 0777) == 0;
}

// An editor may be making `to` at this very moment. NFS lacks the flag that guards against that.
static bool rename_if_absent(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    return errno != EEXIST && access(to, F_OK) != 0 && rename(from, to) == 0;
}

static bool write_draft(const Store *store, const char *bytes, size_t size, bool durable)
{
    FILE *draft = fopen(store->draft, "wxe");
    if (!draft)
        return false;
    bool written = fwrite(bytes, 1, size, draft) == size && fflush(draft) == 0 &&
                   (!durable || fsync(fileno(draft)) == 0);
    return fclose(draft) == 0 && written;
}

bool store_write(Store *store, const char *name, const char *bytes, size_t size, StoreMode mode,
                 GError **error)
{
    bool replace = mode == STORE_REPLACE;
    if (!replace && store_has(store, name))
        return true;
    g_autofree char *path = g_build_filename(store->root, name, NULL);
    bool written =
        make_parent(path) && write_draft(store, bytes, size, replace) &&
        (replace ? rename(store->draft, path) == 0 : rename_if_absent(store->draft, path) || errno == EEXIST);
    if (!written)
        files_fail(error, "write", path);
    unlink(store->draft);
    return written;
}

bool store_write_text(Store *store, const char *name, const char *text, StoreMode mode, GError **error)
{
    g_autofree char *path = g_build_filename(store->root, name, NULL);
    g_autofree char *present = files_read_text(path, NULL);
    return g_strcmp0(present, text) == 0 || store_write(store, name, text, strlen(text), mode, error);
}

bool store_move(Store *store, const char *from, const char *to, GError **error)
{
    g_autofree char *from_path = g_build_filename(store->root, from, NULL);
    g_autofree char *to_path = g_build_filename(store->root, to, NULL);
    return (make_parent(to_path) && rename_if_absent(from_path, to_path)) ||
           files_fail(error, "move", from_path);
}

void store_link(Store *store, const char *name, const char *target)
{
    g_autofree char *path = g_build_filename(store->root, name, NULL);
    g_autofree char *present = g_file_read_link(path, NULL);
    if (g_strcmp0(present, target) != 0 && symlink(target, store->draft) == 0 &&
        rename(store->draft, path) != 0)
        unlink(store->draft);
}

char *store_unused_name(const Store *store, const char *stem, const char *suffix)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s.%u%s", stem, number, suffix);
        if (!store_has(store, name))
            return g_steal_pointer(&name);
    }
}
