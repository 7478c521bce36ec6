// The program's clocks, sleeps and random seeds, none of which may depend on the machine or its load.
#include "sim/model/settings.h"
#include "sim/runtime/scheduler.h"

#include <sched.h>
#include <sys/time.h>
#include <unistd.h>

#define SECOND_NS UINT64_C(1000000000)
#define START_SECONDS 1700000000 // where the wall clock and the monotonic one both begin

// Reading a clock takes time, or a loop that waits on one would never end.
enum { CLOCK_READING_NS = 1000, SLEEP_STEPS = 1000 };

static uint64_t nanoseconds(int64_t seconds, int64_t fraction)
{
    if (seconds < 0)
        return 0;
    return seconds > INT32_MAX ? NO_DEADLINE : (uint64_t)seconds * SECOND_NS + (uint64_t)fraction;
}

uint64_t time_deadline_at(const struct timespec *moment)
{
    return moment ? nanoseconds(moment->tv_sec - START_SECONDS, moment->tv_nsec) : NO_DEADLINE;
}

uint64_t time_deadline_in(const struct timespec *interval)
{
    uint64_t length = interval ? nanoseconds(interval->tv_sec, interval->tv_nsec) : NO_DEADLINE;
    return length == NO_DEADLINE ? NO_DEADLINE : time_now() + length;
}

static uint64_t read_clock(uintptr_t caller)
{
    if (!this_thread)
        return 0;
    time_pass(CLOCK_READING_NS);
    scheduler_note_progress(); // a loop that looks at the clock means to give up some time
    scheduler_charge(1, caller);
    return time_now();
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *moment)
{
    uint64_t now = read_clock(CALLER);
    bool counts_work = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    moment->tv_sec = (time_t)(now / SECOND_NS) + (counts_work ? 0 : START_SECONDS);
    moment->tv_nsec = (long)(now % SECOND_NS);
    return 0;
}

EXPORT int timespec_get(struct timespec *moment, int base)
{
    clock_gettime(CLOCK_REALTIME, moment);
    return base;
}

EXPORT int gettimeofday(struct timeval *restrict moment, void *restrict zone)
{
    (void)zone;
    uint64_t now = read_clock(CALLER);
    *moment =
        (struct timeval){(time_t)(now / SECOND_NS) + START_SECONDS, (suseconds_t)(now % SECOND_NS / 1000)};
    return 0;
}

EXPORT time_t time(time_t *result)
{
    time_t now = (time_t)(read_clock(CALLER) / SECOND_NS) + START_SECONDS;
    if (result)
        *result = now;
    return now;
}

EXPORT clock_t clock(void)
{
    return (clock_t)(read_clock(CALLER) / (SECOND_NS / CLOCKS_PER_SEC));
}

static int sleep_until(uint64_t deadline, uintptr_t caller)
{
    if (!this_thread)
        return 0;
    scheduler_charge(SLEEP_STEPS, caller);
    if (scheduler_hurry_sleep(deadline))
        return 0;
    scheduler_poll(POLL_CALL, caller);
    scheduler_wait(&(Wait){.deadline = deadline, .what = "in an endless sleep", .caller = caller});
    return 0;
}

EXPORT int nanosleep(const struct timespec *interval, struct timespec *left)
{
    (void)left;
    return sleep_until(time_deadline_in(interval), CALLER);
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *length, struct timespec *left)
{
    (void)clock, (void)left;
    return sleep_until(flags & TIMER_ABSTIME ? time_deadline_at(length) : time_deadline_in(length), CALLER);
}

EXPORT int usleep(useconds_t microseconds)
{
    return sleep_until(time_now() + microseconds * UINT64_C(1000), CALLER);
}

EXPORT unsigned sleep(unsigned seconds)
{
    return (unsigned)sleep_until(time_now() + seconds * SECOND_NS, CALLER);
}

EXPORT int sched_yield(void)
{
    if (this_thread)
        scheduler_poll(POLL_CALL, CALLER);
    return 0;
}

// std::random_device::_M_getval
EXPORT unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device)
{
    static uint64_t drawn;
    (void)device;
    return (unsigned)hash_mix(hash_mix(settings.seed, ++drawn), 0);
}

// std::thread::hardware_concurrency, so that a thread pool has one size on every machine
EXPORT unsigned _ZNSt6thread20hardware_concurrencyEv(void)
{
    return HOST_PROCESSORS;
}
