// Mutexes, reader-writer locks, condition variables, semaphores and barriers. libc's own never run: with one
// thread running at a time, blocking in them would stop the program.
#include "sim/report/findings.h"
#include "sim/runtime/debug_info.h"
#include "sim/runtime/host/process.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/schedule/coverage.h"

#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>

typedef struct {
    HostThread *holder, *last_user;
    unsigned count; // recursion depth, readers, the semaphore's value, or arrivals
    unsigned parties;
    Clock *released;
    Clock *shared; // what readers released, or what the barrier's last round gathered
} HostLock;

static Table locks;

// std::mutex is never initialised or destroyed by a call. So a mark in the object's last word tells a lock
// that we know from a new one at the same address.
#define LOCK_OF(object) lock_at((object), (volatile uint32_t *)((object) + 1) - 1)

static HostLock *lock_at(const volatile void *object, volatile uint32_t *mark)
{
    enum { KNOWN = 0x6b636f6c };
    process_start();
    void **slot = table_slot(&locks, (uintptr_t)object, 0);
    if (!*slot)
        *slot = sim_zeroed(sizeof(HostLock));
    HostLock *lock = *slot;
    if (mark && *mark != KNOWN) {
        clock_drop(lock->released);
        clock_drop(lock->shared);
        *lock = (HostLock){0};
        *mark = KNOWN;
    }
    return lock;
}

static bool is_programs_call(uintptr_t caller)
{
    return this_thread && !address_is_in_debug_reader(caller);
}

static void release_into(Clock **clock)
{
    if (host_is_concurrent)
        thread_release_into(clock);
}

// Waits for the lock; a deadline of 0 only tries. Gives 0, EBUSY or ETIMEDOUT.
static int approach(HostLock *lock, bool (*is_free)(const void *), uint64_t deadline, const char *what,
                    uintptr_t caller)
{
    scheduler_charge(1, caller);
    if (host_is_concurrent) {
        scheduler_offer_turn();
        if (deadline == 0 && !is_free(lock))
            scheduler_poll(POLL_CALL, caller);
        else
            scheduler_watch_spin((uintptr_t)lock, caller);
    }
    if (!scheduler_wait(&(Wait){is_free, lock, deadline, what, caller}))
        return deadline == 0 ? EBUSY : ETIMEDOUT;
    if (lock->last_user && lock->last_user != running)
        coverage_note(MATTERS_HOST_CONTENTION);
    lock->last_user = running;
    agent_acquire(running->agent, lock->released);
    return 0;
}

static bool is_unheld(const void *lock)
{
    return !((const HostLock *)lock)->holder;
}

static bool is_unused(const void *lock)
{
    return is_unheld(lock) && ((const HostLock *)lock)->count == 0;
}

static int take(HostLock *lock, int type, uint64_t deadline, uintptr_t caller)
{
    if (lock->holder == running && type == PTHREAD_MUTEX_RECURSIVE) {
        lock->count++;
        return 0;
    }
    if (lock->holder == running && type == PTHREAD_MUTEX_ERRORCHECK)
        return deadline == 0 ? EBUSY : EDEADLK;
    const char *what = lock->holder == running ? "for a mutex that it holds itself" : "for a mutex";
    int error = approach(lock, is_unheld, deadline, what, caller);
    if (!error) {
        lock->holder = running;
        lock->count = 1;
        scheduler_note_progress();
    }
    return error;
}

static int give_up(HostLock *lock)
{
    if (!lock->holder)
        return EPERM;
    if (--lock->count == 0) {
        release_into(&lock->released);
        lock->holder = NULL;
    }
    return 0;
}

static int lock_mutex(pthread_mutex_t *mutex, uint64_t deadline, uintptr_t caller)
{
    return is_programs_call(caller) ? take(LOCK_OF(mutex), mutex->__data.__kind & 3, deadline, caller) : 0;
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    return lock_mutex(mutex, NO_DEADLINE, CALLER);
}

EXPORT int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return lock_mutex(mutex, 0, CALLER);
}

static uint64_t timed(const struct timespec *until)
{
    uint64_t deadline = time_deadline_at(until);
    return deadline ? deadline : 1;
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *until)
{
    return lock_mutex(mutex, timed(until), CALLER);
}

EXPORT int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until)
{
    (void)clock;
    return lock_mutex(mutex, timed(until), CALLER);
}

EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    return is_programs_call(CALLER) ? give_up(LOCK_OF(mutex)) : 0;
}

EXPORT int pthread_spin_lock(pthread_spinlock_t *lock)
{
    return take(lock_at(lock, NULL), PTHREAD_MUTEX_NORMAL, NO_DEADLINE, CALLER);
}

EXPORT int pthread_spin_trylock(pthread_spinlock_t *lock)
{
    return take(lock_at(lock, NULL), PTHREAD_MUTEX_NORMAL, 0, CALLER);
}

EXPORT int pthread_spin_unlock(pthread_spinlock_t *lock)
{
    return give_up(lock_at(lock, NULL));
}

static int lock_to_read(pthread_rwlock_t *object, uint64_t deadline, uintptr_t caller)
{
    if (!is_programs_call(caller))
        return 0;
    HostLock *lock = LOCK_OF(object);
    int error = approach(lock, is_unheld, deadline, "for a shared lock", caller);
    if (!error)
        lock->count++;
    return error;
}

static int lock_to_write(pthread_rwlock_t *object, uint64_t deadline, uintptr_t caller)
{
    if (!is_programs_call(caller))
        return 0;
    HostLock *lock = LOCK_OF(object);
    int error = approach(lock, is_unused, deadline, "for an exclusive lock", caller);
    if (!error) {
        lock->holder = running;
        agent_acquire(running->agent, lock->shared);
    }
    return error;
}

