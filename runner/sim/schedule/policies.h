// The fixed and the seeded random policies. A run names one by its schedule number.
#pragma once
#include "sim/schedule/numbers.h"
#include "sim/schedule/schedule.h"

Policy policy_forward;
Policy *policy_numbered(unsigned schedule);

// For a launch that runs a thread at a time: each thread has a random priority, which drops at a few random
// moments (Burckhardt and others, "A randomized scheduler with probabilistic guarantees of finding bugs").
// `moves` is about how many the launch makes.
void policy_priorities_reset(uint32_t moves);
Policy policy_priorities;
