#include "sim/runtime/scheduler.h"

#include "sim/exec/launch.h"
#include "sim/report/findings.h"
#include "sim/runtime/players.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/status.h"
#include "sim/runtime/tasks.h"
#include "sim/schedule/coverage.h"
#include "sim/schedule/livelock.h"

enum {
    SLICE_STEPS = 1 << 18,
    EARLY_TURNS = 256, // how long the device may run ahead of a host that could go on
    // What a poll counts for, against the limit on polling in vain.
    CALL_POLL_WORK = 100,
    MEMORY_POLL_WORK = 64,
    SPIN_WATCH_PATIENCE = 8,
    LOOKS_PER_POLL = 32, // a switch costs far more than a look, and a busy loop can look like a spin
};

// How far the clock moves in a turn while somebody has a deadline, so that it comes even if others never
// rest.
enum { WORKING_TURN_NS = 100000, POLLING_TURN_NS = 1000000, HOST_POLL_NS = 10000 };

static uint64_t spent_steps, slice_steps, passed_ns;
static uint64_t changes; // that a polling thread may be waiting for
static Livelock polling;

static uint64_t steps_so_far(void)
{
    return spent_steps + (uint64_t)((int64_t)slice_steps - hot.steps_left);
}

uint64_t time_now(void)
{
    return passed_ns + steps_so_far() + device_nanoseconds();
}

void time_pass(uint64_t nanoseconds)
{
    passed_ns += nanoseconds;
}

void scheduler_note_progress(void)
{
    changes++;
}

bool scheduler_can_run(const HostThread *thread)
{
    const Wait *wait = thread->wait;
    if (!wait)
        return true;
    return (wait->is_over && wait->is_over(wait->subject)) ||
           (wait->deadline != NO_DEADLINE && wait->deadline <= time_now());
}

static uint64_t earliest_deadline(void)
{
    uint64_t earliest = NO_DEADLINE;
    for (size_t i = 0; i < live_threads.count; i++) {
        const Wait *wait = live_threads.items[i]->wait;
        if (wait && wait->deadline < earliest)
            earliest = wait->deadline;
    }
    return earliest;
}

static bool jump_to_deadline(void)
{
    uint64_t deadline = earliest_deadline(), now = time_now();
    if (deadline == NO_DEADLINE)
        return false;
    if (deadline > now)
        time_pass(deadline - now);
    return true;
}

// The candidates go round from the running thread, which comes last, so that nobody starves.
static HostThread *pick_thread(bool keeps_turn)
{
    static ThreadList ready;
    size_t count = live_threads.count, from = 0, newest = 0;
    while (from + 1 < count && live_threads.items[from] != running)
        from++;
    Candidates candidates = {0};
    ready.count = 0;
    for (size_t i = 1; i <= count; i++) {
        size_t at = (from + i) % count;
        if (!scheduler_can_run(live_threads.items[at]))
            continue;
        if (at >= newest)
            newest = at, candidates.newest = ready.count;
        *LIST_ADD(ready) = live_threads.items[at];
    }
    if (ready.count <= 1)
        return ready.count ? ready.items[0] : NULL;
    // When a thread must give way, the one that started before it counts as the newest, so that none starves.
    if (!keeps_turn)
        candidates.newest = ready.count - 1 - (ready.items[ready.count - 1] == running);
    candidates.count = ready.count;
    return ready.items[schedule_choose(CHOICE_HOST_THREAD, candidates)];
}

static DeviceTurn give_device_a_turn(void)
{
    DeviceTurn turn = tasks_advance();
    if (turn == DEVICE_WORKED)
        scheduler_note_progress();
    if (turn != DEVICE_IDLE && earliest_deadline() != NO_DEADLINE)
        time_pass(turn == DEVICE_WORKED ? WORKING_TURN_NS : POLLING_TURN_NS);
    return turn;
}

