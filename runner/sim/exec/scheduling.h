// Which lanes run next, and whether a launch still makes progress.
#pragma once
#include "sim/exec/step.h"

// groups.c: a running group is out of its warp's list.
void warp_put(Warp *warp, LaneGroup group);
bool warp_take_next(Warp *warp, LaneGroup *group, uint32_t *meeting_pc);
bool warp_wake(Warp *warp, GroupState state);
bool warp_has(const Warp *warp, GroupState state);

// interpret.c
void warp_run(Warp *warp);

// stillness.c
bool stillness_is_probing(const Launch *launch);
void stillness_note_warp(Warp *warp);
void stillness_end_round(Launch *launch, bool anything_ran, uint64_t work);

// replay.c
bool replay_traces(Warp *warp);
LaneMask replay_step(const Step *step); // gives the lanes to hold back
bool replay_give_up(Launch *launch);
void replay_block_ends(const Block *block);
