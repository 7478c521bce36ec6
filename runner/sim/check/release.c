// Release and acquire patterns (PTX ISA 8.8): a pattern's scope is the narrowest of its fence and its access.
#include "sim/check/release.h"

#include "sim/check/causality.h"
#include "sim/check/idioms.h"
#include "sim/check/sc_fences.h"
#include "sim/check/shadow.h"
#include "sim/check/sync_log.h"

#include <stdlib.h>
#include <string.h>

// The release sequence that a location's present value belongs to.
typedef struct {
    Clock *device;     // released by kernels with gpu scope or wider
    Clock *system;     // released by anyone with system scope
    uint64_t sequence; // unique among all locations
    uint32_t newest_actor, oldest_actor;
    uint64_t last_writer;
    SiteId volatile_writer;
} Location;

// The part of a sequence that one block's threads released, with any scope.
typedef struct {
    Clock *clock;
    uint64_t sequence;
} BlockRelease;

static Table locations; // in global memory; a block keeps those of its shared memory in its own table
static uint64_t sequences;

enum { KEY_BLOCK_RELEASE, KEY_SHARED_LOCATION, KEY_COMPLETED_PHASES };

// Each kind of entry begins with its only clock: a shared location has no gpu or system releases.
static void free_entry(void *entry)
{
    clock_drop(*(Clock **)entry);
    free(entry);
}

void releases_free(Table *releases)
{
    table_free(releases, free_entry);
}

static void *find_entry(Table *table, uint64_t address, unsigned key, size_t size_to_make)
{
    if (!size_to_make)
        return table_get(table, address, key);
    void **slot = table_slot(table, address, key);
    if (!*slot)
        *slot = sim_zeroed(size_to_make);
    return *slot;
}

static Location *find_location(CheckedBlock *block, uint64_t address, bool make)
{
    size_t size = make ? sizeof(Location) : 0;
    Location *location = block && address - SHARED_WINDOW <= UINT32_MAX
                             ? find_entry(&block->releases, address, KEY_SHARED_LOCATION, size)
                             : find_entry(&locations, address, 0, size);
    if (location && !location->sequence)
        location->sequence = ++sequences;
    return location;
}

struct ReleaseSnapshot {
    Location location;
    uint32_t block; // its first actor
    BlockRelease own;
};

ReleaseSnapshot *release_save(CheckedBlock *block, uint64_t address)
{
    const Location *location = find_location(block, address, false);
    if (!location)
        return NULL;
    const BlockRelease *own = find_entry(&block->releases, address, KEY_BLOCK_RELEASE, 0);
    ReleaseSnapshot *snapshot = sim_zeroed(sizeof *snapshot);
    *snapshot = (ReleaseSnapshot){*location, block->first_actor, own ? *own : (BlockRelease){0}};
    clock_keep(snapshot->location.device);
    clock_keep(snapshot->location.system);
    clock_keep(snapshot->own.clock);
    return snapshot;
}

void release_restore(CheckedBlock *block, uint64_t address, const ReleaseSnapshot *snapshot)
{
    Location *location = find_location(block, address, snapshot);
    if (!location)
        return;
    clock_drop(location->device);
    clock_drop(location->system);
    *location = snapshot ? snapshot->location : (Location){.sequence = ++sequences};
    clock_keep(location->device);
    clock_keep(location->system);
    if (snapshot && snapshot->block == block->first_actor) {
        BlockRelease *own = find_entry(&block->releases, address, KEY_BLOCK_RELEASE, sizeof *own);
        clock_assign(&own->clock, snapshot->own.clock);
        own->sequence = snapshot->own.sequence;
    }
}

void release_snapshot_free(ReleaseSnapshot *snapshot)
{
    if (!snapshot)
        return;
    clock_drop(snapshot->location.device);
    clock_drop(snapshot->location.system);
    clock_drop(snapshot->own.clock);
    free(snapshot);
}

static void end_sequence(Location *location)
{
    clock_assign(&location->device, NULL);
    clock_assign(&location->system, NULL);
    location->sequence = ++sequences;
    location->newest_actor = 0;
    location->oldest_actor = UINT32_MAX;
}

Clock *release_observed_by_agent(uint64_t address)
{
    const Location *location = find_location(NULL, address, false);
    if (location && location->volatile_writer)
        idiom_note_write_seen(location->volatile_writer);
    return location ? location->system : NULL;
}

void release_by_agent(uint64_t address, Clock *published, bool continues, SiteId volatile_writer)
{
    Location *location = find_location(NULL, address, published);
    if (!location)
        return;
    if (!continues)
        end_sequence(location);
    clock_join(&location->system, published);
    location->oldest_actor = location->last_writer = 0;
    location->newest_actor = UINT32_MAX;
    location->volatile_writer = volatile_writer;
}

static void note_acquire(CheckedLaunch *launch, SiteId site)
{
    if (launch->acquire_site == site || launch->has_several_acquires)
        return;
    const SourceLine *before = site_user_line(launch->acquire_site), *now = site_user_line(site);
    launch->has_several_acquires = launch->acquire_site && (!before || !now || before->line != now->line);
    launch->acquire_site = site;
}

