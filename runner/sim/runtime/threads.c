#include "sim/runtime/threads.h"

#include "sim/report/findings.h"
#include "sim/runtime/pageable.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/signals.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"
#include "sim/schedule/coverage.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

enum { MAX_LIVE_THREADS = 1024 };

ThreadList live_threads;
HostThread *running;
__thread HostThread *this_thread;
bool host_is_concurrent;

static Table by_handle;
static pthread_key_t exit_key;
static unsigned threads_made;

void *hidden_symbol(void **known, const char *name)
{
    if (!*known)
        *known = dlsym(RTLD_NEXT, name);
    return *known;
}

long real_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    static long (*real)(long, ...);
    return FIND_HIDDEN(real, "syscall")(number, a, b, c, d, e, f);
}

static void await_turn(HostThread *thread)
{
    while (!__atomic_exchange_n(&thread->has_turn, 0, __ATOMIC_ACQUIRE))
        real_syscall(SYS_futex, (long)&thread->has_turn, FUTEX_WAIT_PRIVATE, 0, 0, 0, 0);
}

void thread_switch_to(HostThread *next)
{
    HostThread *self = running;
    if (next == self)
        return;
    bool comes_back = !self->ended;
    int saved_errno = errno;
    self->depth = hot.depth;
    self->trail = hot.trail;
    hot.frames = next->frames;
    hot.depth = next->depth;
    hot.trail = next->trail;
    hot.always = next->runs_callbacks ? WATCH_PAGEABLE : 0;
    running = next;
    __atomic_store_n(&next->has_turn, 1, __ATOMIC_RELEASE);
    real_syscall(SYS_futex, (long)&next->has_turn, FUTEX_WAKE_PRIVATE, 1, 0, 0, 0);
    if (comes_back)
        await_turn(self);
    errno = saved_errno;
}

void thread_release_into(Clock **clock)
{
    Clock *released = agent_release(running->agent);
    clock_join(clock, released);
    clock_drop(released);
}

void thread_begin_concurrency(void)
{
    host_is_concurrent = true;
    shortcuts_close();
    coverage_note(MATTERS_HOST_FUNCTION);
}

unsigned threads_started(void)
{
    return threads_made;
}

static HostThread *thread_new(void)
{
    HostThread *thread = sim_zeroed(sizeof *thread);
    thread->frames = sim_zeroed(MAX_FRAMES * sizeof(HostFrame));
    *LIST_ADD(live_threads) = thread;
    return thread;
}

static void leave_live_list(const HostThread *thread)
{
    size_t kept = 0;
    for (size_t i = 0; i < live_threads.count; i++)
        if (live_threads.items[i] != thread)
            live_threads.items[kept++] = live_threads.items[i];
    live_threads.count = kept;
}

static bool others_keep_program_alive(const HostThread *thread)
{
    for (size_t i = 0; i < live_threads.count; i++)
        if (live_threads.items[i] != thread &&
            (!live_threads.items[i]->wait || live_threads.items[i]->wait->what) &&
            !live_threads.items[i]->runs_callbacks)
            return true;
    return false;
}

// The program's own thread-local destructors are its code too, so the thread ends in their last round.
static void end_thread(void *value)
{
    HostThread *thread = value;
    if (++thread->exit_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(exit_key, thread);
        return;
    }
    if (!others_keep_program_alive(thread))
        exit(0);
    thread_release_into(&thread->final);
    thread->ended = true;
    leave_live_list(thread);
    signals_take_stack(thread);
    HostThread *next = scheduler_next();
    free(thread->frames);
    this_thread = NULL;
    thread_switch_to(next);
}

static void adopt_calling_thread(HostThread *thread)
{
    this_thread = thread;
    pthread_setspecific(exit_key, thread);
    signals_give_stack(thread);
}

void threads_adopt_main(void)
{
    pthread_key_create(&exit_key, end_thread);
    running = thread_new();
    running->name = "the main thread";
    running->agent = agent_for((AgentOwner){.thread = running});
    running->handle = pthread_self();
    *table_slot(&by_handle, running->handle, 0) = running;
    hot.frames = running->frames;
    adopt_calling_thread(running);
}

static void *run_thread(void *argument)
{
    HostThread *thread = argument;
    await_turn(thread);
    adopt_calling_thread(thread);
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *low = NULL;
        size_t size = 0;
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
        thread->stack_low = (uintptr_t)low;
        thread->stack_high = thread->stack_low + size;
        pageable_forget(thread->stack_low, size); // libc reuses stacks
    }
    return thread->start(thread->argument);
}

static HostThread *spawn(const pthread_attr_t *attributes, void *(*start)(void *), void *argument,
                         SiteId site)
{
    static int (*real)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    if (live_threads.count >= MAX_LIVE_THREADS)
        stop_at_limit(site, "The program has more than %d host threads at once.", MAX_LIVE_THREADS);
    HostThread *thread = thread_new();
    thread->start = start;
    thread->argument = argument;
    if (FIND_HIDDEN(real, "pthread_create")(&thread->handle, attributes, run_thread, thread) != 0)
        stop_at_limit(site, "The program starts more host threads than there is room for.");
    return thread;
}

HostThread *thread_for_callbacks(void *(*start)(void *))
{
    HostThread *thread = spawn(NULL, start, NULL, NO_SITE);
    thread->runs_callbacks = true;
    thread->name = "a host function";
    return thread;
}

HostThread *thread_for_program(const pthread_attr_t *attributes, void *(*start)(void *), void *argument,
                               SiteId site)
{
    HostThread *thread = spawn(attributes, start, argument, site);
    thread->number = ++threads_made;
    thread->name = sim_format("host thread %u", thread->number);
    thread->agent = agent_for((AgentOwner){.thread = thread});
    *table_slot(&by_handle, thread->handle, 0) = thread;
    return thread;
}

HostThread *thread_of_handle(pthread_t handle)
{
    return table_get(&by_handle, handle, 0);
}