HostThread *scheduler_next(void)
{
    for (;;) {
        HostThread *next = settings.plays_streams ? players_choose() : NULL;
        if (next || (next = pick_thread(false)))
            return next;
        if (give_device_a_turn() == DEVICE_IDLE && !jump_to_deadline())
            report_deadlock(false);
    }
}

bool scheduler_wait(const Wait *wait)
{
    HostThread *self = running;
    self->wait = wait;
    if (!scheduler_can_run(self))
        thread_switch_to(scheduler_next());
    self->wait = NULL;
    return wait->is_over && wait->is_over(wait->subject);
}

static bool is_unparked(const void *thread)
{
    return !((const HostThread *)thread)->parked_on;
}

bool scheduler_park(const void *key, uint64_t deadline, const char *what, uintptr_t caller)
{
    static uint64_t turns;
    running->parked_on = key;
    running->parked_turn = ++turns;
    bool woken = scheduler_wait(&(Wait){is_unparked, running, deadline, what, caller});
    running->parked_on = NULL;
    if (!woken) // a loop of waits that time out at once must not starve the others
        scheduler_poll(POLL_CALL, caller);
    return woken;
}

static HostThread *longest_parked(const void *key)
{
    HostThread *longest = NULL;
    for (size_t i = 0; i < live_threads.count; i++) {
        HostThread *thread = live_threads.items[i];
        if (thread->parked_on == key && (!longest || thread->parked_turn < longest->parked_turn))
            longest = thread;
    }
    return longest;
}

unsigned scheduler_unpark(const void *key, unsigned most)
{
    unsigned woken = 0;
    for (HostThread *thread; woken < most && (thread = longest_parked(key)); woken++) {
        thread->parked_on = NULL;
        scheduler_note_progress();
    }
    return woken;
}

static void run_device(unsigned turns)
{
    for (unsigned i = 0; i < turns && give_device_a_turn() == DEVICE_WORKED; i++) {
    }
}

void scheduler_run_device(void)
{
    run_device(EARLY_TURNS);
}

void scheduler_yield(void)
{
    if (live_threads.count > 1)
        thread_switch_to(pick_thread(false));
}

void scheduler_offer_device_turns(void)
{
    uint32_t turns =
        tasks_pending() ? schedule_pick(CHOICE_DEVICE_TURNS, DEVICE_TURNS_COUNT) : DEVICE_TURNS_NONE;
    run_device(turns == DEVICE_TURNS_ALL ? EARLY_TURNS : turns);
}

void scheduler_offer_turn(void)
{
    scheduler_offer_device_turns();
    if (live_threads.count > 1 && schedule_ask(CHOICE_SWITCH_HOST, false))
        thread_switch_to(pick_thread(true));
}

static bool another_thread_works(void)
{
    for (size_t i = 0; i < live_threads.count; i++) {
        const HostThread *thread = live_threads.items[i];
        if (thread != running && !thread->spinning_at && scheduler_can_run(thread))
            return true;
    }
    return false;
}

void scheduler_poll(PollKind kind, uintptr_t caller)
{
    running->spinning_at = caller;
    if (settings.plays_streams)
        players_pause(kind == POLL_CALL ? "a function that polls" : NULL, stack_site(caller));
    if (tasks_pending()) {
        coverage_note(MATTERS_HOST_POLLING);
        run_device(kind == POLL_CALL ? EARLY_TURNS : 1);
    }
    if (live_threads.count > 1 && !another_thread_works() && earliest_deadline() != NO_DEADLINE)
        time_pass(HOST_POLL_NS);
    HostThread *next = live_threads.count > 1 ? pick_thread(false) : running;
    uint64_t work = kind == POLL_CALL || next != running ? CALL_POLL_WORK : MEMORY_POLL_WORK;
    livelock_end_round(&polling,
                       (Round){.changes = changes, .anything_ran = true, .only_polled = true, .work = work});
    if (polling.is_stuck) {
        if (!jump_to_deadline())
            report_deadlock(true);
        scheduler_note_progress();
    }
    thread_switch_to(next);
    running->spinning_at = 0;
}

