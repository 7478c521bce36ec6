#include "sim/schedule/policies.h"

#include "sim/base/support.h"
#include "sim/model/settings.h"

enum {
    // The first lanes to poll keep at it for a while, so that a wait with a limit on its tries runs out.
    POLLS_IN_A_LAUNCH = 2500,
    POLLS_IN_A_RUN = 8 * POLLS_IN_A_LAUNCH,
    // Threads that back off and try again would stay in step for ever if every chance to switch were taken.
    SWITCHES_IN_STEP = 256,
    // These bound what switching costs in a long run.
    READ_SWITCHES_IN_A_LAUNCH = 8192,
    RESTS_IN_A_LAUNCH = 32,
    KERNEL_PAUSES_IN_A_LAUNCH = 256,
    EAGER_HOST_SWITCHES = 4096,
};

static uint64_t asked_in_launch[CHOICE_KIND_COUNT], asked_in_run[CHOICE_KIND_COUNT];

static bool is_among_first(uint64_t asked[], ChoiceKind kind, uint64_t limit)
{
    return asked[kind]++ < limit;
}

static uint32_t begin_launch(LaunchMode mode)
{
    for (ChoiceKind kind = 0; kind < CHOICE_KIND_COUNT; kind++)
        asked_in_launch[kind] = 0;
    return mode;
}

// The same seed and schedule number give the same series.
static uint32_t draw(uint32_t bound)
{
    static uint64_t draws;
    uint64_t series = hash_mix(hash_mix(1, settings.seed), settings.schedule);
    return (uint32_t)((hash_mix(hash_mix(series, ++draws), series) >> 32) * bound >> 32);
}

static bool one_in(uint32_t chances)
{
    return draw(chances) == 0;
}

// Blocks, warps and lanes go in order, and device work starts as late as is allowed.
uint32_t policy_forward(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_LAUNCH_MODE:
        return begin_launch(candidates->usual);
    case CHOICE_KEEP_POLLING:
        return is_among_first(asked_in_launch, kind, POLLS_IN_A_LAUNCH) &&
               is_among_first(asked_in_run, kind, POLLS_IN_A_RUN);
    default:
        return candidates->usual;
    }
}

// The opposite: the last goes first, and device work starts at once.
static uint32_t policy_reversed(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_REVERSE_LAUNCH:
    case CHOICE_SWITCH_HOST:
        return true;
    case CHOICE_LANE:
        return candidates->count - 1;
    case CHOICE_TASK:
        return 0;
    case CHOICE_DEVICE_TURNS:
        return DEVICE_TURNS_ALL;
    case CHOICE_HOST_THREAD:
        return candidates->newest;
    case CHOICE_STALL_QUERY:
        return false;
    default:
        return policy_forward(kind, candidates);
    }
}

static uint32_t policy_random(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_LAUNCH_MODE:
        return begin_launch(candidates->usual);
    case CHOICE_BLOCKS_TOGETHER:
        return candidates->count - 1;
    case CHOICE_FIRST_BLOCK:
    case CHOICE_FIRST_WARP:
    case CHOICE_LANE:
    case CHOICE_SWITCH_AFTER_WRITE:
    case CHOICE_TASK:
    case CHOICE_HOST_THREAD:
        return draw(candidates->count);
    case CHOICE_SWITCH_AFTER_READ:
        return is_among_first(asked_in_launch, kind, READ_SWITCHES_IN_A_LAUNCH) && one_in(2);
    case CHOICE_REST:
        return one_in(4) && is_among_first(asked_in_launch, kind, RESTS_IN_A_LAUNCH) ? draw(candidates->count)
                                                                                     : 0;
    case CHOICE_DEVICE_TURNS:
        return one_in(3) ? 1 + draw(DEVICE_TURNS_ALL - 1) : DEVICE_TURNS_NONE;
    case CHOICE_SWITCH_HOST:
        return one_in(is_among_first(asked_in_run, kind, EAGER_HOST_SWITCHES) ? 3 : 64);
    case CHOICE_YIELD_ATOMIC:
        return one_in(8);
    case CHOICE_KEEP_POLLING:
    case CHOICE_STALL_QUERY:
    case CHOICE_HURRY_SLEEP:
        return false;
    default:
        return candidates->usual;
    }
}

