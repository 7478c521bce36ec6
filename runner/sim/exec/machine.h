// The old names, until the scheduler's files have moved to the new ones.
#pragma once
#include "sim/exec/instructions.h"
#include "sim/exec/scheduling.h"

typedef CallFrame Frame;
typedef KernelCode Kernel;
typedef LaneGroup Group;
#define derailed sync_fault
#define tally_launch(launch) counts_launch_end(&(launch)->counts, (launch)->checked->handovers)
