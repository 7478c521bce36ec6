// The plain order that a directed launch keeps to: all threads in lockstep, or one after another.
#pragma once
#include "sim/exec/order/cast.h"

// Held lanes that move together: a group without its players, or one player.
typedef struct {
    Warp *warp;
    LaneGroup group;
    ThreadPlayer *player;
} Mover;

typedef struct {
    const Mover *items; // valid until the next call
    size_t count;
} Movers;

// Those whose turn it is: in lockstep all that stand at the earliest instruction, else one thread.
Movers base_order_movers(const Launch *launch, Cast *cast);

// The same, among a few warps that lie next to each other.
Movers base_order_movers_among(Warp *warps, size_t count, Cast *cast);

// Gives its turn to a mover that is no player.
bool base_order_move(const Mover *mover);
