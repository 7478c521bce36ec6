#include "sim/check/causality.h"

#include "sim/check/order.h"

bool moment_happens_before(Moment moment, CheckedWarp *warp, unsigned lane)
{
    Viewer viewer = viewer_of_warp(warp);
    return !moment.actor || !unordered_lanes(&viewer, lane, moment.actor, moment.time, 1U << moment.lane);
}

bool lane_has_release_fence(const CheckedWarp *warp, unsigned lane)
{
    return warp->lanes && warp->lanes[lane].fenced[SCOPE_CTA];
}
