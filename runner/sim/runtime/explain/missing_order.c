// Finds which ordering is missing between the two sides of a race, by looking for the wait that the program
// meant.
#include "sim/runtime/dependent_launch.h"
#include "sim/runtime/explain/task_races.h"

#include <string.h>

static bool is_graph_node(const Task *task)
{
    return task->graph_launched_at != NO_SITE;
}

static const Task *first_record_after(const Task *wait)
{
    for (size_t i = wait->index; i < journal.count; i++)
        if (journal.items[i]->work.kind == WORK_RECORD &&
            journal.items[i]->work.event.event == wait->work.event.event)
            return journal.items[i];
    return NULL;
}

// Whether a wait for an event looks like a failed attempt to wait for `first`. One that waits for other work
// has its own purpose, and blaming it would lead away from the fix.
static bool is_meant_for(const Task *wait, const Task *first)
{
    const Task *record = wait->work.event.record ? wait->work.event.record : first_record_after(wait);
    if (!record || record->stream == task_stream_as_named(first))
        return true;
    if (!wait->work.event.record)
        return false;
    const Task *other_work = stream_last_work(record->stream);
    return record->stream == wait->stream || !other_work ||
           task_is_covered(other_work, first->done ? first->done : first->agent->seen);
}

static bool is_free(const Task *wait)
{
    return strncmp(wait->work.call, "cudaFree", strlen("cudaFree")) == 0;
}

// Of those that the second side's thread made since the first was queued. A free is blamed only if there is
// no other.
static const Task *last_host_wait(const Task *first, const TaskSide *second)
{
    const Task *last_free = NULL;
    for (size_t i = journal.count; i-- > first->index;) {
        const Task *entry = journal.items[i];
        if (entry->work.kind != WORK_HOST_WAIT || !side_comes_after(second, entry))
            continue;
        if (is_free(entry))
            last_free = last_free ? last_free : entry;
        else if (!entry->work.event.event || entry->state != TASK_DONE || is_meant_for(entry, first))
            return entry;
    }
    return side_is_in_driver(second) ? NULL : last_free;
}

// The last wait in the second's stream that is meant for the first, unless other work stands between them and
// it is an old one.
static const Task *last_stream_wait(const Task *first, const Task *second)
{
    const TaskList *tasks = &task_stream_as_named(second)->tasks;
    bool passed_work = false;
    for (size_t i = tasks->count; i-- > 0;) {
        const Task *task = tasks->items[i];
        if (task->index >= second->index)
            continue;
        if (passed_work && task->index < first->index)
            return NULL;
        if (task->work.kind == WORK_AWAIT && is_meant_for(task, first))
            return task;
        passed_work |= task->work.kind <= WORK_GRAPH;
    }
    return NULL;
}

static Cause blame_event(const Task *wait, const Task *first)
{
    const Task *record = wait->work.event.record, *next = first_record_after(wait);
    Cause cause = {
        .who = event_name(wait->work.event.event), .what = task_title(first), .call = wait->work.call};
    bool waits_too_soon = next && next->stream == task_stream_as_named(first) && next->index > first->index &&
                          wait->index < first->index;
    if (!record) {
        cause.id = next ? CAUSE_WAIT_BEFORE_RECORD : CAUSE_EVENT_NEVER_RECORDED;
        cause.detail = "nothing";
    } else if (record->stream != task_stream_as_named(first)) {
        cause.id = CAUSE_EVENT_IN_OTHER_STREAM;
        cause.other = stream_name(record->stream);
        cause.detail = stream_name(task_stream_as_named(first));
    } else {
        cause.id = waits_too_soon ? CAUSE_WAIT_BEFORE_RECORD : CAUSE_EVENT_RECORDED_TOO_EARLY;
        cause.detail = "an older record";
    }
    return cause;
}

