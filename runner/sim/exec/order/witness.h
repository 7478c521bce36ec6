// Reduces the log of steps to the few that explain a run: the report's "steps" (docs/simulator-protocol.md).
#pragma once
#include "sim/exec/order/director.h"

// At the end of the run, report the steps around the two accesses of the cast's race, if it has one.
void witness_follow_race(const Cast *followed);

// At the end of the run, report the steps of the launches that ran a thread at a time.
void witness_follow_threads(void);
