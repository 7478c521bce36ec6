// Finds that a launch can never go on: either nothing changes any more, or values change but no branch ever
// sees a new one, as in a loop that counts its tries or has lost its `i++`.
#pragma once
#include "sim/exec/state.h"

// While this holds, every warp that can run must have its turn in each round.
bool progress_is_watched(const Launch *launch);

void progress_note_turn(Warp *warp);

// Ends the run if the launch loops without waiting for anything.
void progress_end_round(Launch *launch, bool anything_ran, uint64_t work);

// It can go on only if something outside it changes memory.
bool progress_is_stuck(const Launch *launch);

void progress_free(Launch *launch);
