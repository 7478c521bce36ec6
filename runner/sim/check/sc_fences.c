#include "sim/check/sc_fences.h"

static Clock *lanes_clock(const CheckedWarp *warp, unsigned lane)
{
    return warp->lanes ? warp->lanes[lane].seen : NULL;
}

void sc_acquire(CheckedWarp *warp, unsigned lane, Scope scope)
{
    LaneOrder *state = lane_order(warp, lane);
    for (Scope covered = SCOPE_CTA; covered <= scope; covered++) {
        Clock *const clocks[] = {state->seen, warp->seen, warp->block->seen}, *observed = NULL;
        for (size_t i = 0; i < COUNT_OF(clocks); i++)
            clock_join(&observed, clock_layer(clocks[i], LAYER_OBSERVED + covered));
        clock_join_layer(&state->seen, LAYER_ORDERED_BY_SC, observed);
        clock_drop(observed);
    }
    if (scope >= SCOPE_GPU) {
        warp->block->launch->handovers += warp->block->awaits_other_block;
        warp->block->awaits_other_block = false;
    }
}

// The caller drops it.
static Clock *all_ordered(Clock *snapshot)
{
    Clock *all = clock_keep(clock_layer(snapshot, LAYER_ORDERED));
    clock_join(&all, clock_layer(snapshot, LAYER_ORDERED_BY_SC));
    return all;
}

void sc_release(CheckedWarp *warp, unsigned lane, Scope scope, Clock *now)
{
    LaneOrder *state = lane_order(warp, lane);
    Clock *all = all_ordered(now);
    for (Scope covered = SCOPE_CTA; covered <= scope; covered++) {
        clock_set_layer(&state->seen, LAYER_FENCED + covered, all);
        state->sc_fence_is_newest[covered] = warp->barriers + 1;
    }
    clock_drop(all);
}

// A lane's own fence since the last barrier stands for all that it knows of. Publishing only that lets this
// layer share its nodes with the ordinary release, so a program that fences in the usual place pays little.
void sc_publish(const CheckedWarp *warp, unsigned lane, Scope scope, Clock **published)
{
    const Clock *clocks[] = {lanes_clock(warp, lane), warp->seen, warp->block->seen};
    bool own_suffices = warp->lanes && warp->lanes[lane].sc_fence_is_newest[scope] == warp->barriers + 1;
    for (size_t i = 0; i < (own_suffices ? 1 : COUNT_OF(clocks)); i++)
        clock_join_layer(published, LAYER_FENCED + scope, clock_layer(clocks[i], LAYER_FENCED + scope));
}

void sc_observe(LaneOrder *state, Scope scope, const Clock *released)
{
    Clock *fenced = clock_layer(released, LAYER_FENCED + scope);
    if (fenced != clock_layer(released, LAYER_ORDERED))
        clock_join_layer(&state->seen, LAYER_OBSERVED + scope, fenced);
}

void sc_pass_on(CheckedWarp *warp, LaneOrder *state)
{
    for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++)
        clock_join_layer(&state->seen, LAYER_OBSERVED + scope,
                         clock_layer(state->awaiting[scope], LAYER_FENCED + scope));
    warp->block->awaits_other_block |= state->awaits_other_block;
}

LaneMask sc_unordered_lanes(const Viewer *viewer, unsigned lane, const Record *earlier, LaneMask lanes)
{
    return lanes_beyond_layer(viewer, lane, LAYER_ORDERED_BY_SC, earlier->actor, earlier->time, lanes);
}
