// Which lanes and blocks run next.
#pragma once
#include "sim/exec/step.h"

// groups.c: a running group is out of its warp's list.
void warp_put(Warp *warp, LaneGroup group);
bool warp_take_next(Warp *warp, LaneGroup *group, uint32_t *meeting_pc);
bool warp_wake(Warp *warp, GroupState state);
void warp_wake_lanes(Warp *warp, LaneMask lanes); // that are held
bool group_is_behind(const LaneGroup *a, const LaneGroup *b);
bool warp_has(const Warp *warp, GroupState state);

// interpret.c
void warp_run(Warp *warp);

// rounds.c
void launch_name_allocations(const Launch *launch); // after the parameters that point into them
bool launch_admit(Launch *launch, size_t wanted);   // starts blocks until so many are resident; false if none
LaunchState launch_run_rounds(Launch *launch);

// launch.c
uint64_t launch_thread_count(const Launch *launch);
bool launch_fits_stepping(const Launch *launch);
void launches_restart(Launch *const *launches, size_t count); // as new launches that follow the old ones
