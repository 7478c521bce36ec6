#include "sim/runtime/measures.h"

#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/stack.h"

typedef struct {
    SiteId site;
    int64_t count[2]; // all, and the device-wide ones
} WaitCount;

HostCode host_code;

static LIST(Stream *) open_streams; // whose work may be unordered with work to come
static int64_t streams_used;
static LIST(WaitCount) waits;
static Table wait_positions; // of each site in that list, from 1
static int64_t unordered[2];

static void count_unordered(const Task *task)
{
    unordered[task->work.kind == WORK_KERNEL]++;
}

// Tasks start in an order that happens-before allows, so a task is unordered with just those earlier ones
// that its clock does not cover; and in each stream they are the last few.
static void count_overtaken(Stream *other, const Clock *seen)
{
    TaskList *tasks = &other->still_ordered;
    while (tasks->count && !task_is_covered(tasks->items[tasks->count - 1], seen))
        count_unordered(tasks->items[--tasks->count]);
}

// What the only host thread has waited for is ordered before all that it queues from now on.
static void close_streams(void)
{
    if (host_is_concurrent || tasks_pending() > 1)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < open_streams.count; i++) {
        Stream *stream = open_streams.items[i];
        stream->is_open = !task_is_covered(stream_last_task(stream), running->agent->seen);
        if (stream->is_open)
            open_streams.items[kept++] = stream;
    }
    open_streams.count = kept;
}

void measures_note_start(Task *task)
{
    Stream *stream = task->stream;
    const Clock *seen = stream->agent->seen;
    bool is_kernel = task->work.kind == WORK_KERNEL, is_unordered = false;
    for (size_t i = 0; i < open_streams.count; i++) {
        Stream *other = open_streams.items[i];
        if (other == stream)
            continue;
        is_unordered |= other->last_kernel && !task_is_covered(other->last_kernel, seen);
        if (is_kernel)
            count_overtaken(other, seen);
    }
    if (is_unordered)
        count_unordered(task);
    else
        *LIST_ADD(stream->still_ordered) = task;
    if (is_kernel)
        stream->last_kernel = task;
    if (!stream->is_open)
        *LIST_ADD(open_streams) = stream;
    streams_used += !stream->was_used;
    stream->was_used = stream->is_open = true;
    close_streams();
}

void measures_note_wait(SiteId site, bool is_device_wide)
{
    void **position = table_slot(&wait_positions, site, 0);
    if (!*position) {
        LIST_ADD(waits)->site = site;
        *position = (void *)waits.count;
    }
    waits.items[(size_t)*position - 1].count[is_device_wide]++;
}

static bool is_users(SiteId site)
{
    return host_code == HOST_CODE_MIXED ? site_author(site) == OWNER_USER : host_code == HOST_CODE_USERS;
}

static int64_t count_waits(bool is_device_wide)
{
    int64_t count = 0;
    for (size_t i = 0; i < waits.count; i++)
        if (is_users(waits.items[i].site))
            count += waits.items[i].count[is_device_wide];
    return count;
}

static int64_t count_unfreed(void)
{
    int64_t count = 0;
    Allocation *allocation = NULL;
    for (size_t i = 0; (allocation = allocation_at(i)); i++)
        count += allocation->kind != MEMORY_PINNED && !allocation_state(allocation)->is_freed_by_program &&
                 is_users(allocation->allocated_at);
    return count;
}

void measures_finish(void)
{
    measure_add("device_waits", count_waits(true));
    measure_add("host_waits", count_waits(false));
    measure_add("streams_used", streams_used);
    measure_add("unordered_kernels", unordered[true]);
    measure_add("unordered_copies", unordered[false]);
    measure_add("unfreed_allocations", count_unfreed());
    measure_add("host_made_outputs", 0);
}
