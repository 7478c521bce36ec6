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
