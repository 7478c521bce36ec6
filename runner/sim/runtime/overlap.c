#include "sim/runtime/overlap.h"

#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"

typedef struct {
    Allocation *allocation;
    bool writes;
} BufferUse;

typedef struct {
    const Task *task;
    LIST(BufferUse) uses;
    Clock *known_to_all; // what all later work is ordered after, or NULL
    bool is_useful;
} StartedTask;

// A stream's useful work, up to some point of the run.
typedef struct {
    const Task *last, *last_kernel;
    LIST(const Task *) still_ordered; // with every kernel so far
    bool is_open;                     // its work may be unordered with work to come
} StreamHistory;

typedef struct {
    Table histories;
    LIST(StreamHistory *) open;
    int64_t streams, kernels, copies, early_launches, graph_kernels;
} OverlapCount;

static LIST(StartedTask) started;

// What the only host thread has waited for is ordered before all that it queues from now on.
void overlap_note_start(const Task *task)
{
    bool is_alone = !host_is_concurrent && tasks_pending() == 1;
    *LIST_ADD(started) =
        (StartedTask){.task = task, .known_to_all = is_alone ? clock_keep(running->agent->seen) : NULL};
}

void overlap_note_use(const Task *task, Allocation *allocation, bool writes)
{
    StartedTask *entry = &started.items[started.count - 1];
    while (entry->task != task)
        entry--;
    if (allocation)
        *LIST_ADD(entry->uses) = (BufferUse){allocation, writes};
    else
        entry->is_useful |= writes;
}

void overlap_note_needed(Allocation *allocation)
{
    allocation_state(allocation)->needed_after = started.count;
}

static void mark_useful_tasks(void)
{
    for (size_t i = started.count; i-- > 0;) {
        StartedTask *entry = &started.items[i];
        for (size_t k = 0; k < entry->uses.count; k++)
            entry->is_useful |= entry->uses.items[k].writes &&
                                allocation_state(entry->uses.items[k].allocation)->needed_after > i;
        for (size_t k = 0; entry->is_useful && k < entry->uses.count; k++) {
            AllocationState *state = allocation_state(entry->uses.items[k].allocation);
            if (!entry->uses.items[k].writes && state->needed_after < i)
                state->needed_after = i;
        }
    }
}

static void count_unordered(OverlapCount *count, const Task *task)
{
    ++*(task->work.kind == WORK_COPY ? &count->copies : &count->kernels);
}

static StreamHistory *open_history(OverlapCount *count, const Stream *stream)
{
    void **slot = table_slot(&count->histories, (uintptr_t)stream, 0);
    if (!*slot) {
        *slot = sim_zeroed(sizeof(StreamHistory));
        count->streams++;
    }
    StreamHistory *history = *slot;
    if (!history->is_open)
        *LIST_ADD(count->open) = history;
    history->is_open = true;
    return history;
}

// Tasks start in an order that happens-before allows, so a task is unordered with just those earlier ones
// that its clock does not cover; and in each stream they are the last few.
static void add_task(OverlapCount *count, const Task *task)
{
    StreamHistory *own = open_history(count, task->stream);
    count->early_launches += task->prerequisites && task->primaries.items[0]->triggers_early;
    count->graph_kernels += task->work.kind == WORK_KERNEL && task->graph_launched_at != NO_SITE;
    bool is_kernel = task->work.kind != WORK_COPY, is_unordered = false;
    for (size_t i = 0; i < count->open.count; i++) {
        StreamHistory *other = count->open.items[i];
        if (other == own)
            continue;
        is_unordered |= other->last_kernel && !task_is_covered(other->last_kernel, task->done);
        while (is_kernel && other->still_ordered.count &&
               !task_is_covered(other->still_ordered.items[other->still_ordered.count - 1], task->done))
            count_unordered(count, other->still_ordered.items[--other->still_ordered.count]);
    }
    if (is_unordered)
        count_unordered(count, task);
    else
        *LIST_ADD(own->still_ordered) = task;
    own->last = task;
    own->last_kernel = is_kernel ? task : own->last_kernel;
}

// Without this, a program that makes a stream for each job would take quadratic time.
static void close_histories(OverlapCount *count, const Clock *known_to_all)
{
    size_t kept = 0;
    for (size_t i = 0; i < count->open.count; i++) {
        StreamHistory *history = count->open.items[i];
        history->is_open = !task_is_covered(history->last, known_to_all);
        if (history->is_open)
            count->open.items[kept++] = history;
    }
    count->open.count = kept;
}

void overlap_add_measures(void)
{
    static OverlapCount count;
    mark_useful_tasks();
    for (const StartedTask *entry = started.items; entry < started.items + started.count; entry++) {
        if (entry->is_useful && entry->task->state == TASK_DONE)
            add_task(&count, entry->task);
        if (entry->known_to_all)
            close_histories(&count, entry->known_to_all);
    }
    measure_add("early_launches", count.early_launches);
    measure_add("graph_kernels", count.graph_kernels);
    measure_add("streams_used", count.streams);
    measure_add("unordered_kernels", count.kernels);
    measure_add("unordered_copies", count.copies);
}
