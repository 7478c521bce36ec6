// Queued work, and the device that runs it when the scheduler says so.
#pragma once
#include "sim/exec/launch.h"
#include "sim/runtime/source_names.h"
#include "sim/runtime/work.h"

typedef LIST(struct Task *) TaskList;
typedef LIST(struct GraphNode *) GraphNodeList;

typedef enum {
    STREAM_LEGACY,
    STREAM_PER_THREAD,
    STREAM_BLOCKING,
    STREAM_NON_BLOCKING,
    STREAM_GRAPH_BRANCH
} StreamKind;

// Tasks that run one after the other.
typedef struct Stream {
    StreamKind kind;
    unsigned number;
    char *name; // if the source has none for it
    SourceName source_name;
    int priority;
    Agent *agent;
    TaskList tasks;
    size_t finished; // how many of them

    // The copies of a batch are unordered, so each runs in a branch of the stream.
    LIST(struct Stream *) branches;
    struct Stream *trunk; // of such a branch

    struct Capture *capture;
    GraphNodeList frontier; // what the next captured node follows
    struct GraphNode *last_captured;
} Stream;

typedef struct CudaEvent {
    struct Task *record; // the latest; NULL if there is none
    bool has_timing;
    SourceName source_name;
    struct Capture *capture; // if the latest record was captured
    GraphNodeList frontier;  // ... and what it stands for there
} CudaEvent;

typedef enum { TASK_QUEUED, TASK_RUNNING, TASK_DONE } TaskState;

typedef struct Task {
    size_t index; // in the journal
    Work work;
    Stream *stream;     // of a host's wait: the stream that it named, if any
    TaskList after;     // beyond the stream's previous task
    TaskList primaries; // those of all these that it need not wait for: see dependent_launch.h
    SiteId graph_launched_at;

    HostThread *issuer;
    uint32_t issue_time; // the issuer's
    Clock *issued;       // what the issuer knew then

    TaskState state;
    Agent *agent;                  // that makes its accesses; usually the stream's
    uint32_t start_time, end_time; // the stream's
    uint64_t end_ns;
    Clock *done;
    bool follows_fault; // it faulted, or follows a task that did

    Clock *at_trigger;         // what is ordered before a dependent launch that follows it
    Clock *prerequisites;      // of a launch that starts early: what its grid dependency wait acquires
    size_t activities_covered; // by its agent, at its start
    bool triggers_early;

    bool needed, resting; // somebody waits for it; it has had its turn
    unsigned turns, queries;
    bool was_stuck;
    const struct Task *only_helper; // the kernel that ran while it was stuck; itself if more than kernels did
    struct Launch *launch;
} Task;

// Who an Agent is: one of the three.
typedef struct {
    HostThread *thread;
    Stream *stream;
    const Task *task;
} AgentOwner;

Agent *agent_for(AgentOwner owner);

extern TaskList journal;       // every task and host wait, in the order of the calls
extern CudaError device_error; // sticky

Task *journal_add(const Work *work, Stream *stream);

// Queues work behind the stream's own and behind `after`, which it takes. It starts nothing.
Task *task_queue(Stream *stream, const Work *work, TaskList after);
void task_finish(Task *task);

bool tasks_include(const TaskList *tasks, const Task *task);
bool task_is_covered(const Task *task, const Clock *clock);
const Stream *task_stream_as_named(const Task *task); // the one that the program queued it in
Task *stream_last_task(const Stream *stream);
Task *stream_last_work(const Stream *stream); // not counting events and marks

// Whether the host is one thread, and all work that it has queued but `own` is ordered before the agent.
bool tasks_cannot_race_with(const Agent *agent, const Task *own);

typedef enum { DEVICE_WORKED, DEVICE_POLLED, DEVICE_IDLE } DeviceTurn;
DeviceTurn tasks_advance(void);

bool task_can_advance(const Task *task); // it is the first of its stream
void task_run(Task *task);               // until it ends or waits
void task_run_late(Task *task); // a kernel or fill that is done as far as its stream knows: see repeats.h

// The task and all that it follows go before other work.
void task_mark_needed(Task *task);

size_t tasks_pending(void);
const Task *tasks_oldest_pending(void);
void tasks_note_host_write(void);

// Holds the running thread until the task is done, and orders nothing.
void task_await(Task *task, uintptr_t caller);
void tasks_finish_all(uintptr_t caller);
void tasks_run_without_host(void);

// Reports the launches that cannot go on; false if there is none.
bool tasks_report_stuck(void);

// Each kind of work, carried out by work.c and transfers.c.
struct Launch *kernel_start(Task *task);
void kernel_end(Task *task);
void kernel_note_use(Task *task, const AllocationUse *use);
void copy_run(Task *task);
void fill_run(Task *task);
void host_function_start(Task *task);
bool host_function_waits_its_turn(void); // one could run, but another is running
void allocation_task_run(Task *task);