static Cause blame_stream(const Task *wait, const Task *first)
{
    const Stream *waited = wait->stream, *stream = task_stream_as_named(first);
    CauseId id = CAUSE_WAITED_FOR_OTHER_STREAM;
    if (waited->kind == STREAM_PER_THREAD)
        id = CAUSE_PER_THREAD_DEFAULT_STREAM;
    else if (waited->kind == STREAM_LEGACY && stream->kind == STREAM_NON_BLOCKING)
        id = CAUSE_WAITED_FOR_DEFAULT_STREAM;
    return (Cause){id, .who = stream_name(waited), .other = stream_name(stream), .what = task_title(first),
                   .call = wait->work.call};
}

static Cause blame_host_wait(const Task *wait, const Task *first)
{
    if (wait->state != TASK_DONE)
        return (Cause){CAUSE_QUERY_NOT_READY, .call = wait->work.call};
    if (wait->work.event.event)
        return blame_event(wait, first);
    if (wait->stream && wait->stream != task_stream_as_named(first))
        return blame_stream(wait, first);
    if (is_free(wait))
        return (Cause){CAUSE_FREE_IS_NO_WAIT, .call = wait->work.call};
    return (Cause){.id = CAUSE_NONE};
}

// For a call that looks as if it blocks and does not, the rest of a sentence that begins with its name.
static const char *early_return(const Task *task)
{
    const Work *work = &task->work;
    if ((work->kind != WORK_COPY && work->kind != WORK_FILL) || strstr(work->call, "Async") ||
        is_graph_node(task))
        return NULL;
    if (work->kind == WORK_FILL)
        return "returns before the fill is done";
    if (!work->copy.from.allocation)
        return "from pageable memory may return before the data has reached the device";
    if (work->copy.to.allocation && work->copy.to.allocation->kind != MEMORY_PINNED)
        return "within the device returns before the copy is done";
    return NULL;
}

static const Task *wait_by_another_thread(const Task *first, const TaskSide *second)
{
    for (size_t i = first->index; i < journal.count; i++) {
        const Task *entry = journal.items[i];
        if (entry->work.kind != WORK_HOST_WAIT || entry->issuer == second->thread ||
            entry->state != TASK_DONE)
            continue;
        for (size_t j = 0; j < entry->after.count; j++)
            if (task_is_covered(first, entry->after.items[j]->done))
                return entry;
    }
    return NULL;
}

static bool overwrites_input(const TaskSide *first, const TaskSide *second)
{
    return !first->party->writes && second->party->writes;
}

static Cause blame_host(const TaskSide *first, const TaskSide *second)
{
    const Task *task = first->task, *other_wait = wait_by_another_thread(task, second);
    Cause cause = {CAUSE_HOST_DOES_NOT_WAIT,
                   .who = second->thread->name,
                   .other = stream_name(task_stream_as_named(task)),
                   .what = task_title(task),
                   .call = task->work.call,
                   .detail = early_return(task)};
    if (agent_saw_narrow_signal(second->party->agent, first->party)) {
        cause.id = CAUSE_SIGNAL_LACKS_SYSTEM_SCOPE;
    } else if (other_wait) {
        cause.id = CAUSE_OTHER_THREAD_WAITS;
        cause.other = other_wait->issuer->name;
    } else if (task->work.kind == WORK_COPY && task->work.copy.outlives_call && first->party->writes &&
               !task->work.copy.to.allocation) {
        cause.id = CAUSE_PAGEABLE_DOWNLOAD_NOT_AWAITED;
    } else if (cause.detail) {
        cause.id = CAUSE_CALL_RETURNS_EARLY;
    } else if (overwrites_input(first, second)) {
        cause.id = CAUSE_BUFFER_REUSED_IN_FLIGHT;
    }
    return cause;
}

