// Why the threads of a stuck launch wait for ever.
#pragma once
#include "sim/exec/step.h"

// `waiting` is some of the threads that spin or, if none does, some that wait at a barrier.
void explain_spin(Finding *finding, const Step *waiting);
void explain_barrier_wait(Finding *finding, const Step *waiting);

static inline bool group_spins(const LaneGroup *group)
{
    return group->state != GROUP_AT_BARRIER && group->state != GROUP_AT_WARP_OP &&
           group->state != GROUP_AT_WARPGROUP;
}
