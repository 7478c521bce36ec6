// The numbers by which the judge asks for a policy. It includes this file too.
#pragma once

enum {
    SCHEDULE_FORWARD,
    SCHEDULE_REVERSED,
    SCHEDULE_IN_STEP,
    SCHEDULE_RANDOM,
    SCHEDULE_IN_STEP_REVERSED,
    SCHEDULE_STALE,
    SCHEDULE_STALE_REVERSED,
    SCHEDULE_OVERLAPPING,
    SCHEDULE_FRESH_THEN_STALE,
    SCHEDULE_FRESH_THEN_STALE_REVERSED,
    SCHEDULE_WEAK_RANDOM, // and later numbers, up to those below

    SCHEDULE_COPIES_AT_ONCE = 98,    // for witnesses of races with asynchronous copies
    SCHEDULE_NEWEST_TASK_FIRST = 99, // for witnesses of races between streams

    // These differ from the forward schedule only in that warps split, so a split explains what goes wrong.
    SCHEDULE_SPLIT_IN_HALF = 100,
    SCHEDULE_SPLIT_AT_RANDOM,
};
