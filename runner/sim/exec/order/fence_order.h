// The order of fence.sc operations (PTX ISA 8.9.3). It is not the order in which they run: two fences are
// ordered only once what threads have read requires it. That way a read may be stale whenever some order of
// the fences allows it, and a search need not try each order.
#pragma once
#include "sim/check/causality.h"

typedef unsigned __int128 FenceSet;

// Those that come before the lane's present, as far as is settled.
FenceSet fences_before(CheckedWarp *warp, unsigned lane);

// False if there is no room for another; fences_forget makes room.
bool fences_have_room(void);
void fences_forget(void);

// Adds the fence that the lane ran at `moment`, and gives it as a set of one. One that `is_for_block` is
// ordered only with the fences of its own block, and as they run.
FenceSet fence_add(CheckedWarp *warp, Moment moment, bool is_for_block);

// The fences together with all that come before them.
FenceSet fences_and_earlier(FenceSet set);

// An access that follows `earlier` is coherence-ordered before one that precedes `later`.
void fences_order(FenceSet earlier, FenceSet later);
