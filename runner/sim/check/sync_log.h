// The synchronisation that a launch's threads attempted, in the order in which it ran. The verdict never
// depends on it: it is read only to explain a race.
#pragma once
#include "sim/check/records.h"

typedef enum {
    SYNC_READ, // a strong access that left the word as it was
    SYNC_STORE,
    SYNC_UPDATE, // a read-modify-write that changed the word
    SYNC_FENCE,
    SYNC_BLOCK_BARRIER,
    SYNC_WARP_BARRIER,
} SyncKind;

// A warp's accesses before the event have an earlier time, and those after it have at least its time.
typedef struct SyncEvent {
    uint32_t actor, time; // for a block barrier, the block's first actor
    LaneMask lanes;
    SiteId site;
    uint64_t address;
    uint32_t value; // the low bits of the word, after a write
    uint8_t kind, order, scope;
    bool is_sc; // of a fence
} SyncEvent;

// Adds an event of the warp, and advances its time unless the event only repeats the warp's last one.
void sync_log_add(CheckedWarp *warp, SyncEvent event);

// Adds a barrier, which has advanced the time itself.
void sync_log_add_barrier(CheckedLaunch *launch, SyncEvent event);

// Where one thread's access stands among the logged barriers. A barrier is NULL if there is none.
typedef struct {
    const CheckedLaunch *launch;
    uint32_t actor, time, block; // `block` is its first actor
    LaneMask lane;
    SiteId site;
    bool writes;
    const SyncEvent *barrier_before, *barrier_after, *warp_barrier_before, *warp_barrier_after;
} ThreadAccess;

ThreadAccess thread_access_of(const CheckedLaunch *launch, const Record *access);

static inline bool is_by_block(const SyncEvent *event, const ThreadAccess *side)
{
    return event->actor - side->block < side->launch->warps_per_block;
}

static inline bool is_by_thread(const SyncEvent *event, const ThreadAccess *side)
{
    return event->actor == side->actor && event->lanes & side->lane && event->kind != SYNC_BLOCK_BARRIER;
}

// Whether program order or a barrier puts the event before (after) the access.
bool event_precedes(const SyncEvent *event, const ThreadAccess *side);
bool event_follows(const SyncEvent *event, const ThreadAccess *side);

// Whether the event is of the access's block, with no block barrier between them.
bool event_shares_interval(const SyncEvent *event, const ThreadAccess *side);

static inline bool event_writes(const SyncEvent *event)
{
    return event->kind == SYNC_STORE || event->kind == SYNC_UPDATE;
}

// Whether it reads a value that the program goes on to use.
static inline bool event_observes(const SyncEvent *event)
{
    return (event->kind == SYNC_READ || event->kind == SYNC_UPDATE) && site_flow(event->site);
}

// ... to decide whether to leave a loop.
static inline bool event_waits(const SyncEvent *event)
{
    return event_observes(event) && site_flow(event->site) & FLOW_LOOP_EXIT;
}

static inline const SyncEvent *log_begin(const CheckedLaunch *launch)
{
    return launch->log.events.items;
}

static inline const SyncEvent *log_end(const CheckedLaunch *launch)
{
    return launch->log.events.count ? launch->log.events.items + launch->log.events.count : log_begin(launch);
}
