// Where accesses stand in the program's text and in its loops. Instructions keep their source order.
#pragma once
#include "sim/check/sync_log.h"

// Negative if a thread that leaves `barrier` comes to site `a` before `b`, positive if to `b` first, and 0 if
// they are the same. What stands above the barrier is reached in a loop's next round. `barrier` may be
// NO_SITE.
int code_order_after(SiteId barrier, SiteId a, SiteId b);

// Whether both are in a loop that has no barrier in its body. Either can then be from the earlier round.
bool share_loop_without_barrier(const ThreadAccess sides[2]);

// The round, from 1, that each access is in, of the innermost loop around both. Rounds are counted by a
// barrier in the loop's body; both are 0 if it has none, or if there is no such loop.
void loop_rounds(const ThreadAccess sides[2], int rounds[2]);
