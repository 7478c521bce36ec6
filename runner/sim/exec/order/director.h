// Directs a launch in which a few threads, the players, are moved on purpose: by the learner, or to put the
// two accesses of a race in a given order. Every access is a step. The other threads keep to a plain base
// order. They wait for a player whose turn it is, unless another of the learner's players waits for them
// alone.
#pragma once
#include "sim/exec/order/cast.h"

// Whether the settings ask for the launch to be directed.
bool director_wants(const Launch *launch);

// Returns when the launch has ended, or must go on a warp at a time.
void director_run(Launch *launch);

LaneMask director_hold(const Step *step);

// Reading what the launch never writes is no step, since no order can change it.
bool director_is_input(const Launch *launch, const Allocation *allocation);

// Nor is a plain access to heap memory that only this thread has used.
bool director_is_private(const Step *step, unsigned lane, const Allocation *allocation);

// Whether the settings name a race on this allocation.
bool director_follows(const Allocation *allocation);

// The lanes have polled in vain. True if they should give way.
bool director_note_vain_poll(const Step *step);

// The store that a player's access was told to read or follow, the newest first; 0 for any other access.
#define OPTION_OLDEST UINT32_MAX
uint32_t director_take_option(void);
