// Searches the orders of some launches by running them again and again in this process, with memory put back
// each time. That is a hundred times faster than a new process for each order. What it finds is only a list
// of scripts: a verdict comes from running each of those in a process of its own.
#pragma once
#include "sim/exec/state.h"

// Whether the settings ask for a search of this launch, which has not begun to run.
bool search_wants(const Launch *launch);

// Answers CHOICE_LAUNCH_MODE for such a launch, so that the answer is in the scripts.
LaunchMode search_choose_mode(void);

// Leaves the launches at the end of one order that went well. If none did, or one had a fault, it ends the
// run.
void search_launches(Launch *const *launches, size_t count);

// A launch that is being searched is about to touch the allocation.
void search_save_memory(Allocation *allocation);
