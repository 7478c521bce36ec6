// Strong accesses are where the order of threads shows. Here lanes that poll give way, and the schedule may
// switch to other warps.
#pragma once
#include "sim/exec/step.h"

// Between these two, after_strong_access only takes note, so that an instruction which runs a lane at a time
// counts once. The second says whether the lanes should give way.
void polling_begin_instruction(void);
bool polling_end_instruction(const Step *step);

// The lane of an atomic that goes next.
unsigned choose_lane(LaneMask left);

// The lanes of an __activemask() that reach it after the others.
LaneMask choose_late_lanes(const Step *step);
