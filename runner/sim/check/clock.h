// A vector clock: for each key, the time before which all its accesses are known to be ordered.
// Clocks are immutable, counted and share structure, so a copy is free and a join costs only what differs.
// NULL is the empty clock.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct Clock Clock;

Clock *clock_keep(Clock *clock);
void clock_drop(Clock *clock);

uint32_t clock_get(const Clock *clock, uint64_t key);
bool clock_includes(const Clock *clock, const Clock *part);

// These replace *clock, and borrow `other`.
void clock_assign(Clock **clock, Clock *other);
void clock_join(Clock **clock, Clock *other);
void clock_raise(Clock **clock, uint64_t key, uint32_t time);

// A clock can carry further clocks with it, which every join merges layer by layer. clock_get and
// clock_includes read only the first.
enum {
    LAYER_ORDERED,
    LAYER_ORDERED_BY_SC,
    LAYER_PROXY_FENCED_SHARED, // by fence.proxy.async
    LAYER_PROXY_FENCED_GLOBAL,
    LAYER_MBARRIERS_FENCED, // by fence.mbarrier_init
    LAYER_FENCED,           // this and the next stand for one layer for each Scope: see sc_fences.h
    LAYER_OBSERVED = LAYER_FENCED + 8
};

// These borrow: one layer as a clock of its own, and the clock without that layer and those above it.
Clock *clock_layer(const Clock *clock, unsigned layer);
Clock *clock_below(Clock *clock, unsigned layer);

// `part` has only its first layer.
void clock_set_layer(Clock **clock, unsigned layer, Clock *part);
void clock_join_layer(Clock **clock, unsigned layer, Clock *part);
