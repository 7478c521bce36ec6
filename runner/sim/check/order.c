// Order within a launch: barriers of blocks and warps, and the test of happens-before.
#include "sim/check/order.h"

#include "sim/check/async_proxy.h"
#include "sim/check/races.h"
#include "sim/check/release.h"
#include "sim/check/sc_fences.h"
#include "sim/check/sync_log.h"

#include <stdlib.h>

// CheckedBlock.excluded_from of the blocks whose barriers other blocks can learn of, by first actor.
static Table exclusions;

static uint64_t thread_key(uint32_t actor, unsigned lane)
{
    return (uint64_t)actor << 6 | lane;
}

static uint64_t warp_key(uint32_t actor)
{
    return thread_key(actor, WARP_SIZE);
}

static uint64_t block_key(uint32_t first_actor)
{
    return thread_key(first_actor, WARP_SIZE + 1);
}

CheckedLaunch *check_launch_begin(CheckedLaunch description)
{
    static uint32_t launches;
    CheckedLaunch *launch = sim_zeroed(sizeof *launch);
    *launch = description;
    const uint32_t *grid = launch->grid, *block = launch->block;
    launch->serial = launches++;
    launch->time = launch->agent->time;
    launch->warps_per_block = (block[0] * block[1] * block[2] + WARP_SIZE - 1) / WARP_SIZE;
    launch->cluster_blocks =
        launch->cluster[0] ? launch->cluster[0] * launch->cluster[1] * launch->cluster[2] : 1;
    launch->has_release |= launch->cluster_blocks > 1;
    launch->ordered_below = activities_ordered_below(launch->agent);
    launch->start = clock_keep(launch->agent->seen);
    uint64_t warps = (uint64_t)grid[0] * grid[1] * grid[2] * launch->warps_per_block;
    launch->first_actor = activity_begin(launch->agent, warps, launch);
    launch->actor_count = warps;
    return launch;
}

void check_launch_end(CheckedLaunch *launch)
{
    races_end_launch(launch);
    clusters_end(launch);
    free(launch->log.events.items);
    launch->log = (SyncLog){0};
    agent_acquire(launch->agent, launch->learnt);
    clock_assign(&launch->learnt, NULL);
    clock_assign(&launch->start, NULL);
}

void check_block_begin(CheckedBlock *block, CheckedLaunch *launch, uint64_t index)
{
    uint32_t warps = launch->warps_per_block,
             threads = launch->block[0] * launch->block[1] * launch->block[2];
    *block = (CheckedBlock){
        .launch = launch,
        .warps = block->warps ? block->warps : sim_zeroed(warps * sizeof *block->warps),
        .first_actor = launch->first_actor + index * warps,
    };
    cluster_enter(block);
    for (uint32_t w = 0; w < warps; w++, threads -= WARP_SIZE)
        block->warps[w] = (CheckedWarp){
            .block = block,
            .actor = block->first_actor + w,
            .present = threads >= WARP_SIZE ? UINT32_MAX : (1U << threads) - 1,
        };
}

static void retire_clock(CheckedLaunch *launch, Clock **clock)
{
    if (launch->met_other_task)
        clock_join(&launch->learnt, *clock);
    clock_assign(clock, NULL);
}

static void retire_warp(CheckedWarp *warp)
{
    retire_clock(warp->block->launch, &warp->seen);
    for (unsigned lane = 0; warp->lanes && lane < WARP_SIZE; lane++) {
        retire_clock(warp->block->launch, &warp->lanes[lane].seen);
        for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++) {
            clock_drop(warp->lanes[lane].fenced[scope]);
            clock_drop(warp->lanes[lane].awaiting[scope]);
        }
    }
    releases_end_warp(warp);
    free(warp->lanes);
    warp->lanes = NULL;
}

void check_block_end(CheckedBlock *block)
{
    for (uint32_t w = 0; w < block->launch->warps_per_block; w++)
        retire_warp(&block->warps[w]);
    retire_clock(block->launch, &block->seen);
    clock_assign(&block->exported, NULL);
    releases_end_block(block);
    cluster_leave(block);
    if (!block->has_exported)
        free(block->excluded_from);
    block->excluded_from = NULL;
}

void check_block_free(CheckedBlock *block)
{
    free(block->warps);
}

LaneOrder *lane_order(CheckedWarp *warp, unsigned lane)
{
    if (!warp->lanes)
        warp->lanes = sim_zeroed(WARP_SIZE * sizeof *warp->lanes);
    return &warp->lanes[lane];
}

