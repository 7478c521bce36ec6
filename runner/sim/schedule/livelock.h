// Finds that some threads can never go on unless something outside them changes. A launch has one of these,
// and the host threads share one.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { STATES_REMEMBERED = 64 };

typedef struct {
    uint64_t changes_seen;
    uint64_t rounds, polling_work; // since the last change
    uint64_t states[STATES_REMEMBERED];
    unsigned state_count;
    bool repeats;  // they have come back to an earlier state
    bool is_stuck; // ... or nobody can run, or they have only polled for a very long time
} Livelock;

// Everyone has had a turn.
typedef struct {
    uint64_t changes; // a count that goes up when a value changes, or a thread starts or ends
    bool anything_ran;
    bool only_polled;
    uint64_t work;  // instructions, or their worth
    uint64_t state; // a hash of all their registers; 0 if it is not known
} Round;

void livelock_end_round(Livelock *livelock, Round round);

// Hashing is slow, so it covers a window of rounds each time that their number has doubled.
bool livelock_wants_state(const Livelock *livelock);

// No change since the last round, which had none either.
static inline bool livelock_is_idle(const Livelock *livelock, uint64_t changes)
{
    return livelock->rounds && livelock->changes_seen == changes;
}
