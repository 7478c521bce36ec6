// A barrier may stand between a __threadfence() and the signal, or between the signal's reading and the
// reader's __threadfence(). That is no release or acquire pattern, but such fences are fence.sc, which take
// place in one order (PTX ISA 8.9.3); and had the reader's come first, its side could not have seen the
// signal. So threads that meet hand each other what their sc fences cover, and what they have read.
#include "sim/check/order.h"
#include "sim/settings.h"

typedef struct {
    Clock *fenced[SCOPE_SYS + 1], *observed[SCOPE_SYS + 1];
    bool awaits_other_block;
} Pool;

static void collect(Pool *pool, CheckedWarp *warp, LaneMask lanes)
{
    for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++) {
        EACH_LANE (lane, lanes & warp->has_fence_to_relay)
            clock_join(&pool->fenced[scope], warp->lanes[lane].fenced[scope]);
        EACH_LANE (lane, lanes & warp->has_read_to_relay) {
            clock_join(&pool->observed[scope], warp->lanes[lane].awaiting[scope]);
            clock_join(&pool->observed[scope], warp->lanes[lane].relayed[scope]);
            pool->awaits_other_block |= warp->lanes[lane].awaits_other_block;
        }
    }
}

static void hand_out(const Pool *pool, CheckedWarp *warp, LaneMask lanes)
{
    bool has_fence = pool->fenced[SCOPE_CTA],
         has_read = pool->observed[SCOPE_CTA] || pool->observed[SCOPE_GPU] || pool->observed[SCOPE_SYS];
    EACH_LANE (lane, has_fence || has_read ? lanes : 0) {
        LaneOrder *state = lane_order(warp, lane);
        for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++) {
            clock_join(&state->fenced[scope], pool->fenced[scope]);
            clock_join(&state->relayed[scope], pool->observed[scope]);
        }
        state->awaits_other_block |= pool->awaits_other_block;
    }
    warp->has_fence_to_relay |= has_fence ? lanes : 0;
    warp->has_read_to_relay |= has_read ? lanes : 0;
}

void check_relay(CheckedWarp *warps, const LaneMask *lanes, uint32_t count, bool is_whole_block)
{
    // C++ promises less than PTX does here, and exercises hold answers to the rule that they teach.
    if (!warps->block->launch->can_release || settings.has_driver)
        return;
    Pool pool = {0};
    for (uint32_t w = 0; w < count; w++)
        collect(&pool, &warps[w], lanes[w]);
    for (uint32_t w = 0; w < count; w++) {
        hand_out(&pool, &warps[w], lanes[w]);
        if (is_whole_block)
            warps[w].has_fence_to_relay = warps[w].has_read_to_relay = 0;
    }
    for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++) {
        clock_drop(pool.fenced[scope]);
        clock_drop(pool.observed[scope]);
    }
}
