// A race may have a tensor-core load or store, or an mbarrier operation, on one side. Those do not go through
// weak memory, and the first waits for its whole warp, so the player's step is logged from their events.
#pragma once
#include "sim/exec/order/cast.h"

void unstepped_accesses_follow(Cast *followed);
