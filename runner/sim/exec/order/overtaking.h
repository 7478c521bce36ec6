// A thread does not wait for an atomic update whose result it ignores. So another thread's write can reach
// the location first, although it runs later, and the update is then applied to that value. Formally that is
// load buffering; it is the one form that can be had by computing the update again, since nothing has used
// what it read.
#pragma once
#include "sim/exec/order/history.h"

// For each store, once it has been made.
void overtaking_note_store(Store *store, const Step *step, unsigned lane);
void overtaking_note_fence(CheckedWarp *warp, unsigned lane, Scope scope);
void overtaking_forget_store(const Store *store);
void overtaking_forget_threads(void);

// Whether the lane's write may come before all the stores after `index`.
bool overtaking_is_possible(const Step *step, unsigned lane, const StoreHistory *history, unsigned index);

// False if running the lane earlier gives the same, so that a search need not try it.
bool overtaking_can_differ(const Step *step, const StoreHistory *history, unsigned index);

// Applies the stores after `index` to the value of `store`. `present` is the last of them, as memory had it.
void overtaking_redo(StoreHistory *history, unsigned index, const Store *store, Store *present);
