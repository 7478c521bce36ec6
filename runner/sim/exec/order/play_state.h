// What the learner sees of a directed launch: the report's "play" (docs/simulator-protocol.md).
#pragma once
#include "sim/exec/order/director.h"

// Values written from here on count as changed.
void play_state_begin_move(void);

// `offers_moves`: the learner is to choose.
void play_state_report(const Launch *launch, const Cast *cast, bool offers_moves);

// Whether the next step of a held player may see several values.
bool play_state_has_choice(const ThreadPlayer *player);