// Moves what the lanes know apart into a clock that they will all share.
static void pool_lanes(CheckedWarp *warp, LaneMask lanes, Clock **pool)
{
    const Clock *last = NULL;
    release_settle_reads(warp, lanes);
    EACH_LANE (lane, warp->lanes ? lanes : 0)
        sc_pass_on(warp, &warp->lanes[lane]);
    EACH_LANE (lane, warp->lanes ? lanes : 0)
        if (warp->lanes[lane].seen != last)
            clock_join(pool, warp->lanes[lane].seen), last = warp->lanes[lane].seen;
    EACH_LANE (lane, warp->lanes ? lanes : 0)
        clock_assign(&warp->lanes[lane].seen, NULL);
}

static void share_exclusions(const CheckedBlock *block)
{
    if (block->has_exported && block->excluded_from)
        *table_slot(&exclusions, block->first_actor, 0) = block->excluded_from;
}

// A thread that exits without arriving is no participant, so the barrier does not publish its accesses.
static void exclude(CheckedBlock *block, uint32_t warp, LaneMask exited)
{
    if (!block->excluded_from) {
        size_t threads = (size_t)block->launch->warps_per_block * WARP_SIZE;
        block->excluded_from = sim_resize(NULL, threads * sizeof(uint32_t));
        for (size_t t = 0; t < threads; t++)
            block->excluded_from[t] = UINT32_MAX;
        share_exclusions(block);
    }
    uint32_t *from = &block->excluded_from[(size_t)warp * WARP_SIZE];
    EACH_LANE (lane, exited)
        if (from[lane] == UINT32_MAX)
            from[lane] = block->floor;
}

void check_block_barrier(CheckedBlock *block, const LaneMask *live, SiteId site)
{
    uint32_t warps = block->launch->warps_per_block, latest = 0;
    for (uint32_t w = 0; w < warps; w++) {
        CheckedWarp *warp = &block->warps[w];
        if (warp->time > latest)
            latest = warp->time;
        if (UNLIKELY(live[w] != warp->present)) {
            exclude(block, w, warp->present & ~live[w]);
            if (live[w] && warp->floor > block->floor)
                clock_raise(&block->seen, warp_key(warp->actor), warp->floor);
        }
        if (UNLIKELY(warp->seen || warp->lanes || warp->deferred) && live[w]) {
            pool_lanes(warp, live[w], &block->seen);
            clock_join(&block->seen, warp->seen);
            clock_assign(&warp->seen, NULL);
        }
    }
    block->floor = latest + 1;
    if (!block->excluded_from)
        block->floor_for_all = block->floor;
    block->last_barrier = site;
    clock_assign(&block->exported, NULL);
    for (uint32_t w = 0; w < warps; w++) {
        block->warps[w].time = block->floor;
        block->warps[w].last_sync_lanes = 0;
        block->warps[w].logged_site = NO_SITE;
        block->warps[w].barriers++;
    }
    sync_log_add_barrier(block->launch, (SyncEvent){block->first_actor, block->floor, UINT32_MAX, site,
                                                    .kind = SYNC_BLOCK_BARRIER});
}

void check_arrive(CheckedWarp *warp, LaneMask lanes, Clock **barrier)
{
    clock_join(barrier, warp->seen);
    release_settle_reads(warp, lanes);
    EACH_LANE (lane, warp->lanes ? lanes : 0) {
        sc_pass_on(warp, &warp->lanes[lane]);
        clock_join(barrier, warp->lanes[lane].seen);
    }
    warp->time++;
    clock_raise(barrier, warp_key(warp->actor), lanes == warp->present ? warp->time : warp->floor);
    EACH_LANE (lane, lanes == warp->present ? 0 : lanes)
        clock_raise(barrier, thread_key(warp->actor, lane), warp->time);
}

void check_acquire(CheckedWarp *warp, LaneMask lanes, Clock *clock)
{
    if (lanes == warp->present)
        clock_join(&warp->seen, clock);
    else
        EACH_LANE (lane, lanes)
            clock_join(&lane_order(warp, lane)->seen, clock);
}

static void depart(CheckedWarp *warp, LaneMask lanes, Clock *barrier, SiteId site)
{
    check_acquire(warp, lanes, barrier);
    warp->last_sync = site;
    warp->last_sync_lanes = lanes;
    warp->logged_site = NO_SITE;
    warp->barriers++;
}

void check_depart(CheckedWarp *warp, LaneMask lanes, Clock *barrier, SiteId site)
{
    depart(warp, lanes, barrier, site);
    warp->block->launch->log.has_other_barriers = true;
}

