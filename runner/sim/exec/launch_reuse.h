// What the runtime must know of a finished launch before it takes a later one for a repeat of it.
#pragma once
#include "sim/exec/launch.h"

// Whether all that it did follows from its parameters and its launch_use allocations, and changed only those.
bool launch_is_repeatable(const Launch *launch);

uint64_t launch_instructions(const Launch *launch);
