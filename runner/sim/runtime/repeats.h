// Spares a timing loop most of its launches.
//
// A cycle is a few kernels and fills in one stream that have just run, and that would do exactly the same if
// they ran again. While the program repeats the cycle, its tasks are finished without being run, and are
// owed. Each complete round makes the round before it needless: it makes the same accesses, later in the same
// stream. What is still owed is really run, as of its own time, before anything else uses memory. So the
// checker sees the last round's accesses, and no result is ever made up.
#pragma once
#include "sim/runtime/tasks.h"

// The task starts. True if it repeats the cycle, and is to be finished without running.
bool repeats_defer(Task *task);

// A kernel, before its launch is freed, or a fill has run.
void repeats_note_end(Task *task);

// The host touches pinned or managed memory, or has waited and so may.
void repeats_note_host_turn(void);

// Runs what is owed and forgets the cycle, because memory is about to change in some other way.
void repeats_settle(void);

uint64_t repeats_launches_reused(void);