void check_warp_barrier(CheckedWarp *warp, LaneMask lanes, SiteId site)
{
    Clock *met = NULL;
    if (lanes == warp->present) {
        pool_lanes(warp, lanes, &met);
        warp->floor = ++warp->time;
    } else {
        check_arrive(warp, lanes, &met);
    }
    depart(warp, lanes, met, site);
    sync_log_add_barrier(warp->block->launch,
                         (SyncEvent){warp->actor, warp->time, lanes, site, .kind = SYNC_WARP_BARRIER});
    clock_drop(met);
}

void lanes_release(CheckedWarp *warp, LaneMask lanes, Clock **clock)
{
    CheckedBlock *block = warp->block;
    if (!block->exported) {
        clock_assign(&block->exported, block->launch->start);
        clock_join(&block->exported, block->seen);
        clock_raise(&block->exported, block_key(block->first_actor), block->floor);
        block->has_exported = true;
        share_exclusions(block);
    }
    clock_join(clock, block->exported);
    check_arrive(warp, lanes, clock);
}

Clock *lane_snapshot(CheckedWarp *warp, unsigned lane)
{
    Clock *snapshot = NULL;
    lanes_release(warp, 1U << lane, &snapshot);
    return snapshot;
}

static LaneMask lanes_beyond_floor(uint32_t floor, const uint32_t *excluded_from, uint32_t warp,
                                   uint32_t time, LaneMask lanes)
{
    if (time >= floor)
        return lanes;
    LaneMask beyond = 0;
    EACH_LANE (lane, excluded_from ? lanes : 0)
        if (time >= excluded_from[warp * WARP_SIZE + lane])
            beyond |= 1U << lane;
    return beyond;
}

LaneMask lanes_beyond_clock(const Clock *clock, uint32_t actor, uint32_t time, LaneMask lanes)
{
    if (!clock || !lanes)
        return lanes;
    const Activity *activity = activity_of(actor);
    if (clock_covers(clock, activity->agent, activity->time))
        return 0;
    if (!activity->launch)
        return lanes;
    if (time_is_async(time))
        return clock_get(clock, async_key(time)) ? 0 : lanes;
    if (time < clock_get(clock, warp_key(actor)))
        return 0;
    uint32_t first = first_actor_of_block(activity->launch, actor);
    lanes = lanes_beyond_floor(clock_get(clock, block_key(first)), table_get(&exclusions, first, 0),
                               actor - first, time, lanes);
    EACH_LANE (lane, lanes)
        if (time < clock_get(clock, thread_key(actor, lane)))
            lanes &= ~(1U << lane);
    return lanes;
}

LaneMask lanes_beyond_layer(const Viewer *viewer, unsigned lane, unsigned layer, uint32_t actor,
                            uint32_t time, LaneMask lanes)
{
    const CheckedWarp *warp = viewer->warp;
    const Clock *clocks[] = {warp ? warp->block->launch->start : viewer->agent->seen,
                             warp ? warp->block->seen : NULL, warp ? warp->seen : NULL,
                             warp && warp->lanes ? warp->lanes[lane].seen : NULL};
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        lanes = lanes_beyond_clock(clock_layer(clocks[i], layer), actor, time, lanes);
    return lanes;
}

LaneMask unordered_lanes(const Viewer *viewer, unsigned lane, uint32_t actor, uint32_t time, LaneMask lanes)
{
    if (plainly_ordered(viewer, actor, time))
        return 0;
    const CheckedWarp *warp = viewer->warp;
    if (!warp)
        return activity_of(actor)->agent == viewer->agent
                   ? 0
                   : lanes_beyond_clock(viewer->agent->seen, actor, time, lanes);
    const CheckedBlock *block = warp->block;
    if (actor == viewer->actor && !time_is_async(time))
        lanes &= ~(1U << lane);
    if (in_viewers_block(viewer, actor)) {
        lanes =
            lanes_beyond_floor(block->floor, block->excluded_from, actor - block->first_actor, time, lanes);
    } else if (!launch_has_actor(block->launch, actor)) {
        if (activity_of(actor)->agent == viewer->agent)
            return 0;
        lanes = lanes_beyond_clock(block->launch->start, actor, time, lanes);
    }
    lanes = lanes_beyond_clock(warp->lanes ? warp->lanes[lane].seen : NULL, actor, time, lanes);
    lanes = lanes_beyond_clock(warp->seen, actor, time, lanes);
    return lanes_beyond_clock(block->seen, actor, time, lanes);
}