// Far less than a program would allow before it takes the device for broken.
enum { STALLED_QUERIES = 12000, LONGEST_STALL_NS = 20000000 };

// So many queries of each task may fail in any case, so that a few are not taken for a wait.
enum { FRUITLESS_QUERIES = 3 };

static struct {
    uint64_t queries, spent_ns, last_ns;
    const HostThread *thread; // that is in such a loop
} stall;

static bool is_stalling_until(uint64_t moment)
{
    return stall.thread == running && moment - stall.last_ns < LONGEST_STALL_NS - stall.spent_ns;
}

bool scheduler_stall_query(unsigned queries_so_far)
{
    uint64_t now = time_now();
    stall.spent_ns += stall.thread ? now - stall.last_ns : 0;
    stall.last_ns = now;
    bool has_time = stall.queries++ < STALLED_QUERIES && stall.spent_ns < LONGEST_STALL_NS;
    bool stalls = (has_time || queries_so_far < FRUITLESS_QUERIES) && schedule_ask(CHOICE_STALL_QUERY, true);
    stall.thread = stalls && has_time ? running : NULL;
    return stalls;
}

bool scheduler_hurry_sleep(uint64_t deadline)
{
    enum { HURRIED_SLEEPS = 64, LONGEST_HURRY_NS = 1100000000 }; // in all; a watchdog sleeps for longer
    static uint64_t hurried_sleeps, hurried_ns;
    uint64_t now = time_now(), length = deadline > now ? deadline - now : 0;
    if (earliest_deadline() <= deadline)
        return false;
    if (is_stalling_until(deadline)) {
        time_pass(length);
        return true;
    }
    if (!another_thread_works() || !length || length > LONGEST_HURRY_NS - hurried_ns ||
        ++hurried_sleeps > HURRIED_SLEEPS || !schedule_ask(CHOICE_HURRY_SLEEP, true))
        return false;
    coverage_note(MATTERS_HOST_CONTENTION);
    hurried_ns += length;
    run_device(EARLY_TURNS);
    time_pass(length);
    return true;
}

// The trail is the sum of all addresses touched. If it grew by as much as last time, the loop touched nothing
// new.
void scheduler_watch_spin(uintptr_t address, uintptr_t caller)
{
    SpinWatch *spin = &running->spin;
    if (address != spin->address) {
        if (++spin->misses > SPIN_WATCH_PATIENCE) {
            *spin = (SpinWatch){.address = address, .trail = hot.trail};
            scheduler_note_progress();
        }
        return;
    }
    uintptr_t stride = hot.trail - spin->trail;
    bool repeats = stride == spin->stride;
    *spin = (SpinWatch){
        .address = address, .trail = hot.trail, .stride = stride, .repeats = repeats ? spin->repeats + 1 : 0};
    if (!repeats)
        scheduler_note_progress();
    else if (spin->repeats % LOOKS_PER_POLL == 0)
        scheduler_poll(POLL_MEMORY, caller);
}

void scheduler_charge(int64_t steps, uintptr_t caller)
{
    hot.steps_left -= steps;
    if (hot.steps_left >= 0)
        return;
    bool first = slice_steps == 0;
    spent_steps = steps_so_far();
    slice_steps = SLICE_STEPS;
    hot.steps_left = SLICE_STEPS;
    if (spent_steps > settings.max_host_steps)
        stop_over_budget(stack_site(caller), BUDGET_HOST_STEPS,
                         "The host code was still running after %llu steps. Is a loop endless?",
                         (unsigned long long)settings.max_host_steps);
    if (first)
        return;
    status_send_findings();
    shortcuts_close(); // so that a loop that only polls is noticed
    if (!is_stalling_until(time_now()))
        run_device(1);
    scheduler_yield();
}

void scheduler_finish(void)
{
    enum { FEW_STEPS = 2000000 };
    if (device_work_was_brief() && steps_so_far() < FEW_STEPS)
        coverage_note_brief_run();
}
