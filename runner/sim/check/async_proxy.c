#include "sim/check/async_proxy.h"

AsyncId check_async_begin(CheckedWarp *warp)
{
    static AsyncId last;
    if (last == INT32_MAX)
        sim_stop_at_limit("The program starts more than two billion asynchronous operations.", false);
    warp->logged_site = NO_SITE;
    return ++last;
}

void check_async_wait(CheckedWarp *warp, LaneMask lanes, AsyncId id)
{
    Clock *complete = NULL;
    clock_raise(&complete, async_key(async_time(id)), 1);
    check_acquire(warp, lanes, complete);
    clock_drop(complete);
}

bool check_async_is_complete(AsyncId id, CheckedWarp *warp, unsigned lane)
{
    Viewer viewer = viewer_of_warp(warp);
    return !unordered_lanes(&viewer, lane, warp->actor, async_time(id), 1);
}

// What precedes the fence goes into a layer of the lane's clock, and so reaches every thread that follows.
void check_restricted_fence(CheckedWarp *warp, LaneMask lanes, FenceMode mode, Space space)
{
    EACH_LANE (lane, lanes) {
        Clock *now = lane_snapshot(warp, lane), *ordered = clock_layer(now, LAYER_ORDERED);
        Clock **seen = &lane_order(warp, lane)->seen;
        if (mode == FENCE_MBARRIER_INIT)
            clock_join_layer(seen, LAYER_MBARRIERS_FENCED, ordered);
        if (mode == FENCE_PROXY_ASYNC && space != SPACE_GLOBAL)
            clock_join_layer(seen, proxy_fence_layer(true), ordered);
        if (mode == FENCE_PROXY_ASYNC && space != SPACE_SHARED)
            clock_join_layer(seen, proxy_fence_layer(false), ordered);
        clock_drop(now);
    }
}
