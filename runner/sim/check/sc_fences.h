// fence.sc, which __threadfence() is, orders more than a release and an acquire do. Take one such fence that
// happens before a signal, in any thread, and another that happens after a read of that signal. The signal
// fixes the order of the two fences, and the first synchronises with the second (PTX ISA 8.9.3, 8.9.4).
//
// What this adds travels in a clock's other layers, so barriers pass it on as they do the rest:
//
//     fence -> LAYER_FENCED -> signal -> LAYER_OBSERVED -> fence -> LAYER_ORDERED_BY_SC
#pragma once
#include "sim/check/records.h"

// The two halves of a fence. `now` is the lane's snapshot.
void sc_acquire(CheckedWarp *warp, unsigned lane, Scope scope);
void sc_release(CheckedWarp *warp, unsigned lane, Scope scope, Clock *now);

// Adds to what a strong write publishes at that scope.
void sc_publish(const CheckedWarp *warp, unsigned lane, Scope scope, Clock **published);

// For a clock that a lane acquires at that scope, other than by fence.sc.
void sc_observe(LaneOrder *state, Scope scope, const Clock *released);

// Before a barrier: what the lane has read and not acquired, a fence after the barrier may acquire.
void sc_pass_on(CheckedWarp *warp, LaneOrder *state);

// As unordered_lanes, for what only these fences order.
LaneMask sc_unordered_lanes(const Viewer *viewer, unsigned lane, const Record *earlier, LaneMask lanes);
