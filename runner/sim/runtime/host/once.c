// The blocking that libstdc++ does by itself: futex waits, call_once and the guards of function-local
// statics.
#include "sim/report/findings.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

// Futures, latches and atomic waits. Their ordering comes from the atomics around the wait, which we see.
static long futex(const uint32_t *word, int operation, uint32_t value, const struct timespec *timeout,
                  uintptr_t caller)
{
    int command = operation & FUTEX_CMD_MASK;
    if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET)
        return scheduler_unpark(word, value);
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
        stop_unsupported(stack_site(caller), "futex operations other than wait and wake");
    if (*word != value) {
        errno = EAGAIN;
        return -1;
    }
    uint64_t deadline = command == FUTEX_WAIT ? time_deadline_in(timeout) : time_deadline_at(timeout);
    if (scheduler_park(word, deadline, "for a future, a latch or an atomic to be signalled", caller))
        return 0;
    errno = ETIMEDOUT;
    return -1;
}

EXPORT long syscall(long number, ...)
{
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < COUNT_OF(a); i++)
        a[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_futex && this_thread)
        return futex((const uint32_t *)a[0], (int)a[1], (uint32_t)a[2], (const struct timespec *)a[3],
                     CALLER);
    if (number == SYS_clock_gettime)
        return clock_gettime((clockid_t)a[0], (struct timespec *)a[1]);
    return real_syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static void publish(const void *flag, AtomicKind kind)
{
    if (host_is_concurrent && this_thread)
        agent_atomic(running->agent, NULL, (uintptr_t)flag, 1, kind,
                     kind == ATOMIC_LOAD ? ORDER_ACQUIRE : ORDER_RELEASE, NO_SITE);
}

// libc sets the low bit while the routine runs, and clears it even if the routine throws.
static bool is_not_running(const void *once)
{
    return !(*(const pthread_once_t *)once & 1);
}

EXPORT int pthread_once(pthread_once_t *once, void (*routine)(void))
{
    static int (*real)(pthread_once_t *, void (*)(void));
    if (this_thread)
        scheduler_wait(&(Wait){is_not_running, once, NO_DEADLINE, "for a call_once to finish", CALLER});
    bool first = *once == PTHREAD_ONCE_INIT;
    int error = FIND_HIDDEN(real, "pthread_once")(once, routine);
    publish(once, first ? ATOMIC_STORE : ATOMIC_LOAD);
    return error;
}

// The compiler's inline check reads the first byte; the rest is ours.
typedef struct {
    uint8_t done, busy;
} StaticGuard;

static bool is_not_busy(const void *guard)
{
    return !((const StaticGuard *)guard)->busy;
}

EXPORT int __cxa_guard_acquire(StaticGuard *guard)
{
    if (this_thread)
        scheduler_wait(
            &(Wait){is_not_busy, guard, NO_DEADLINE, "for a static variable to be initialised", CALLER});
    if (guard->done) {
        publish(guard, ATOMIC_LOAD);
        return 0;
    }
    guard->busy = 1;
    return 1;
}

EXPORT void __cxa_guard_release(StaticGuard *guard)
{
    *guard = (StaticGuard){.done = 1};
    publish(guard, ATOMIC_STORE);
}

EXPORT void __cxa_guard_abort(StaticGuard *guard)
{
    guard->busy = 0;
}
