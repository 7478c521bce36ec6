// The tensor cores, as the rest of the interpreter sees them.
#pragma once
#include "sim/exec/step.h"

// False if it has put the lanes back, to wait for the rest of their warp or warpgroup.
bool exec_matrix(const Step *step);

// The same for lanes that have waited for the rest of their warp. It reports lanes that have not come.
void matrix_complete(Warp *warp, LaneGroup group);

// Goes before each instruction of a warp whose `wgmma_in_flight` is set.
void matrix_check_registers(const Step *whole);

// True if a stuck launch has a warpgroup of which only some warps execute a wgmma, which it has reported.
bool matrix_report_deadlock(Launch *launch);

void matrix_block_finish(Block *block);