#define RWLOCK_CALLS(mode, lock)                                                                             \
    EXPORT int pthread_rwlock_##mode(pthread_rwlock_t *object)                                               \
    {                                                                                                        \
        return lock(object, NO_DEADLINE, CALLER);                                                            \
    }                                                                                                        \
    EXPORT int pthread_rwlock_try##mode(pthread_rwlock_t *object)                                            \
    {                                                                                                        \
        return lock(object, 0, CALLER);                                                                      \
    }                                                                                                        \
    EXPORT int pthread_rwlock_timed##mode(pthread_rwlock_t *object, const struct timespec *until)            \
    {                                                                                                        \
        return lock(object, timed(until), CALLER);                                                           \
    }                                                                                                        \
    EXPORT int pthread_rwlock_clock##mode(pthread_rwlock_t *object, clockid_t clock,                         \
                                          const struct timespec *until)                                      \
    {                                                                                                        \
        (void)clock;                                                                                         \
        return lock(object, timed(until), CALLER);                                                           \
    }

RWLOCK_CALLS(rdlock, lock_to_read)
RWLOCK_CALLS(wrlock, lock_to_write)

EXPORT int pthread_rwlock_unlock(pthread_rwlock_t *object)
{
    if (!is_programs_call(CALLER))
        return 0;
    HostLock *lock = LOCK_OF(object);
    if (!lock->holder && lock->count == 0)
        return EPERM;
    release_into(lock->holder ? &lock->released : &lock->shared); // readers are not ordered with each other
    if (lock->holder)
        lock->holder = NULL;
    else
        lock->count--;
    scheduler_note_progress();
    return 0;
}

// A condition variable orders nothing itself; its mutex does.
static int await_signal(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline,
                        uintptr_t caller)
{
    pthread_mutex_unlock(mutex);
    bool woken = scheduler_park(condition, deadline, "on a condition variable", caller);
    lock_mutex(mutex, NO_DEADLINE, caller);
    return woken ? 0 : ETIMEDOUT;
}

EXPORT int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return await_signal(condition, mutex, NO_DEADLINE, CALLER);
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  const struct timespec *until)
{
    return await_signal(condition, mutex, timed(until), CALLER);
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                                  const struct timespec *until)
{
    (void)clock;
    return await_signal(condition, mutex, timed(until), CALLER);
}

EXPORT int pthread_cond_signal(pthread_cond_t *condition)
{
    scheduler_unpark(condition, 1);
    return 0;
}

EXPORT int pthread_cond_broadcast(pthread_cond_t *condition)
{
    scheduler_unpark(condition, UINT32_MAX);
    return 0;
}

EXPORT int sem_init(sem_t *object, int between_processes, unsigned value)
{
    (void)between_processes;
    *object = (sem_t){0};
    LOCK_OF(object)->count = value;
    return 0;
}

EXPORT sem_t *sem_open(const char *name, int flags, ...)
{
    (void)name, (void)flags;
    stop_unsupported(stack_site(CALLER), "sem_open");
}

static bool has_tokens(const void *lock)
{
    return ((const HostLock *)lock)->count > 0;
}

static int take_token(sem_t *object, uint64_t deadline, uintptr_t caller)
{
    HostLock *lock = LOCK_OF(object);
    int error = approach(lock, has_tokens, deadline, "on a semaphore", caller);
    if (error) {
        errno = error == EBUSY ? EAGAIN : error;
        return -1;
    }
    lock->count--;
    return 0;
}

EXPORT int sem_wait(sem_t *object)
{
    return take_token(object, NO_DEADLINE, CALLER);
}

EXPORT int sem_trywait(sem_t *object)
{
    return take_token(object, 0, CALLER);
}

EXPORT int sem_timedwait(sem_t *object, const struct timespec *until)
{
    return take_token(object, timed(until), CALLER);
}

EXPORT int sem_clockwait(sem_t *object, clockid_t clock, const struct timespec *until)
{
    (void)clock;
    return take_token(object, timed(until), CALLER);
}

EXPORT int sem_post(sem_t *object)
{
    HostLock *lock = LOCK_OF(object);
    release_into(&lock->released);
    lock->count++;
    scheduler_note_progress();
    return 0;
}

EXPORT int sem_getvalue(sem_t *object, int *value)
{
    scheduler_watch_spin((uintptr_t)object, CALLER);
    *value = (int)LOCK_OF(object)->count;
    return 0;
}

EXPORT int pthread_barrier_init(pthread_barrier_t *object, const pthread_barrierattr_t *attributes,
                                unsigned parties)
{
    (void)attributes;
    *object = (pthread_barrier_t){0};
    LOCK_OF(object)->parties = parties;
    return parties ? 0 : EINVAL;
}

EXPORT int pthread_barrier_destroy(pthread_barrier_t *object)
{
    (void)object;
    return 0;
}

// No round can end while a thread has yet to leave the one before, so one clock serves them all.
EXPORT int pthread_barrier_wait(pthread_barrier_t *object)
{
    HostLock *lock = LOCK_OF(object);
    release_into(&lock->released);
    bool last = ++lock->count == lock->parties;
    if (last) {
        lock->count = 0;
        clock_assign(&lock->shared, lock->released);
        scheduler_unpark(lock, UINT32_MAX);
    } else {
        scheduler_park(lock, NO_DEADLINE, "at a barrier", CALLER);
    }
    agent_acquire(running->agent, lock->shared);
    return last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}
