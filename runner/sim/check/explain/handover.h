// A handover is how one thread passes data to another without a barrier that both wait at: access, release,
// signal, observation, acquire, access. These find the attempts at one in a launch's log.
#pragma once
#include "sim/check/sync_log.h"

// A release or an acquire: a fence, or the signal or observation itself.
typedef struct {
    const SyncEvent *event; // NULL if there is none
    bool is_borrowed; // a fence.sc of the thread that makes the access, with a barrier between it and the
                      // signal
    bool is_narrow;   // its scope does not reach the other thread
} HandoverSide;

typedef struct {
    const SyncEvent *signal, *observation; // NULL if there is no handover
    HandoverSide release, acquire;
    Scope needed;
} Handover;

// The most complete handover from one access to the other, on a word other than `data`.
Handover handover_between(const ThreadAccess *from, const ThreadAccess *to, uint64_t data);

// One that `to` comes after, but whose signal does not wait for `from`. Only `signal` and `observation` are
// set.
Handover handover_without_barrier(const ThreadAccess *from, const ThreadAccess *to,
                                  uint64_t data); // by another thread
Handover handover_too_early(const ThreadAccess *from, const ThreadAccess *to,
                            uint64_t data); // before the access

// 0 if nothing is wrong with it; more, the more is missing.
unsigned handover_gaps(const Handover *handover);

// Whether the barrier stands next to a wait for other blocks, as those within a grid-wide barrier do.
bool barrier_adjoins_wait(const CheckedLaunch *launch, const SyncEvent *barrier);

// The last read with which the thread, or else its block, waited before the access; or NULL.
const SyncEvent *last_wait_before(const ThreadAccess *side);

// The attempt to take a lock after which the thread went on without having taken it, or NULL.
const SyncEvent *lock_not_taken(const ThreadAccess *side, const ThreadAccess *other);

// The update of a counter that gave both threads the same number, or NULL.
const SyncEvent *repeated_ticket(const ThreadAccess *a, const ThreadAccess *b);
