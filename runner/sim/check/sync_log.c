#include "sim/check/sync_log.h"

enum { MOST_EVENTS = 1 << 18 };

static bool append(SyncLog *log, SyncEvent event)
{
    log->is_full = log->events.count == MOST_EVENTS;
    if (!log->is_full)
        *LIST_ADD(log->events) = event;
    return !log->is_full;
}

// Polls of a word that nobody has written since, and a warp's updates whose results nobody uses, are one
// event.
static bool repeats(const SyncLog *log, size_t index, const SyncEvent *event)
{
    const SyncEvent *last = &log->events.items[index];
    if (last->kind != event->kind || last->address != event->address)
        return false;
    if (event->kind == SYNC_READ)
        return index >= log->after_last_write;
    return index + 1 == log->events.count && !event_observes(event);
}

void sync_log_add(CheckedWarp *warp, SyncEvent event)
{
    SyncLog *log = &warp->block->launch->log;
    if (log->is_full)
        return;
    bool continues = warp->logged_site && warp->logged_site == event.site;
    if (continues && repeats(log, warp->logged_index, &event)) {
        log->events.items[warp->logged_index].lanes |= event.lanes;
        if (event.kind == SYNC_READ)
            log->events.items[warp->logged_index].value = event.value;
        return;
    }
    event.actor = warp->actor;
    event.time = warp->time += !continues;
    if (!append(log, event))
        return;
    warp->logged_site = event.site;
    warp->logged_index = log->events.count - 1;
    if (event_writes(&event))
        log->after_last_write = log->events.count;
}

void sync_log_add_barrier(CheckedLaunch *launch, SyncEvent event)
{
    append(&launch->log, event);
}

static void place_barrier(const SyncEvent *event, uint32_t time, const SyncEvent **before,
                          const SyncEvent **after)
{
    if (event->time <= time)
        *before = event;
    else if (!*after)
        *after = event;
}

ThreadAccess thread_access_of(const CheckedLaunch *launch, const Record *access)
{
    ThreadAccess side = {
        .launch = launch,
        .actor = access->actor,
        .time = access->time,
        .block = first_actor_of_block(launch, access->actor),
        .lane = access->lanes & -access->lanes,
        .site = record_site(access),
        .writes = access->what & WHAT_WRITES,
    };
    for (const SyncEvent *event = log_begin(launch); event < log_end(launch); event++) {
        if (event->kind == SYNC_BLOCK_BARRIER && event->actor == side.block)
            place_barrier(event, side.time, &side.barrier_before, &side.barrier_after);
        else if (event->kind == SYNC_WARP_BARRIER && is_by_thread(event, &side))
            place_barrier(event, side.time, &side.warp_barrier_before, &side.warp_barrier_after);
    }
    return side;
}

static bool takes_part(const SyncEvent *event, const SyncEvent *warp_barrier)
{
    return warp_barrier && event->actor == warp_barrier->actor && event->lanes & warp_barrier->lanes;
}

bool event_precedes(const SyncEvent *event, const ThreadAccess *side)
{
    if (is_by_thread(event, side))
        return event->time <= side->time;
    return (is_by_block(event, side) && side->barrier_before && event->time < side->barrier_before->time) ||
           (takes_part(event, side->warp_barrier_before) && event->time < side->warp_barrier_before->time);
}

bool event_follows(const SyncEvent *event, const ThreadAccess *side)
{
    if (is_by_thread(event, side))
        return event->time > side->time;
    return (is_by_block(event, side) && side->barrier_after && event->time >= side->barrier_after->time) ||
           (takes_part(event, side->warp_barrier_after) && event->time >= side->warp_barrier_after->time);
}

bool event_shares_interval(const SyncEvent *event, const ThreadAccess *side)
{
    return is_by_block(event, side) && (!side->barrier_before || event->time >= side->barrier_before->time) &&
           (!side->barrier_after || event->time < side->barrier_after->time);
}
