// inotify makes this prompt and polling makes it certain: WSL mounts and NFS send no events. Either only
// prompts a comparison of the contents, so swap files, backups and `touch` trigger nothing.
#include "tui/watch.h"

#include "book/files.h"

#include <glib-unix.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { POLL_MS = 500 };

struct FileWatch {
    char **paths;
    GPtrArray *texts; // of char, for each path; NULL with `contents`
    char *contents;
    size_t size;
    GError *trouble;
    bool missed; // it could not be read at the last poll either
    int inotify;
    guint inotify_source, poll_source;
    void (*changed)(void *data);
    void *data;
};

static char *read_all(char **paths, GPtrArray *texts, size_t *size, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        char *bytes = files_read(*path, size, error);
        if (!bytes)
            return NULL;
        g_ptr_array_add(texts, bytes);
        g_string_append_len(all, bytes, (gssize)*size);
    }
    *size = all->len;
    return g_string_free(g_steal_pointer(&all), FALSE);
}

// An editor that saves by renaming leaves a moment with no file. Only `certain` takes that for a change.
static bool look(FileWatch *watch, bool certain)
{
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *contents = read_all(watch->paths, texts, &size, &error);
    watch->missed = !contents;
    bool same = contents
                    ? watch->contents && size == watch->size && memcmp(contents, watch->contents, size) == 0
                    : !certain || (watch->trouble && g_str_equal(watch->trouble->message, error->message));
    if (same)
        return false;
    g_free(watch->contents);
    g_clear_error(&watch->trouble);
    g_clear_pointer(&watch->texts, g_ptr_array_unref);
    watch->texts = contents ? g_steal_pointer(&texts) : NULL;
    watch->contents = g_steal_pointer(&contents);
    watch->trouble = g_steal_pointer(&error);
    watch->size = size;
    return true;
}

static bool look_and_tell(FileWatch *watch, bool certain)
{
    bool changed = look(watch, certain);
    if (changed)
        watch->changed(watch->data);
    return changed;
}

bool watch_check(FileWatch *watch)
{
    return look_and_tell(watch, true);
}

static gboolean on_poll(void *data)
{
    FileWatch *watch = data;
    look_and_tell(watch, watch->missed);
    return G_SOURCE_CONTINUE;
}

static gboolean on_events(int fd, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    char events[4096];
    if (read(fd, events, sizeof events) > 0)
        look_and_tell(data, false);
    return G_SOURCE_CONTINUE;
}

FileWatch *watch_new(char **paths, void (*changed)(void *data), void *data)
{
    FileWatch *watch = g_new0(FileWatch, 1);
    watch->paths = g_strdupv(paths);
    watch->changed = changed;
    watch->data = data;
    g_autofree char *folder = g_path_get_dirname(paths[0]);
    watch->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (watch->inotify >= 0 && inotify_add_watch(watch->inotify, folder, IN_CLOSE_WRITE | IN_MOVED_TO) >= 0)
        watch->inotify_source = g_unix_fd_add(watch->inotify, G_IO_IN, on_events, watch);
    watch->poll_source = g_timeout_add(POLL_MS, on_poll, watch);
    look(watch, true);
    return watch;
}

void watch_free(FileWatch *watch)
{
    g_clear_handle_id(&watch->inotify_source, g_source_remove);
    g_clear_handle_id(&watch->poll_source, g_source_remove);
    if (watch->inotify >= 0)
        close(watch->inotify);
    g_clear_error(&watch->trouble);
    g_free(watch->contents);
    g_clear_pointer(&watch->texts, g_ptr_array_unref);
    g_strfreev(watch->paths);
    g_free(watch);
}

const char *watch_contents(const FileWatch *watch, size_t *size)
{
    if (size)
        *size = watch->size;
    return watch->contents;
}

const char *watch_text(const FileWatch *watch, size_t index)
{
    return watch->texts ? watch->texts->pdata[index] : NULL;
}

const GError *watch_trouble(const FileWatch *watch)
{
    return watch->trouble;
}