static void acquire(LaneOrder *state, Scope scope, Clock *released)
{
    sc_observe(state, scope, released);
    clock_join(&state->seen, clock_below(released, LAYER_FENCED));
}

// A sequence's clocks only grow, so a lane that polls one needs no joins.
static void await(LaneOrder *state, uint64_t sequence, Clock *const released[], Scope scope)
{
    bool is_empty = !state->awaiting[SCOPE_CTA] && !state->awaiting[SCOPE_GPU] && !state->awaiting[SCOPE_SYS];
    state->awaited_sequence = is_empty || state->awaited_sequence == sequence ? sequence : 0;
    for (Scope needed = SCOPE_CTA; needed <= scope; needed++)
        (state->awaited_sequence ? clock_assign : clock_join)(&state->awaiting[needed], released[needed]);
}

static void observe(CheckedWarp *warp, LaneMask lanes, uint64_t address, SiteId site, Order order,
                    Scope scope)
{
    CheckedBlock *block = warp->block;
    const Location *location = find_location(block, address, false);
    if (!location)
        return;
    if (order_acquires(order))
        note_acquire(block->launch, site);
    if (location->volatile_writer && site_flow(site))
        idiom_note_write_seen(location->volatile_writer);
    if (location->newest_actor >= block->launch->ordered_below &&
        !(launch_has_actor(block->launch, location->oldest_actor) &&
          launch_has_actor(block->launch, location->newest_actor)))
        block->launch->met_other_task = true;

    const BlockRelease *own = find_entry(&block->releases, address, KEY_BLOCK_RELEASE, 0);
    Clock *released[] = {
        [SCOPE_CTA] = own && own->sequence == location->sequence ? own->clock : NULL,
        [SCOPE_GPU] = location->device,
        [SCOPE_SYS] = location->system,
    };
    uint32_t warps = block->launch->warps_per_block;
    bool from_other_block = scope >= SCOPE_GPU && location->device &&
                            (location->oldest_actor - block->first_actor >= warps ||
                             location->newest_actor - block->first_actor >= warps);
    EACH_LANE (lane, lanes) {
        LaneOrder *state = lane_order(warp, lane);
        if (!order_acquires(order)) {
            state->awaits_other_block |= from_other_block;
            await(state, location->sequence, released, scope);
            continue;
        }
        block->launch->handovers += from_other_block;
        for (Scope needed = SCOPE_CTA; needed <= scope; needed++)
            acquire(state, needed, released[needed]);
    }
}

static void publish(CheckedWarp *warp, Location *location, uint64_t address, Clock *const by_scope[],
                    Scope scope)
{
    CheckedBlock *block = warp->block;
    // What finished launches released is part of this release anyway, and would pile up for ever.
    Scope widest = location->system ? SCOPE_SYS : SCOPE_GPU;
    if (location->newest_actor < block->launch->ordered_below && scope >= widest && by_scope[widest])
        end_sequence(location);
    BlockRelease *own = find_entry(&block->releases, address, KEY_BLOCK_RELEASE, sizeof *own);
    if (own->sequence != location->sequence)
        clock_assign(&own->clock, NULL);
    own->sequence = location->sequence;
    clock_join(&own->clock, by_scope[SCOPE_CTA]);

    bool is_shared = address - SHARED_WINDOW <= UINT32_MAX;
    if (!is_shared && scope >= SCOPE_GPU)
        clock_join(&location->device, by_scope[SCOPE_GPU]);
    if (!is_shared && scope >= SCOPE_SYS)
        clock_join(&location->system, by_scope[SCOPE_SYS]);
    if (warp->actor > location->newest_actor)
        location->newest_actor = warp->actor;
    if (warp->actor < location->oldest_actor)
        location->oldest_actor = warp->actor;
}

// What a strong write publishes, by scope. A release in shared memory may be an mbarrier's arrival, which
// passes on every layer, as other barriers do.
static bool collect_published(CheckedWarp *warp, unsigned lane, uint64_t address, Order order,
                              Clock *by_scope[])
{
    Clock *now = order_releases(order) ? lane_snapshot(warp, lane) : NULL;
    Clock *released = address - SHARED_WINDOW <= UINT32_MAX ? now : clock_below(now, LAYER_FENCED);
    for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++) {
        by_scope[scope] = clock_keep(now ? released : warp->lanes ? warp->lanes[lane].fenced[scope] : NULL);
        sc_publish(warp, lane, scope, &by_scope[scope]);
    }
    clock_drop(now);
    return by_scope[SCOPE_CTA];
}

