// Counts the kernels and copies that are free to overlap a kernel. Only useful work counts: that whose result
// is read later by the host, by the driver or by other useful work. So an idle kernel in a second stream
// gains nothing.
#pragma once
#include "sim/runtime/tasks.h"

void overlap_note_start(const Task *task); // of a kernel or a copy

// `allocation` is NULL for pageable memory, whose readers we do not see.
void overlap_note_use(const Task *task, Allocation *allocation, bool writes);

// The host or a driver needs what has been written to the allocation so far.
void overlap_note_needed(Allocation *allocation);

void overlap_add_measures(void);
