// Host threads are real pthreads, of which exactly one runs at a time. So the simulator needs no locks, and
// the schedule alone decides how threads and device work interleave.
#pragma once
#include "sim/base/support.h"
#include "sim/check/agent.h"
#include "sim/runtime/export.h"

#include <pthread.h>

#define NO_DEADLINE UINT64_MAX

enum { MAX_FRAMES = 512, HOST_PROCESSORS = 4 };

typedef struct {
    uintptr_t return_address;
    SiteId site; // NO_SITE until somebody asks
} HostFrame;

// What a blocked thread waits for.
typedef struct {
    bool (*is_over)(const void *subject); // NULL for a sleep
    const void *subject;
    uint64_t deadline;
    const char *what; // ends "... waits"; NULL if one of our own threads waits for work
    uintptr_t caller;
} Wait;

// Tells a loop that keeps looking at one thing from one that gets work done.
typedef struct {
    uintptr_t address, trail, stride;
    unsigned misses, repeats;
} SpinWatch;

// The CUDA call that a thread is in.
typedef struct {
    const char *name;
    uintptr_t caller;
    uintptr_t stack_end; // the program's own frames lie from here up; 0 if unknown
    SiteId site;         // NO_SITE until somebody asks
    bool per_thread;     // its null stream is the thread's own
} ApiCall;

typedef struct HostThread {
    unsigned number; // 0 is the main thread
    const char *name;
    Agent *agent;                  // while it runs a host function, the stream's
    struct Task *callback;         // that host function
    const struct Task *started_by; // the journal's entry
    bool runs_callbacks, ended;
    Clock *final; // all that it did, once ended
    const Wait *wait;
    const void *parked_on;
    uint64_t parked_turn;
    uintptr_t spinning_at; // its last poll, for a deadlock's report
    SpinWatch spin;
    uintptr_t trail;

    pthread_t handle;
    uint32_t has_turn; // a futex, 1 when it is this thread's turn
    void *(*start)(void *);
    void *argument;
    uintptr_t stack_low, stack_high;
    void *signal_stack;
    unsigned exit_rounds;
    bool asked_for_absurd_size; // in its last malloc or new; that failure is a bug, not a lack of memory

    HostFrame *frames; // the shadow stack; deeper calls are counted but not kept
    unsigned depth;

    ApiCall call;
    int last_error;
    LIST(struct LaunchShape) configurations; // pushed by <<< >>>
    SiteId launch_site;                      // of the one just popped
    struct Stream *default_stream;           // the per-thread one
    struct Stream *free_stream;              // for its cudaFree of stream-ordered memory
    int capture_mode;
} HostThread;

typedef LIST(HostThread *) ThreadList;

extern ThreadList live_threads;
extern HostThread *running;
// NULL in a thread that has ended, and so runs beside the others.
extern __thread HostThread *this_thread __attribute__((tls_model("initial-exec")));
// Set once the program has had a second thread or a host function; until then its locks order nothing.
extern bool host_is_concurrent;

void threads_adopt_main(void);
HostThread *thread_for_callbacks(void *(*start)(void *));
HostThread *thread_for_program(const pthread_attr_t *attributes, void *(*start)(void *), void *argument,
                               SiteId site);
HostThread *thread_of_handle(pthread_t handle); // NULL if it is none of ours
void thread_switch_to(HostThread *next);
void thread_begin_concurrency(void);
unsigned threads_started(void); // by the program

// Passes what the running thread has done to whoever acquires `*clock` later.
void thread_release_into(Clock **clock);

long real_syscall(long number, long a, long b, long c, long d, long e, long f);
