// Decides who runs next, a host thread or the device, and keeps the virtual time.
#pragma once
#include "sim/runtime/threads.h"

#include <time.h>

bool scheduler_can_run(const HostThread *thread);

// Blocks the running thread. False if the deadline came first.
bool scheduler_wait(const Wait *wait);

// Blocks the running thread until it is woken through `key`, as on a futex.
bool scheduler_park(const void *key, uint64_t deadline, const char *what, uintptr_t caller);
unsigned scheduler_unpark(const void *key, unsigned most); // gives how many woke

// Runs the device for as long as it gets on, within reason.
void scheduler_run_device(void);

// Lets another thread run, if one can.
void scheduler_yield(void);

// A point where the schedule may let others go first.
void scheduler_offer_turn(void);
void scheduler_offer_device_turns(void); // ... but only the device

// The running thread looked for a change and saw none, so others get a turn.
typedef enum { POLL_MEMORY, POLL_CALL } PollKind;
void scheduler_poll(PollKind kind, uintptr_t caller);

// A sleep promises nothing, so the first ones may end before anybody else has moved.
// True if this one has.
bool scheduler_hurry_sleep(uint64_t deadline);

// Likewise, a loop of queries may run out of tries. True if the device should not move
// yet.
bool scheduler_stall_query(unsigned queries_so_far);

// Notes a look at `address`, and polls if the thread seems to do nothing else.
void scheduler_watch_spin(uintptr_t address, uintptr_t caller);

// Something changed that a polling thread may be waiting for.
void scheduler_note_progress(void);

// Counts host steps against the budget, and ends the thread's slice when it is used up.
void scheduler_charge(int64_t steps, uintptr_t caller);

// Runs the device until some thread can go on, and gives that thread.
HostThread *scheduler_next(void);

// At the end of the run: a brief one is worth more schedules.
void scheduler_finish(void);

uint64_t time_now(void); // nanoseconds since the start
void time_pass(uint64_t nanoseconds);
uint64_t time_deadline_at(const struct timespec *moment);   // on any of the program's clocks; NULL for never
uint64_t time_deadline_in(const struct timespec *interval); // likewise

// `spinning`: threads that are not blocked keep polling in vain.
_Noreturn void report_deadlock(bool spinning);