// Warps switch at every chance, which is what two locks taken in two orders need.
static uint32_t policy_in_step(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_SWITCH_AFTER_WRITE:
        return is_among_first(asked_in_launch, kind, SWITCHES_IN_STEP) || one_in(2);
    case CHOICE_SWITCH_AFTER_READ:
        return is_among_first(asked_in_launch, kind, READ_SWITCHES_IN_A_LAUNCH);
    case CHOICE_FIRST_BLOCK:
    case CHOICE_FIRST_WARP:
    case CHOICE_LANE:
    case CHOICE_REST:
    case CHOICE_KEEP_POLLING:
        return policy_forward(kind, candidates);
    default:
        return policy_random(kind, candidates);
    }
}

// Of two threads that read a value and then write, this lets the other one write last.
static uint32_t policy_in_step_reversed(ChoiceKind kind, const Candidates *candidates)
{
    bool reverses = kind == CHOICE_REVERSE_LAUNCH || kind == CHOICE_LANE;
    return (reverses ? policy_reversed : policy_in_step)(kind, candidates);
}

// A read sees the oldest store that it may, which shows a missing release or acquire at any size. Once that
// has been tried, some see the next store, so that values that belong together come from two rounds of
// writes.
static uint32_t stale(Policy *order, ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_LAUNCH_MODE:
        return begin_launch(MODE_WEAK_WARPS);
    case CHOICE_STORE_READ:
        return candidates->count - 1 - (candidates->oldest_was_read && one_in(3));
    case CHOICE_KEEP_POLLING:
        return false;
    default:
        return order(kind, candidates);
    }
}

static uint32_t policy_stale(ChoiceKind kind, const Candidates *candidates)
{
    return stale(policy_forward, kind, candidates);
}

static uint32_t policy_stale_reversed(ChoiceKind kind, const Candidates *candidates)
{
    return stale(policy_reversed, kind, candidates);
}

// A thread that looks at a flag only once must see it set, to go on and read the stale data.
static uint32_t fresh_then_stale(Policy *order, ChoiceKind kind, const Candidates *candidates)
{
    return kind == CHOICE_STORE_READ && candidates->is_first_access ? 0 : stale(order, kind, candidates);
}

static uint32_t policy_fresh_then_stale(ChoiceKind kind, const Candidates *candidates)
{
    return fresh_then_stale(policy_forward, kind, candidates);
}

static uint32_t policy_fresh_then_stale_reversed(ChoiceKind kind, const Candidates *candidates)
{
    return fresh_then_stale(policy_reversed, kind, candidates);
}

// The host queues all that it can, and then the kernels of different streams take turns.
static uint32_t policy_overlapping(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_PAUSE_KERNEL:
        return is_among_first(asked_in_launch, kind, KERNEL_PAUSES_IN_A_LAUNCH);
    case CHOICE_BLOCKS_TOGETHER:
    case CHOICE_DEVICE_TURNS:
    case CHOICE_TASK:
        return policy_forward(kind, candidates);
    default:
        return policy_in_step(kind, candidates);
    }
}

static uint32_t policy_weak_random(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_LAUNCH_MODE:
        return begin_launch(MODE_WEAK_WARPS);
    case CHOICE_STORE_READ:
    case CHOICE_STORE_BEFORE:
        return one_in(3) ? draw(candidates->count) : 0;
    case CHOICE_REST: // If all rest at once, the launch seems idle, and a writer then runs on without
                      // switching.
        return (settings.schedule % 2 ? policy_forward : policy_random)(kind, candidates);
    case CHOICE_PAUSE_KERNEL:
        return is_among_first(asked_in_launch, kind, KERNEL_PAUSES_IN_A_LAUNCH) && one_in(2);
    default:
        return policy_random(kind, candidates);
    }
}

static uint32_t policy_newest_task_first(ChoiceKind kind, const Candidates *candidates)
{
    return kind == CHOICE_TASK ? candidates->count - 1 : policy_forward(kind, candidates);
}

