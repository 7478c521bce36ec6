// The interpreter runs the lanes that are furthest behind first, so lanes that parted meet again only if the
// code is laid out in the order of its control flow. -G code is. An optimiser moves blocks elsewhere, and
// each warp-wide access after such a block would be counted as two.
#pragma once
#include "sim/ptx/ptx.h"

// Lays out a decoded function so that every jump goes forward, but for one at the end of each loop. It must
// not have run yet. A second call does nothing.
void block_order_restore(PtxFunction *function);
