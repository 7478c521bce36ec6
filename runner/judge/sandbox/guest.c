#include "judge/sandbox/guest.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

// A range that neither Debian nor systemd allocates.
enum { FIRST_GUEST = 60800, GUEST_COUNT = 384 };

struct Guests {
    char *scratch;
    gint borrowed[GUEST_COUNT];
    GMutex lock;
    GHashTable *copies; // a path to its readable copy
};

gboolean path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && (path[length] == '/' || path[length] == '\0');
}

Guests *guests_new(const char *scratch)
{
    Guests *guests = g_new0(Guests, 1);
    guests->scratch = scratch ? g_canonicalize_filename(scratch, NULL) : NULL;
    g_mutex_init(&guests->lock);
    guests->copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return guests;
}

void guests_free(Guests *guests)
{
    g_hash_table_unref(guests->copies);
    g_mutex_clear(&guests->lock);
    g_free(guests->scratch);
    g_free(guests);
}

uid_t guests_borrow(Guests *guests)
{
    // Starting from the process id keeps two graders on one machine apart.
    for (unsigned slot = (unsigned)getpid() * 37;; slot++)
        if (g_atomic_int_compare_and_exchange(&guests->borrowed[slot % GUEST_COUNT], 0, 1))
            return FIRST_GUEST + slot % GUEST_COUNT;
}

void guests_return(Guests *guests, uid_t guest)
{
    g_atomic_int_set(&guests->borrowed[guest - FIRST_GUEST], 0);
}

// Makes a tree readable to all and, unless `owner` is -1, gives it away. Links are not followed.
static void open_tree(const char *path, uid_t owner)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_F)
            continue;
        mode_t mode = entry->fts_statp->st_mode;
        if (owner != (uid_t)-1 && lchown(entry->fts_path, owner, owner) != 0)
            continue; // the child will say that it cannot write there
        chmod(entry->fts_path, mode & S_IXUSR ? 0755 : 0644);
    }
    if (tree)
        fts_close(tree);
}

void guests_open(const Guests *guests, const char *const *paths, uid_t owner)
{
    for (; guests->scratch && paths && *paths; paths++) {
        if (!path_is_within(*paths, guests->scratch))
            continue;
        open_tree(*paths, owner);
        g_autofree char *parent = g_strdup(*paths);
        struct stat status;
        for (*strrchr(parent, '/') = '\0'; path_is_within(parent, guests->scratch);
             *strrchr(parent, '/') = '\0')
            if (stat(parent, &status) == 0 && !(status.st_mode & S_IXOTH))
                chmod(parent, (status.st_mode & ACCESSPERMS) | S_IXOTH);
    }
}

static gboolean others_may_read(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return TRUE;
    mode_t needed = S_ISDIR(status.st_mode) ? S_IROTH | S_IXOTH : S_IROTH;
    return (status.st_mode & needed) == needed;
}

static char *make_copy(const Guests *guests, const char *path)
{
    // Only root may enter this folder; a child sees the copy through a mount.
    g_autofree char *folder = g_build_filename(guests->scratch, "copy-XXXXXX", NULL);
    if (!g_mkdtemp(folder))
        return NULL;
    g_autofree char *copy = g_build_filename(folder, "copy", NULL);
    int status = -1;
    g_spawn_sync(NULL, (char *[]){"cp", "-RP", "--preserve=timestamps", "--", (char *)path, copy, NULL}, NULL,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL);
    open_tree(copy, (uid_t)-1);
    return status == 0 ? g_steal_pointer(&copy) : NULL;
}

const char *guests_readable(Guests *guests, const char *path)
{
    if (!guests->scratch || others_may_read(path) || path_is_within(guests->scratch, path))
        return path;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&guests->lock);
    if (!g_hash_table_contains(guests->copies, path))
        g_hash_table_insert(guests->copies, g_strdup(path), make_copy(guests, path));
    const char *copy = g_hash_table_lookup(guests->copies, path);
    return copy ? copy : path;
}
