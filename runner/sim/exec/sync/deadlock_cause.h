// Why the threads of a stuck launch wait for ever.
#pragma once
#include "sim/exec/step.h"

// `waiting` is some of the threads that spin or, if none does, some that wait at a barrier.
void explain_spin(Finding *finding, const Step *waiting);
void explain_barrier_wait(Finding *finding, const Step *waiting);

// These give false, and say nothing, unless that is why the launch is stuck.
bool explain_register_wait(Finding *finding, const Block *block);
bool explain_mbarrier_wait(Finding *finding, const Launch *launch);

static inline bool group_spins(const LaneGroup *group)
{
    return group->state == GROUP_READY || group->state == GROUP_YIELDED || group->state == GROUP_HELD;
}
