// Finds what does order two accesses by tasks or host threads, for a learner who suspects them of a race.
#include "sim/check/probe.h"
#include "sim/runtime/explain/task_races.h"

static Ordering ordering_by(OrderingKind kind, const Task *entry)
{
    const SourceLine *line = entry ? site_user_line(entry->work.site) : NULL;
    return (Ordering){kind, line ? (int)line->line : 0, 0};
}

static bool waits_for(const Task *wait, const Task *first)
{
    for (size_t i = 0; wait->state == TASK_DONE && i < wait->after.count; i++)
        if (wait->after.items[i]->done && task_is_covered(first, wait->after.items[i]->done))
            return true;
    return false;
}

// The thread's first wait for `first` among the journal's entries before `end`. Without one, it has learnt
// from another thread that the work is done.
static Ordering host_wait_for(const Task *first, const HostThread *thread, size_t end)
{
    for (size_t i = first->index; i < end; i++) {
        const Task *entry = journal.items[i];
        if (entry->work.kind == WORK_HOST_WAIT && entry->issuer == thread && waits_for(entry, first))
            return ordering_by(ORDERED_BY_HOST_WAIT, entry);
    }
    return ordering_by(ORDERED_BY_CALL, NULL);
}

static Ordering between_tasks(const Task *first, const Task *second)
{
    const Stream *stream = task_stream_as_named(second);
    if (first->graph_launched_at != NO_SITE && first->graph_launched_at == second->graph_launched_at)
        return ordering_by(ORDERED_BY_GRAPH, NULL);
    if (task_stream_as_named(first) == stream)
        return ordering_by(ORDERED_BY_STREAM, NULL);
    Ordering by_host = host_wait_for(first, second->issuer, second->index);
    if (by_host.kind == ORDERED_BY_HOST_WAIT)
        return by_host;
    for (size_t i = first->index; i < second->index; i++) {
        const Task *entry = journal.items[i];
        if (entry->work.kind == WORK_AWAIT && entry->stream == stream && waits_for(entry, first))
            return ordering_by(ORDERED_BY_EVENT, entry);
    }
    if (first->stream->kind == STREAM_LEGACY || stream->kind == STREAM_LEGACY)
        return ordering_by(ORDERED_BY_DEFAULT_STREAM, NULL);
    return ordering_by(ORDERED_BY_CALL, NULL);
}

static Ordering between_agents(const Agent *earlier, uint32_t time, const Agent *later)
{
    // Asked for every word that the two share, and a search of the journal is slow.
    static struct {
        const Task *first;
        const void *second;
        Ordering ordering;
    } last;
    const Task *first = task_of_agent(earlier, time), *second = task_of_agent(later, UINT32_MAX);
    const AgentOwner *earlier_owner = earlier->owner, *later_owner = later->owner;
    if (!first && second && second->issuer == earlier_owner->thread)
        return ordering_by(ORDERED_BY_QUEUEING, second);
    if (!first)
        return ordering_by(ORDERED_BY_CALL, NULL);
    const void *key = second ? (const void *)second : later;
    if (last.first != first || last.second != key)
        last.ordering =
            second ? between_tasks(first, second) : host_wait_for(first, later_owner->thread, journal.count);
    last.first = first;
    last.second = key;
    return last.ordering;
}

static SiteId queued_at(const Agent *agent)
{
    const Task *task = task_of_agent(agent, UINT32_MAX);
    return task ? task->work.site : NO_SITE;
}

void present_order_serve_probe(void)
{
    probe_set_runtime(queued_at, between_agents);
}
