// The systematic policy: it leads attempt after attempt at one launch through every order that can matter,
// those with the fewest preemptions and stale reads first.
#pragma once
#include "sim/schedule/schedule.h"

void systematic_begin(void);
void systematic_end(void);

// Prepares the next attempt; false if none is left, or the launch has too many threads for this.
bool systematic_next_attempt(void);
Policy policy_systematic;

// The move just chosen has been made. `source`: how many moves had been made once the store that it read was
// there.
void systematic_note_move(uint32_t source, bool wrote);

// No order has been left out so far.
bool systematic_is_complete(void);
uint32_t systematic_preemptions(void); // in the last attempt
