// Finds the sentence that says which ordering is missing, by looking for the wait that the program meant.
#include "sim/runtime/explain/task_races.h"

#include <stdlib.h>
#include <string.h>

static bool is_graph_node(const Task *task)
{
    return task->graph_launched_at != NO_SITE;
}

// The last host wait that the second side's thread made since the first was queued.
static const Task *last_host_wait(const Task *first, const TaskSide *second)
{
    for (size_t i = journal.count; i-- > first->index;) {
        const Task *entry = journal.items[i];
        if (entry->work.kind == WORK_HOST_WAIT && side_comes_after(second, entry))
            return entry;
    }
    return NULL;
}

// The last wait for an event in the task's stream, unless other work stands between them and it is an old
// one.
static const Task *last_stream_wait(const Task *first, const Task *second)
{
    const TaskList *tasks = &second->stream->tasks;
    bool passed_work = false;
    for (size_t i = tasks->count; i-- > 0;) {
        const Task *task = tasks->items[i];
        if (task->index >= second->index)
            continue;
        if (passed_work && task->index < first->index)
            return NULL;
        if (task->work.kind == WORK_AWAIT)
            return task;
        passed_work |= task->work.kind <= WORK_GRAPH;
    }
    return NULL;
}

static const Task *first_record_after(const Task *wait)
{
    for (size_t i = wait->index; i < journal.count; i++)
        if (journal.items[i]->work.kind == WORK_RECORD &&
            journal.items[i]->work.event.event == wait->work.event.event)
            return journal.items[i];
    return NULL;
}

static char *blame_event(const Task *wait, const Task *first, const char *title)
{
    const Task *record = wait->work.event.record;
    if (!record)
        return first_record_after(wait)
                   ? sim_format("%s was called before the event was recorded, and so waits for nothing.",
                                wait->work.call)
                   : sim_format("The event was never recorded, so %s waits for nothing.", wait->work.call);
    if (record->stream != first->stream)
        return sim_format("The awaited event was recorded in %s, but %s is in %s.",
                          stream_name(record->stream), title, stream_name(first->stream));
    const Task *next = first_record_after(wait);
    if (next && next->stream == first->stream && next->index > first->index && wait->index < first->index)
        return sim_format(
            "%s was called before the event was recorded again, so it waits for the older record.",
            wait->work.call);
    return sim_format("The awaited event was recorded before %s was queued, so it does not cover it.", title);
}

static char *blame_stream(const Task *wait, const Task *first, const char *title)
{
    const Stream *waited = wait->stream, *stream = first->stream;
    if (waited->kind == STREAM_PER_THREAD)
        return sim_format("The null stream is per-thread here, so %s waits only for %s; %s is in %s.",
                          wait->work.call, stream_name(waited), title, stream_name(stream));
    if (waited->kind == STREAM_LEGACY && stream->kind == STREAM_NON_BLOCKING)
        return sim_format("%s waits for the default stream, but %s is non-blocking and has no tie to it.",
                          wait->work.call, stream_name(stream));
    return sim_format("The host waited on %s, but %s is in %s.", stream_name(waited), title,
                      stream_name(stream));
}

static char *blame_host_wait(const Task *wait, const Task *first, const char *title)
{
    if (wait->state != TASK_DONE)
        return sim_format("%s answered cudaErrorNotReady, which orders nothing.", wait->work.call);
    if (wait->work.event.event)
        return blame_event(wait, first, title);
    if (wait->stream && wait->stream != first->stream)
        return blame_stream(wait, first, title);
    if (strncmp(wait->work.call, "cudaFree", strlen("cudaFree")) == 0)
        return sim_format("%s waits only for the work that uses the memory it frees.", wait->work.call);
    return NULL;
}

