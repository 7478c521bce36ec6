// Runs a launch a warp at a time, in rounds. A block starts only when the running ones end or seem to wait,
// so most kernels run a block at a time; never more are resident than the simulated GPU has room for.
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/instructions.h"
#include "sim/exec/order/progress.h"
#include "sim/exec/order/weak_memory.h"
#include "sim/exec/scheduling.h"
#include "sim/schedule/block_order.h"

enum {
    BLOCK_TURN_INSTRUCTIONS = 1 << 15,
    ADVANCE_INSTRUCTIONS = 1 << 20,
    ROUNDS_BETWEEN_NEWCOMERS = 64, // a block that looks busy may be waiting for one that has not started
    MOST_TURNS_MISSED = 64,
};

static uint64_t next_cluster(const Launch *launch)
{
    uint64_t count = launch->block_count / launch->cluster_size;
    uint64_t turn = (launch->first_block + launch->blocks_started / launch->cluster_size) % count;
    if (launch->is_reversed)
        return count - 1 - turn;
    bool is_large = launch->block_count > launch->resident_limit && !launch->checked->in_toolkit;
    return is_large ? block_order_borders_first(launch->cluster_grid, turn) : turn;
}

bool launch_admit(Launch *launch, size_t wanted)
{
    size_t before = launch->resident.count;
    while (launch->resident.count < wanted && launch->resident.count < launch->resident_limit &&
           launch->blocks_started < launch->block_count) {
        weak_memory_note_block_start(launch);
        cluster_start(launch, next_cluster(launch));
    }
    return launch->resident.count > before;
}

// While others make progress, lanes that poll need not look again until what they look at changes.
static bool watch_is_quiet(Warp *warp)
{
    Watch *watch = &warp->watch;
    if (!watch->allocation || watch->allocation->freed || progress_is_watched(warp->block->launch) ||
        ++watch->turns_missed % MOST_TURNS_MISSED == 0)
        return false;
    return allocation_bits(watch->allocation, watch->offset, watch->size) == watch->bits;
}

static bool warp_can_run(Warp *warp)
{
    if (!warp->live || warp->has_arrived)
        return false;
    if (UNLIKELY(warp->turns_to_rest) && !progress_is_watched(warp->block->launch)) {
        warp->turns_to_rest--;
        warp->block->launch->polled = true;
        return false;
    }
    if (warp_has(warp, GROUP_READY))
        return true;
    if (!warp_has(warp, GROUP_YIELDED))
        return warp_ops_force(warp);
    if (watch_is_quiet(warp)) {
        warp->block->launch->polled = true;
        return false;
    }
    return warp_wake(warp, GROUP_YIELDED);
}

// Gives each warp a turn; false if none could run.
static bool run_warps(Block *block, bool *switching)
{
    Launch *launch = block->launch;
    uint32_t warps = launch->checked->warps_per_block,
             at = progress_is_watched(launch) ? 0 : schedule_pick(CHOICE_FIRST_WARP, warps);
    bool ran = false;
    for (uint32_t left = warps; left && !launch->error; left--, at = at + 1 == warps ? 0 : at + 1) {
        Warp *warp = &block->warps[launch->is_reversed ? warps - 1 - at : at];
        if (!warp_can_run(warp))
            continue;
        ran = true;
        warp_run(warp);
        *switching |= launch->switching;
        progress_note_turn(warp);
    }
    return ran;
}

static void run_block(Block *block)
{
    Launch *launch = block->launch;
    uint64_t end = device.instructions + BLOCK_TURN_INSTRUCTIONS;
    bool switching = false, others_polled = launch->polled;
    for (;;) {
        uint64_t changes = device.changes;
        launch->polled = false;
        if (!run_warps(block, &switching) || !block->live_warps || switching ||
            (launch->polled && changes == device.changes))
            break;
        if (device.instructions >= end) {
            launch->expired = true;
            break;
        }
    }
    launch->polled |= others_polled;
}

static void run_round(Launch *launch)
{
    uint64_t before = device.instructions;
    launch->polled = launch->expired = false;
    size_t kept = 0;
    for (size_t i = 0; i < launch->resident.count; i++) {
        Block *block = launch->resident.items[i];
        if (!launch->error)
            run_block(block);
        if (block->live_warps)
            launch->resident.items[kept++] = block;
        else
            cluster_finish_block(block);
    }
    launch->resident.count = kept;
    progress_end_round(launch, device.instructions != before || launch->polled, device.instructions - before);
}

static bool admit_newcomers(Launch *launch)
{
    size_t resident = launch->resident.count;
    if (progress_is_stuck(launch) || (launch->progress.idle.rounds > 1 && launch->polled && !launch->expired))
        return launch_admit(launch, resident * 2);
    return launch->expired && ++launch->long_rounds % ROUNDS_BETWEEN_NEWCOMERS == 0 &&
           launch_admit(launch, resident + 1);
}

LaunchState launch_run_rounds(Launch *launch)
{
    if (progress_is_stuck(launch))
        return LAUNCH_STUCK;
    for (uint64_t end = device.instructions + ADVANCE_INSTRUCTIONS; device.instructions < end;) {
        launch_admit(launch, launch->blocks_together);
        run_round(launch);
        if (launch->error)
            return LAUNCH_FAULTED;
        if (!launch->resident.count && launch->blocks_started == launch->block_count)
            return LAUNCH_FINISHED;
        if (admit_newcomers(launch))
            continue;
        if (progress_is_stuck(launch))
            return LAUNCH_STUCK;
        if (!progress_is_watched(launch) && schedule_ask(CHOICE_PAUSE_KERNEL, false))
            return LAUNCH_PAUSED;
        if (launch->progress.idle.rounds > 1 && launch->polled)
            return LAUNCH_POLLING;
    }
    return LAUNCH_RUNNING;
}
