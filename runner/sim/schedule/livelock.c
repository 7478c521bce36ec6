#include "sim/schedule/livelock.h"

enum {
    FIRST_HASHED_ROUND = 4,
    // For loops that count their tries or read the clock, and so never repeat a state. It is far above what
    // a loop with a limit on its tries would do.
    HOPELESS_POLLING_WORK = 20000000,
};

bool livelock_wants_state(const Livelock *livelock)
{
    uint64_t rounds = livelock->rounds;
    return rounds >= FIRST_HASHED_ROUND &&
           (rounds < STATES_REMEMBERED ||
            rounds - (UINT64_C(1) << (63 - __builtin_clzll(rounds))) < STATES_REMEMBERED);
}

static bool has_seen(Livelock *livelock, uint64_t state)
{
    for (unsigned i = 0; i < livelock->state_count; i++)
        if (livelock->states[i] == state)
            return true;
    if (livelock->state_count == STATES_REMEMBERED)
        livelock->state_count = 0;
    livelock->states[livelock->state_count++] = state;
    return false;
}

void livelock_end_round(Livelock *livelock, Round round)
{
    if (livelock->changes_seen != round.changes) {
        livelock->changes_seen = round.changes;
        livelock->rounds = livelock->polling_work = livelock->state_count = 0;
        livelock->repeats = livelock->is_stuck = false;
        return;
    }
    bool is_hashed = round.state && livelock_wants_state(livelock);
    livelock->repeats = round.anything_ran && is_hashed && has_seen(livelock, round.state);
    if (!is_hashed)
        livelock->state_count = 0;
    livelock->rounds++;
    livelock->polling_work = round.only_polled ? livelock->polling_work + round.work : 0;
    livelock->is_stuck =
        !round.anything_ran || livelock->repeats || livelock->polling_work > HOPELESS_POLLING_WORK;
}
