// A block's life. Its storage passes to the next block of the launch.
#include "sim/exec/address_tags.h"
#include "sim/exec/bulk/bulk.h"
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/instructions.h"
#include "sim/exec/matrix/matrix.h"
#include "sim/exec/scheduling.h"
#include "sim/exec/shared_memory.h"
#include "sim/report/undefined_use.h"

#include <stdlib.h>
#include <string.h>

static Block *block_new(Launch *launch)
{
    Block *block = sim_zeroed(sizeof *block);
    block->launch = launch;
    block->warps = sim_zeroed(launch->checked->warps_per_block * sizeof(Warp));
    shared_create(block);
    return block;
}

static void warp_start(Block *block, uint32_t index)
{
    Warp *warp = &block->warps[index];
    if (warp->undefined_registers)
        memset(warp->undefined_lanes, 0, warp->register_room * sizeof(LaneMask));
    warp->block = block;
    warp->checked = &block->checked.warps[index];
    warp->counts = &block->counts.warps[index];
    warp->index = index;
    warp->tainted_in_library = warp->has_accessed_strongly = 0;
    warp->live = warp->checked->present;
    warp->group_count = warp->undefined_registers = warp->slices_used = warp->turns_to_rest = 0;
    warp->has_arrived = false;
    warp->cluster_arrived = warp->cluster_may_pass = warp->register_limit = 0;
    warp->watch = (Watch){0};
    memset(warp->polls, 0, sizeof warp->polls);
    const CallFrame *entry = &block->launch->kernel->entry;
    warp_enter_frame(warp, entry, warp->live);
    warp_put(warp, (LaneGroup){entry, 0, warp->live, GROUP_READY, 0});
}

Block *block_start(Launch *launch, uint64_t index, Cluster *cluster, uint32_t rank)
{
    Block *block = launch->spare.count ? launch->spare.items[--launch->spare.count] : block_new(launch);
    const uint32_t *grid = launch->request.grid;
    block->index = index;
    block->cluster = cluster;
    block->rank = rank;
    block->cluster_phases_awaited = 0;
    shared_begin(block);
    block->place[0] = index % grid[0];
    block->place[1] = index / grid[0] % grid[1];
    block->place[2] = index / grid[0] / grid[1];
    block->shared_window = SHARED_WINDOW + block_tag(block);
    block->live_warps = launch->checked->warps_per_block;
    block->exits_noted = 0;
    block->findings_at_barrier = findings_count();
    check_block_begin(&block->checked, launch->checked, index);
    counts_block_begin(&block->counts, &launch->counts, block->live_warps);
    for (uint32_t w = 0; w < block->live_warps; w++)
        warp_start(block, w);
    memset(block->barrier_users, 0, sizeof block->barrier_users);
    block->has_triggered = false;
    launch->lifetimes++;
    device.changes++;
    return block;
}

void block_finish(Block *block)
{
    Launch *launch = block->launch;
    launch->blocks_done++;
    matrix_block_finish(block);
    counts_block_end(&block->counts);
    check_block_end(&block->checked);
    undefined_settle_stores();
    for (Warp *warp = block->warps; warp < block->warps + launch->checked->warps_per_block; warp++) {
        async_copies_free(warp);
        loop_counts_clear(warp);
        polled_words_clear(warp);
    }
    for (Barrier *barrier = block->barriers; barrier < block->barriers + BARRIER_COUNT; barrier++) {
        clock_drop(barrier->arrivals);
        *barrier = (Barrier){0};
    }
    shared_end(block);
    peers_free(block);
    bulk_free(block);
    *LIST_ADD(launch->spare) = block;
}

void block_free(Block *block)
{
    for (Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block; warp++) {
        free(warp->registers);
        free(warp->undefined_lanes);
        free(warp->undefined);
        free(warp->local);
        free(warp->loop_counts);
        free(warp->polled_words);
        free(warp->cas_seeds);
    }
    shared_free(block);
    check_block_free(&block->checked);
    counts_block_free(&block->counts);
    free(block->warps);
    free(block);
}

void warp_exit_lanes(Warp *warp, LaneMask lanes)
{
    if (warp->cas_seeds)
        cas_seeds_finish(warp, lanes);
    warp->live &= ~lanes;
    warp->block->live_warps -= !warp->live;
    warp->block->launch->lifetimes++;
    device.changes++;
    if (warp->block->peers)
        peers_note_exit(warp, lanes);
    if (warp->block->bulk_copies)
        bulk_note_exit(warp, lanes);
    warp_ops_complete(warp);
    barriers_recheck(warp);
    cluster_barrier_recheck(warp->block->cluster);
}
