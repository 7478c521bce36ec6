// Starting and joining the program's threads.
#include "sim/report/findings.h"
#include "sim/runtime/host/process.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"
#include "sim/schedule/coverage.h"

#include <errno.h>

EXPORT int pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*start)(void *),
                          void *argument)
{
    process_start();
    thread_begin_concurrency();
    SiteId site = stack_site(CALLER);
    HostThread *thread = thread_for_program(attributes, start, argument, site);
    thread->started_by = journal_add(
        &(Work){.kind = WORK_THREAD_START, .call = "start", .site = site, .thread = thread}, NULL);
    agent_acquire(thread->agent, thread->started_by->issued);
    *handle = thread->handle;
    if (threads_started() > 1)
        coverage_note(MATTERS_HOST_CONTENTION);
    coverage_note(MATTERS_HOST_THREAD);
    scheduler_offer_turn();
    return 0;
}

static bool has_ended(const void *thread)
{
    return ((const HostThread *)thread)->ended;
}

static int join(pthread_t handle, void **result, uint64_t deadline, uintptr_t caller)
{
    static int (*real)(pthread_t, void **);
    HostThread *thread = thread_of_handle(handle);
    if (!thread)
        return ESRCH;
    if (thread == running)
        return EDEADLK;
    if (!scheduler_wait(&(Wait){has_ended, thread, deadline, "for another thread to end", caller}))
        return ETIMEDOUT;
    journal_add(
        &(Work){.kind = WORK_THREAD_JOIN, .call = "join", .site = stack_site(caller), .thread = thread},
        NULL);
    agent_acquire(running->agent, thread->final);
    return FIND_HIDDEN(real, "pthread_join")(handle, result);
}

EXPORT int pthread_join(pthread_t handle, void **result)
{
    return join(handle, result, NO_DEADLINE, CALLER);
}

EXPORT int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *until)
{
    return join(handle, result, time_deadline_at(until), CALLER);
}

EXPORT int pthread_tryjoin_np(pthread_t handle, void **result)
{
    scheduler_poll(POLL_CALL, CALLER);
    int error = join(handle, result, 0, CALLER);
    return error == ETIMEDOUT ? EBUSY : error;
}

EXPORT int pthread_cancel(pthread_t handle)
{
    (void)handle;
    stop_unsupported(stack_site(CALLER), "pthread_cancel");
}
