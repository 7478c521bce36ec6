// The fixed and the seeded random policies. A run names one by its schedule number.
#pragma once
#include "sim/schedule/schedule.h"

enum {
    SCHEDULE_FORWARD,
    SCHEDULE_REVERSED,
    SCHEDULE_IN_STEP,
    SCHEDULE_RANDOM,
    SCHEDULE_STALE = SCHEDULE_RANDOM + 2,
    SCHEDULE_STALE_REVERSED,
    SCHEDULE_OVERLAPPING,
    SCHEDULE_WEAK_RANDOM, // and later numbers, up to those below

    SCHEDULE_COPIES_AT_ONCE = 98,    // for witnesses of races with asynchronous copies
    SCHEDULE_NEWEST_TASK_FIRST = 99, // for witnesses of races between streams

    // These differ from the forward schedule only in that warps split, so a split explains what goes wrong.
    SCHEDULE_SPLIT_IN_HALF = 100,
    SCHEDULE_SPLIT_AT_RANDOM,
};

Policy policy_forward;
Policy *policy_numbered(unsigned schedule);

// For a launch that runs a thread at a time: each thread has a random priority, which drops at a few random
// moments (Burckhardt and others, "A randomized scheduler with probabilistic guarantees of finding bugs").
// `moves` is about how many the launch makes.
void policy_priorities_reset(uint32_t moves);
Policy policy_priorities;
