// Clusters, and the barriers that can span one: barrier.cluster and mbarriers.
#include "sim/check/async_proxy.h"
#include "sim/check/release.h"
#include "sim/check/shadow.h"

#include <stdlib.h>

typedef struct {
    Clock *arrived, *completed; // in all phases, and in those that are over
} MbarrierClocks;

uint32_t cluster_of(const CheckedLaunch *launch, uint32_t actor)
{
    const uint32_t *grid = launch->grid, *size = launch->cluster;
    uint32_t block = (actor - launch->first_actor) / launch->warps_per_block;
    if (launch->cluster_blocks == 1)
        return block;
    uint32_t x = block % grid[0], y = block / grid[0] % grid[1], z = block / grid[0] / grid[1];
    return x / size[0] + grid[0] * (y / size[1] + grid[1] * (z / size[2]));
}

Scope scope_between(const CheckedLaunch *launch, uint32_t a, uint32_t b)
{
    if (!launch_has_actor(launch, a) || !launch_has_actor(launch, b))
        return SCOPE_GPU;
    if (first_actor_of_block(launch, a) == first_actor_of_block(launch, b))
        return SCOPE_CTA;
    return cluster_of(launch, a) == cluster_of(launch, b) ? SCOPE_CLUSTER : SCOPE_GPU;
}

static void free_mbarrier(void *entry)
{
    MbarrierClocks *clocks = entry;
    clock_drop(clocks->arrived);
    clock_drop(clocks->completed);
    free(clocks);
}

static void empty_cluster(CheckedCluster *cluster)
{
    releases_free(&cluster->releases);
    table_free(&cluster->mbarriers, free_mbarrier);
}

static void free_cluster(void *cluster)
{
    empty_cluster(cluster);
    free(cluster);
}

void cluster_enter(CheckedBlock *block)
{
    CheckedLaunch *launch = block->launch;
    block->cluster = &block->alone;
    if (launch->cluster_blocks == 1)
        return;
    void **slot = table_slot(&launch->clusters, cluster_of(launch, block->first_actor), 0);
    block->cluster = *slot = *slot ? *slot : sim_zeroed(sizeof(CheckedCluster));
}

void cluster_leave(CheckedBlock *block)
{
    if (++block->cluster->blocks_ended == block->launch->cluster_blocks)
        empty_cluster(block->cluster);
}

void clusters_end(CheckedLaunch *launch)
{
    table_free(&launch->clusters, free_cluster);
}

// A relaxed arrival passes on only what earlier fences released.
static void arrive_relaxed(const CheckedWarp *warp, unsigned lane, Clock **arrivals)
{
    const LaneOrder *state = warp->lanes ? &warp->lanes[lane] : NULL;
    const Clock *clocks[] = {state ? state->seen : NULL, warp->seen, warp->block->seen};
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        clock_join_layer(arrivals, LAYER_MBARRIERS_FENCED, clock_layer(clocks[i], LAYER_MBARRIERS_FENCED));
    if (state)
        clock_join(arrivals,
                   state->fenced[warp->block->launch->cluster_blocks > 1 ? SCOPE_CLUSTER : SCOPE_CTA]);
}

void check_cluster_arrive(CheckedWarp *warp, LaneMask lanes, Clock **arrivals, bool is_relaxed)
{
    if (!is_relaxed)
        lanes_release(warp, lanes, arrivals);
    EACH_LANE (lane, is_relaxed ? lanes : 0)
        arrive_relaxed(warp, lane, arrivals);
}

// Every operation counts as one of cluster scope: CUTLASS arrives at other blocks' mbarriers with the default
// scope, which is the block's.
void check_mbarrier(const MbarrierEvent *event)
{
    CheckedWarp *warp = event->source.checked;
    LaneMask lanes = event->source.lanes;
    void **slot = table_slot(&warp->block->cluster->mbarriers, event->allocation->address + event->offset, 0);
    MbarrierClocks *clocks = *slot = *slot ? *slot : sim_zeroed(sizeof *clocks);
    warp->block->launch->log.has_other_barriers = true;
    warp->logged_site = NO_SITE;
    if (event->test_succeeds) {
        warp->barriers++;
        check_acquire(warp, lanes, clocks->completed);
    }

    Viewer viewer = viewer_of_warp(warp);
    Access access = {event->allocation, event->source.site,
                     sizeof(uint64_t),  .writes = event->arrives || event->completes,
                     .is_blind = true,  .async = event->completes};
    shadow_strong(&viewer, &access, lanes, event->offset, SCOPE_CLUSTER);

    if (event->arrives)
        check_cluster_arrive(warp, lanes, &clocks->arrived, event->is_relaxed);
    if (event->completes)
        clock_raise(&clocks->arrived, async_key(async_time(event->completes)), 1);
    if (event->completes_phase)
        clock_assign(&clocks->completed, clocks->arrived);
}