static void write_strongly(CheckedWarp *warp, unsigned lane, uint64_t address, SiteId site, bool updates,
                           Order order, Scope scope)
{
    Clock *by_scope[SCOPE_SYS + 1] = {0};
    bool publishes =
        warp->block->launch->has_release && collect_published(warp, lane, address, order, by_scope);
    if (order == ORDER_VOLATILE)
        idiom_note_volatile_write(&lane_order(warp, lane)->volatile_use, site, publishes);
    Location *location = find_location(warp->block, address, publishes);
    if (!location)
        return;
    // A store ends the sequence, unless it follows the same thread's release.
    uint64_t writer = (uint64_t)warp->actor * WARP_SIZE + lane;
    if (!updates && location->last_writer != writer)
        end_sequence(location);
    location->last_writer = writer;
    location->volatile_writer = order == ORDER_VOLATILE ? site : NO_SITE;
    if (publishes)
        publish(warp, location, address, by_scope, scope);
    for (Scope each = SCOPE_CTA; each <= SCOPE_SYS; each++)
        clock_drop(by_scope[each]);
}

static void log_strong(CheckedWarp *warp, const Access *access, LaneMask lanes, size_t offset, bool reads,
                       Order order, Scope scope)
{
    bool changes = access->writes && !(reads && access->silent & lanes);
    SyncEvent event = {
        .lanes = lanes,
        .site = access->site,
        .address = access->allocation->address + offset,
        .kind = !changes ? SYNC_READ
                : reads  ? SYNC_UPDATE
                         : SYNC_STORE,
        .order = order,
        .scope = scope,
    };
    if (changes)
        memcpy(&event.value, access->allocation->bytes + offset, access->size < 4 ? access->size : 4);
    sync_log_add(warp, event);
}

void check_strong(CheckedWarp *warp, const Access *access, LaneMask lanes, size_t offset, bool reads,
                  Order order, Scope scope)
{
    uint64_t address = access->allocation->address + offset;
    EACH_LANE (lane, order == ORDER_VOLATILE && reads ? lanes : 0)
        idiom_note_volatile_read(&lane_order(warp, lane)->volatile_use, access->site, address,
                                 site_flow(access->site) & FLOW_BRANCH);
    log_strong(warp, access, lanes, offset, reads, order, scope);

    // The access itself is ordered after what it acquires and before what it releases.
    if (reads && !access->is_blind)
        observe(warp, lanes, address, access->site, order, scope);
    Viewer viewer = viewer_of_warp(warp);
    shadow_strong(&viewer, access, lanes, offset, strength_of(order, scope, reads && access->writes));
    if (access->writes)
        write_strongly(warp, __builtin_ctz(lanes), address, access->site, reads, order, scope);
}

static void acquire_by_fence(CheckedWarp *warp, LaneOrder *state, Scope scope, SiteId site)
{
    for (Scope needed = SCOPE_CTA; needed <= scope; needed++) {
        if (state->awaiting[needed])
            note_acquire(warp->block->launch, site);
        acquire(state, needed, state->awaiting[needed]);
        clock_assign(&state->awaiting[needed], NULL);
    }
    idiom_note_acquire_fence(&state->volatile_use);
    if (scope >= SCOPE_GPU) {
        warp->block->launch->handovers += state->awaits_other_block;
        state->awaits_other_block = false;
    }
}

static void release_by_fence(CheckedWarp *warp, unsigned lane, Scope scope, bool is_sc)
{
    LaneOrder *state = lane_order(warp, lane);
    Clock *now = lane_snapshot(warp, lane);
    for (Scope covered = SCOPE_CTA; covered <= scope; covered++) {
        clock_assign(&state->fenced[covered], clock_below(now, LAYER_FENCED));
        state->sc_fence_is_newest[covered] = 0;
    }
    if (is_sc)
        sc_release(warp, lane, scope, now);
    clock_drop(now);
}

void check_fence(CheckedWarp *warp, LaneMask lanes, Order order, Scope scope, bool is_sc, SiteId site)
{
    sync_log_add(warp, (SyncEvent){.lanes = lanes,
                                   .site = site,
                                   .kind = SYNC_FENCE,
                                   .order = order,
                                   .scope = scope,
                                   .is_sc = is_sc});
    // Without barriers, a fence.sc orders no more than any other.
    is_sc &= warp->block->launch->has_barrier;
    EACH_LANE (lane, lanes) {
        if (order_acquires(order))
            acquire_by_fence(warp, lane_order(warp, lane), scope, site);
        if (is_sc)
            sc_acquire(warp, lane, scope);
        if (order_releases(order))
            release_by_fence(warp, lane, scope, is_sc);
    }
}

void check_phase_completes(CheckedBlock *block, uint64_t address)
{
    const BlockRelease *arrivals = find_entry(&block->releases, address, KEY_BLOCK_RELEASE, 0);
    Clock **completed = find_entry(&block->releases, address, KEY_COMPLETED_PHASES, sizeof(Clock *));
    clock_assign(completed, arrivals ? arrivals->clock : NULL);
}

void check_phase_awaited(CheckedWarp *warp, unsigned lane, uint64_t address)
{
    Clock **completed = find_entry(&warp->block->releases, address, KEY_COMPLETED_PHASES, 0);
    warp->block->launch->log.has_other_barriers = true;
    warp->barriers++;
    if (completed)
        clock_join(&lane_order(warp, lane)->seen, *completed);
}