// A call that looks as if it blocks, and does not.
static char *blame_call(const Task *first)
{
    const Work *work = &first->work;
    if ((work->kind != WORK_COPY && work->kind != WORK_FILL) || strstr(work->call, "Async") ||
        is_graph_node(first))
        return NULL;
    if (work->kind == WORK_FILL)
        return sim_format("%s returns before the fill is done", work->call);
    if (!work->copy.from.allocation)
        return sim_format("%s from pageable memory may return before the data has reached the device",
                          work->call);
    if (work->copy.to.allocation && work->copy.to.allocation->kind != MEMORY_PINNED)
        return sim_format("%s within the device returns before the copy is done", work->call);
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

static char *blame_host(const Task *first, const TaskSide *second, const char *title)
{
    const Task *other = wait_by_another_thread(first, second);
    if (other)
        return sim_format("Only %s waits for %s, and nothing makes %s wait for that thread.",
                          other->issuer->name, title, second->thread->name);
    char *early = blame_call(first);
    char *cause =
        early ? sim_format("%s, and nothing waits for it.", early)
              : sim_format("Queueing %s does not wait for it, and %s never waits for %s before this access.",
                           title, second->thread->name, stream_name(first->stream));
    free(early);
    return cause;
}

static char *blame_streams(const Task *first, const Task *second)
{
    const Stream *a = first->stream, *b = second->stream;
    if (second->work.kind == WORK_FREE && b->kind == STREAM_GRAPH_BRANCH && !is_graph_node(second))
        return sim_format("cudaFree does not wait for work on memory from cudaMallocAsync.");
    if (is_graph_node(first) && first->graph_launched_at == second->graph_launched_at)
        return sim_format("The graph has no path between the two nodes, so they may run at the same time.");
    const Stream *loose = a->kind == STREAM_LEGACY ? b : b->kind == STREAM_LEGACY ? a : NULL;
    if (loose && loose->kind == STREAM_NON_BLOCKING) {
        char *early = blame_call(first);
        char *cause =
            early ? sim_format("%s, and %s is non-blocking, so it does not wait for the default stream.",
                               early, stream_name(loose))
                  : sim_format("A non-blocking stream, as %s is, has no tie to the default stream.",
                               stream_name(loose));
        free(early);
        return cause;
    }
    if (a->kind == STREAM_PER_THREAD || b->kind == STREAM_PER_THREAD)
        return sim_format("The null stream is per-thread here, and %s has no tie to %s.", stream_name(b),
                          stream_name(a));
    if (first->issuer != second->issuer)
        return sim_format(
            "Ordering the calls between host threads does not order the work: nothing makes %s wait for %s.",
            stream_name(b), stream_name(a));
    return sim_format("Different streams run in any order, and nothing makes %s wait for %s.", stream_name(b),
                      stream_name(a));
}

static char *blame(const Task *first, const TaskSide *second, const char *title, const Task **culprit)
{
    const Task *stream_wait = second->task ? last_stream_wait(first, second->task) : NULL;
    if (stream_wait) {
        *culprit = stream_wait;
        return blame_event(stream_wait, first, title);
    }
    const Task *wait = last_host_wait(first, second);
    // A copy's own wait for its stream is not what the program relied on.
    bool is_meant = wait && (!second->task || !strstr(wait->work.call, "Mem"));
    char *cause = is_meant ? blame_host_wait(wait, first, title) : NULL;
    if (cause) {
        *culprit = wait;
        return cause;
    }
    return second->task ? blame_streams(first, second->task) : blame_host(first, second, title);
}

char *missing_order(const TaskSide *first, const TaskSide *second, const Task **culprit)
{
    if (!first->task)
        return sim_format("No join, lock or atomic orders the two host threads.");
    if (first->party->order == ORDER_VOLATILE || second->party->order == ORDER_VOLATILE)
        return sim_format("volatile is no synchronisation: it takes a wait, or an atomic at system scope.");
    if (first->party->order > ORDER_VOLATILE && second->party->order > ORDER_VOLATILE)
        return sim_format("Both are atomic, but the kernel's scope does not reach the other side.");
    char *title = task_title(first->task), *cause = blame(first->task, second, title, culprit);
    free(title);
    return cause;
}
