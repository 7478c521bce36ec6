#include "judge/sandbox/memory_cap.h"

struct MemoryCap {
    gint64 megabytes;
    GMutex lock;
    GCond left;
    GQueue running; // of MemoryUse, oldest first
    bool crowded, exceeded;
};

MemoryCap *memory_cap_new(gint64 megabytes)
{
    MemoryCap *cap = g_new0(MemoryCap, 1);
    cap->megabytes = megabytes;
    g_mutex_init(&cap->lock);
    g_cond_init(&cap->left);
    return cap;
}

void memory_cap_free(MemoryCap *cap)
{
    g_cond_clear(&cap->left);
    g_mutex_clear(&cap->lock);
    g_free(cap);
}

gint64 memory_cap_megabytes(const MemoryCap *cap)
{
    return cap->megabytes;
}

void memory_cap_enter(MemoryCap *cap, MemoryUse *use, GCancellable *cancellable)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cap->lock);
    // Cancelling ends the running process too, which wakes this thread.
    while (cap->crowded && cap->running.length > 0 && !g_cancellable_is_cancelled(cancellable))
        g_cond_wait(&cap->left, &cap->lock);
    use->kilobytes = 0;
    g_queue_push_tail(&cap->running, use);
}

MemoryState memory_cap_update(MemoryCap *cap, MemoryUse *use, gint64 kilobytes)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cap->lock);
    use->kilobytes = kilobytes;
    gint64 room = cap->megabytes * 1024;
    if (kilobytes > room) {
        cap->exceeded = true;
        return MEMORY_EXCEEDED;
    }
    for (const GList *older = cap->running.head; older->data != use; older = older->next)
        room -= ((const MemoryUse *)older->data)->kilobytes;
    if (kilobytes <= room)
        return MEMORY_FITS;
    cap->crowded = true;
    return MEMORY_CROWDED;
}

void memory_cap_leave(MemoryCap *cap, MemoryUse *use)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cap->lock);
    g_queue_remove(&cap->running, use);
    g_cond_broadcast(&cap->left);
}

bool memory_cap_was_exceeded(MemoryCap *cap)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cap->lock);
    return cap->exceeded;
}

// Empty if the process has ended.
static char *read_proc_file(GPid process, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/%s", process, process, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static gint64 status_field(const char *status, const char *label)
{
    const char *field = strstr(status, label);
    return field ? g_ascii_strtoll(field + strlen(label), NULL, 10) : 0;
}

gint64 memory_kilobytes_of(GPid process)
{
    g_autofree char *status = read_proc_file(process, "status");
    g_autofree char *children = read_proc_file(process, "children");
    gint64 total = status_field(status, "\nVmRSS:") + status_field(status, "\nVmSwap:");
    char *rest = children;
    for (GPid child; (child = (GPid)strtol(rest, &rest, 10)) > 0;)
        total += memory_kilobytes_of(child);
    return total;
}
