// Hashes of what a thread holds, to tell that it has been in the same state before. Registers whose values
// cannot matter are left out, so a loop is seen to repeat at once.
#pragma once
#include "sim/exec/step.h"

typedef enum {
    STATE_LIVE,    // all that the thread will use
    STATE_CONTROL, // all that its branches and load addresses will use
    STATE_PART_COUNT
} StatePart;

// Of lanes that are about to run the step's instruction. It covers their calls and their local memory.
uint64_t thread_state(const Step *step, StatePart part);

// Whether what the lanes do from here on may depend on their place in the launch.
bool thread_may_use_its_index(const Step *step);
