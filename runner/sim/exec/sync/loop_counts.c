#include "sim/exec/sync/loop_counts.h"

#include "sim/exec/instructions.h"
#include "sim/exec/sync/sync_faults.h"

#include <string.h>

enum { DEEPEST_LOOP = 6 }; // loops within these are not counted

typedef struct {
    SiteId loop[WARP_SIZE];
    uint32_t iteration[WARP_SIZE];
} LoopLevel;

typedef struct LoopCounts {
    LoopLevel levels[DEEPEST_LOOP + 1]; // the outermost first
} LoopCounts;

static unsigned loop_depth(const Step *step)
{
    return step->frame->loop_depth + step->in->loop_depth;
}

// A new iteration also ends the loop within, which then counts from 1 again.
WIDE_VECTORS static void count_iteration(LoopLevel *restrict level, LoopLevel *restrict inner, SiteId loop,
                                         LaneMask lanes)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t active = -(lanes >> lane & 1),
                 next = (level->iteration[lane] & -(uint32_t)(level->loop[lane] == loop)) + 1;
        level->iteration[lane] = (next & active) | (level->iteration[lane] & ~active);
        level->loop[lane] = (loop & active) | (level->loop[lane] & ~active);
        inner->loop[lane] &= ~active;
    }
}

void exec_iteration(const Step *step)
{
    if (loop_depth(step) >= DEEPEST_LOOP)
        return;
    if (!step->warp->loop_counts)
        step->warp->loop_counts = sim_zeroed(sizeof(LoopCounts));
    LoopLevel *level = &step->warp->loop_counts->levels[loop_depth(step)];
    count_iteration(level, level + 1, step_site(step), step->lanes);
}

void loop_counts_clear(Warp *warp)
{
    if (warp->loop_counts)
        memset(warp->loop_counts, 0, sizeof(LoopCounts));
}

WIDE_VECTORS static LaneMask lanes_not_in(const LoopLevel *level, uint32_t iteration)
{
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        lanes |= (LaneMask)(level->iteration[lane] != iteration) << lane;
    return lanes;
}

static Iteration iteration_of(Warp *warp, LaneMask lanes, const Step *barrier, unsigned depth)
{
    const LoopLevel *level = &warp->loop_counts->levels[depth];
    unsigned lane = __builtin_ctz(lanes);
    return (Iteration){
        {warp, barrier->frame, barrier->in, 1U << lane}, level->loop[lane], level->iteration[lane]};
}

bool loop_counts_agree(Block *block, const Step *barrier)
{
    Warp *end = block->warps + block->launch->checked->warps_per_block;
    for (unsigned depth = 0;
         depth < loop_depth(barrier) && depth < DEEPEST_LOOP && barrier->warp->loop_counts; depth++) {
        Iteration first = iteration_of(barrier->warp, barrier->lanes, barrier, depth);
        for (Warp *warp = block->warps; warp < end; warp++) {
            LaneMask others = warp->loop_counts
                                  ? warp->live & lanes_not_in(&warp->loop_counts->levels[depth], first.number)
                                  : 0;
            if (others) {
                Iteration other = iteration_of(warp, others, barrier, depth);
                report_different_iterations(&first, &other);
                return false;
            }
        }
    }
    return true;
}