static uint32_t policy_copies_at_once(ChoiceKind kind, const Candidates *candidates)
{
    return kind == CHOICE_COPY_AT_ONCE ? true : policy_forward(kind, candidates);
}

static uint32_t policy_split(ChoiceKind kind, const Candidates *candidates)
{
    if (kind != CHOICE_SPLIT_WARP)
        return policy_forward(kind, candidates);
    return settings.schedule == SCHEDULE_SPLIT_IN_HALF ? candidates->count / 2 : draw(candidates->count);
}

Policy *policy_numbered(unsigned schedule)
{
    if (schedule >= SCHEDULE_SPLIT_IN_HALF)
        return policy_split;
    if (schedule == SCHEDULE_COPIES_AT_ONCE)
        return policy_copies_at_once;
    if (schedule == SCHEDULE_NEWEST_TASK_FIRST)
        return policy_newest_task_first;
    static Policy *const POLICIES[] = {
        [SCHEDULE_FORWARD] = policy_forward,
        [SCHEDULE_REVERSED] = policy_reversed,
        [SCHEDULE_IN_STEP] = policy_in_step,
        [SCHEDULE_RANDOM] = policy_random,
        [SCHEDULE_IN_STEP_REVERSED] = policy_in_step_reversed,
        [SCHEDULE_STALE] = policy_stale,
        [SCHEDULE_STALE_REVERSED] = policy_stale_reversed,
        [SCHEDULE_OVERLAPPING] = policy_overlapping,
        [SCHEDULE_FRESH_THEN_STALE] = policy_fresh_then_stale,
        [SCHEDULE_FRESH_THEN_STALE_REVERSED] = policy_fresh_then_stale_reversed,
    };
    return schedule < COUNT_OF(POLICIES) ? POLICIES[schedule] : policy_weak_random;
}

enum { PRIORITY_DROPS = 3, LONGEST_TURN = 64 };

static struct {
    uint64_t salt;
    uint32_t moves_made, drops[PRIORITY_DROPS];
    uint64_t last_thread;
    uint32_t turn_length;
    LIST(uint64_t) dropped; // threads, the lowest last
    uint32_t stale_one_in;
} priorities;

void policy_priorities_reset(uint32_t moves)
{
    priorities.salt = draw(UINT32_MAX);
    priorities.moves_made = priorities.turn_length = priorities.dropped.count = 0;
    for (size_t i = 0; i < PRIORITY_DROPS; i++)
        priorities.drops[i] = draw(moves + 1);
    priorities.stale_one_in = 2U << draw(5);
}

static uint64_t priority_of(uint64_t thread)
{
    for (size_t i = priorities.dropped.count; i--;)
        if (priorities.dropped.items[i] == thread)
            return UINT32_MAX - i;
    return hash_mix(hash_mix(priorities.salt, thread), priorities.salt) | UINT64_C(1) << 63;
}

static uint32_t highest_priority(const Candidates *candidates)
{
    uint32_t best = 0;
    uint64_t highest = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        uint64_t priority = priority_of(candidates->moves[i].thread);
        if (priority > highest)
            best = i, highest = priority;
    }
    uint64_t thread = candidates->moves[best].thread;
    priorities.turn_length = thread == priorities.last_thread ? priorities.turn_length + 1 : 0;
    priorities.last_thread = thread;
    // A thread that counts while it waits never repeats a state, and must not starve the others.
    bool drops = priorities.turn_length == LONGEST_TURN;
    for (size_t i = 0; i < PRIORITY_DROPS; i++)
        drops |= priorities.drops[i] == priorities.moves_made;
    if (drops)
        *LIST_ADD(priorities.dropped) = thread;
    priorities.moves_made++;
    return best;
}

uint32_t policy_priorities(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_LAUNCH_MODE:
        return MODE_THREADS;
    case CHOICE_THREAD:
        return highest_priority(candidates);
    case CHOICE_STORE_READ:
    case CHOICE_STORE_BEFORE:
        return one_in(priorities.stale_one_in) ? draw(candidates->count) : 0;
    default:
        return candidates->usual;
    }
}