static CauseId why_streams_are_unordered(const TaskSide *first_side, const TaskSide *second_side)
{
    const Task *first = first_side->task, *second = second_side->task;
    StreamKind a = task_stream_as_named(first)->kind, b = task_stream_as_named(second)->kind;
    if (second->work.kind == WORK_FREE && b == STREAM_GRAPH_BRANCH && !is_graph_node(second))
        return CAUSE_FREE_OF_STREAM_ORDERED_MEMORY;
    if (is_graph_node(first) && first->graph_launched_at == second->graph_launched_at)
        return CAUSE_GRAPH_EDGE_MISSING;
    if ((a == STREAM_LEGACY && b == STREAM_NON_BLOCKING) || (b == STREAM_LEGACY && a == STREAM_NON_BLOCKING))
        return CAUSE_NON_BLOCKING_STREAM;
    if (a == STREAM_PER_THREAD || b == STREAM_PER_THREAD)
        return CAUSE_PER_THREAD_DEFAULT_STREAM;
    if (first->work.kind == WORK_ALLOCATE)
        return CAUSE_USE_BEFORE_ALLOCATION;
    if (second->work.kind == WORK_FREE)
        return CAUSE_FREE_BEFORE_LAST_USE;
    if (first->issuer != second->issuer)
        return CAUSE_ONLY_CALLS_ARE_ORDERED;
    return overwrites_input(first_side, second_side) ? CAUSE_OVERWRITTEN_WHILE_READ
                                                     : CAUSE_STREAMS_NOT_ORDERED;
}

static Cause blame_streams(const TaskSide *first, const TaskSide *second)
{
    Cause cause = {why_streams_are_unordered(first, second),
                   .who = stream_name(task_stream_as_named(second->task)),
                   .other = stream_name(task_stream_as_named(first->task)), .what = task_title(first->task)};
    if (cause.id == CAUSE_NON_BLOCKING_STREAM) {
        cause.who = task_stream_as_named(second->task)->kind == STREAM_LEGACY ? cause.other : cause.who;
        cause.call = first->task->work.call;
        cause.detail = early_return(first->task);
    }
    return cause;
}

static Cause blame(const TaskSide *first, const TaskSide *second, const Task **culprit)
{
    if (second->task && first->task->stream->trunk &&
        first->task->stream->trunk == second->task->stream->trunk)
        return (Cause){.id = CAUSE_BATCH_COPIES_NOT_ORDERED};
    *culprit = second->task ? last_stream_wait(first->task, second->task) : NULL;
    if (*culprit)
        return blame_event(*culprit, first->task);
    const Task *wait = last_host_wait(first->task, second);
    // A copy's own wait for its stream is not what the program relied on.
    bool is_meant = wait && (!second->task || !strstr(wait->work.call, "Mem"));
    Cause cause = is_meant ? blame_host_wait(wait, first->task) : (Cause){.id = CAUSE_NONE};
    if (cause.id != CAUSE_NONE) {
        *culprit = wait;
        return cause;
    }
    return second->task ? blame_streams(first, second) : blame_host(first, second);
}

static Cause blame_early_start(const Task *first, const Task *second)
{
    Cause cause = {CAUSE_NO_GRID_DEPENDENCY_WAIT, .who = task_title(second), .other = task_title(first)};
    if (!strcmp(cause.who, cause.other))
        cause.other = "an earlier launch of the same kernel";
    if (!tasks_include(&second->primaries, first)) {
        cause.id = CAUSE_TRIGGER_BEFORE_GRID_WAIT;
        cause.what = task_title(second->primaries.items[0]);
    }
    return cause;
}

Cause missing_order(const TaskSide *first, const TaskSide *second, const Task **culprit)
{
    const Party *a = first->party, *b = second->party;
    if (!first->task)
        return (Cause){.id = CAUSE_HOST_THREADS_NOT_ORDERED};
    if (dependent_launch_overtakes(second->task, first->task))
        return blame_early_start(first->task, second->task);
    if (a->order == ORDER_VOLATILE || b->order == ORDER_VOLATILE)
        return (Cause){.id = CAUSE_VOLATILE_ACROSS_HOST_AND_DEVICE};
    if (a->order > ORDER_VOLATILE && b->order > ORDER_VOLATILE) {
        bool both_reach = a->scope == SCOPE_SYS && b->scope == SCOPE_SYS && a->in_kernel != b->in_kernel;
        return (Cause){.id = both_reach ? CAUSE_NO_NATIVE_HOST_ATOMICS : CAUSE_SCOPE_EXCLUDES_OTHER_SIDE};
    }
    return blame(first, second, culprit);
}
