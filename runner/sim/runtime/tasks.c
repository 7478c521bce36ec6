#include "sim/runtime/tasks.h"

#include "sim/exec/launch.h"
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/dependent_launch.h"
#include "sim/runtime/overlap.h"
#include "sim/runtime/repeats.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/signals.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/status.h"
#include "sim/schedule/schedule.h"

#include <stdlib.h>

enum {
    TURNS_BEFORE_REST = 512, // a kernel that counts while it waits looks busy, and must not starve the others
    POLLS_BEFORE_REST = 8,   // its own threads may be all that it waits for
    TASK_NS = 2000,
    TURNS_WITHOUT_HOST = 100000,
};

TaskList journal;
CudaError device_error;

static LIST(Stream *) busy_streams;
static size_t pending;
static bool host_wrote, host_is_gone;

Agent *agent_for(AgentOwner owner)
{
    AgentOwner *kept = sim_zeroed(sizeof *kept);
    *kept = owner;
    return agent_new(kept);
}

bool tasks_include(const TaskList *tasks, const Task *task)
{
    for (size_t i = 0; i < tasks->count; i++)
        if (tasks->items[i] == task)
            return true;
    return false;
}

const Stream *task_stream_as_named(const Task *task)
{
    return task->stream->trunk ? task->stream->trunk : task->stream;
}

Task *stream_last_task(const Stream *stream)
{
    return stream->tasks.count ? stream->tasks.items[stream->tasks.count - 1] : NULL;
}

Task *stream_last_work(const Stream *stream)
{
    for (size_t i = stream->tasks.count; i-- > 0;)
        if (stream->tasks.items[i]->work.kind <= WORK_GRAPH)
            return stream->tasks.items[i];
    return NULL;
}

static Task *head_of(const Stream *stream)
{
    return stream->tasks.items[stream->finished];
}

bool task_is_covered(const Task *task, const Clock *clock)
{
    return task->state == TASK_DONE && clock_covers(clock, task->stream->agent, task->end_time);
}

static size_t first_unordered(size_t index, const Agent *agent, const Task *own)
{
    for (; index < journal.count; index++) {
        const Task *task = journal.items[index];
        if (task->work.kind < WORK_GRAPH && task != own && !task_is_covered(task, agent->seen))
            break;
    }
    return index;
}

// A probe asks about accesses that do not race, too.
bool tasks_cannot_race_with(const Agent *agent, const Task *own)
{
    static size_t awaited; // by the host
    if (host_is_concurrent || settings.probed_file)
        return false;
    awaited = first_unordered(awaited, running->agent, NULL);
    return first_unordered(awaited, agent, own) == journal.count;
}

size_t tasks_pending(void)
{
    return pending;
}

const Task *tasks_oldest_pending(void)
{
    const Task *oldest = NULL;
    for (size_t i = 0; i < busy_streams.count; i++)
        if (!oldest || head_of(busy_streams.items[i])->index < oldest->index)
            oldest = head_of(busy_streams.items[i]);
    return oldest;
}

void tasks_note_host_write(void)
{
    host_wrote = true;
}

Task *journal_add(const Work *work, Stream *stream)
{
    Task *task = sim_zeroed(sizeof *task);
    *task = (Task){.index = journal.count, .work = *work, .stream = stream, .issuer = running};
    task->issue_time = running->agent->time;
    task->issued = agent_release(running->agent);
    *LIST_ADD(journal) = task;
    return task;
}

Task *task_queue(Stream *stream, const Work *work, TaskList after)
{
    Task *task = journal_add(work, stream);
    task->after = after;
    task->agent = stream->agent;
    if (stream->finished == stream->tasks.count)
        *LIST_ADD(busy_streams) = stream;
    *LIST_ADD(stream->tasks) = task;
    pending++;
    shortcuts_close();
    if (work->kind == WORK_HOST_FUNCTION)
        thread_begin_concurrency();
    return task;
}

static size_t position_in_stream(const Task *task)
{
    size_t position = task->stream->tasks.count - 1;
    while (task->stream->tasks.items[position] != task)
        position--;
    return position;
}

void task_mark_needed(Task *task)
{
    static TaskList to_visit;
    *LIST_ADD(to_visit) = task;
    while (to_visit.count) {
        Task *last = to_visit.items[--to_visit.count];
        if (last->needed || last->state == TASK_DONE)
            continue;
        Stream *stream = last->stream;
        for (size_t i = position_in_stream(last) + 1;
             i-- > stream->finished && !stream->tasks.items[i]->needed;) {
            Task *earlier = stream->tasks.items[i];
            earlier->needed = true;
            for (size_t j = 0; j < earlier->after.count; j++)
                *LIST_ADD(to_visit) = earlier->after.items[j];
        }
    }
}

static void leave_busy_list(const Stream *stream)
{
    size_t at = 0;
    while (busy_streams.items[at] != stream)
        at++;
    busy_streams.count--;
    for (; at < busy_streams.count; at++)
        busy_streams.items[at] = busy_streams.items[at + 1];
}

void task_finish(Task *task)
{
    Stream *stream = task->stream;
    task->state = TASK_DONE;
    task->end_time = stream->agent->time;
    task->done = agent_release(stream->agent);
    time_pass(TASK_NS);
    task->end_ns = time_now();
    if (++stream->finished == stream->tasks.count)
        leave_busy_list(stream);
    pending--;
    if (busy_streams.count)
        device_memory_changed();
    allocations_release_due();
}

// Tells the launches that have been stuck who changed memory: another kernel, or with NULL the host or a
// copy.
static void note_helper(const Task *kernel)
{
    for (size_t i = 0; i < busy_streams.count; i++) {
        Task *task = head_of(busy_streams.items[i]);
        if (!task->was_stuck || task == kernel)
            continue;
        if (!kernel)
            task->only_helper = task;
        else if (!task->only_helper)
            task->only_helper = kernel;
    }
}

static void acquire_predecessors(Task *task)
{
    Stream *stream = task->stream;
    agent_acquire(stream->agent, task->issued);
    task->follows_fault =
        device_error && stream->finished && stream->tasks.items[stream->finished - 1]->follows_fault;
    for (size_t i = 0; i < task->after.count; i++) {
        agent_acquire(stream->agent, task->after.items[i]->done);
        task->follows_fault |= device_error && task->after.items[i]->follows_fault;
    }
    dependent_launch_begin(task);
    clock_assign(&task->issued, NULL);
    task->start_time = stream->agent->time;
    task->state = TASK_RUNNING;
}

// After a fault a GPU runs nothing more. We still run what is unordered with the faulting kernel, since a
// race with it may be the reason.
static bool is_skipped(const Task *task)
{
    if (task->work.kind == WORK_HOST_FUNCTION)
        return device_error && !task->work.host.callback;
    return task->follows_fault;
}

static void start(Task *task)
{
    acquire_predecessors(task);
    WorkKind kind = is_skipped(task) ? WORK_MARK : task->work.kind;
    if (kind == WORK_KERNEL || kind == WORK_COPY || kind == WORK_ROUTINE)
        overlap_note_start(task);
    if (kind != WORK_MARK && repeats_defer(task))
        kind = WORK_MARK;
    switch (kind) {
    case WORK_KERNEL:
        task->launch = kernel_start(task);
        return;
    case WORK_HOST_FUNCTION:
        host_function_start(task);
        return;
    case WORK_COPY:
        copy_run(task);
        break;
    case WORK_FILL:
        fill_run(task);
        repeats_note_end(task);
        break;
    case WORK_ROUTINE:
        task->work.routine.run(task);
        break;
    case WORK_ALLOCATE:
    case WORK_FREE:
        allocation_task_run(task);
        break;
    default:
        break;
    }
    if (kind == WORK_COPY || kind == WORK_FILL)
        note_helper(NULL);
    task_finish(task);
}

static void note_needed_overlap(const Task *waiter, const Task *other)
{
    Finding *finding = finding_open(KIND_DEADLOCK, SEVERITY_NOTE, waiter->work.site, other->work.site);
    if (!finding)
        return;
    finding_set_message(finding, "Kernel %s spins until kernel %s in another stream has run.",
                        waiter->work.kernel.kernel->function->name,
                        other->work.kernel.kernel->function->name);
    finding_set_cause(finding, (Cause){.id = CAUSE_KERNELS_MUST_OVERLAP});
    finding_label(finding, waiter->work.site, "this kernel waits");
    finding_label(finding, other->work.site, "for this one");
}

static void advance_launch(Task *task)
{
    uint64_t before = device_nanoseconds();
    LaunchState state = launch_advance(task->launch);
    status_note_turn(task, state);
    if (task->was_stuck && state == LAUNCH_FINISHED && task->only_helper && task->only_helper != task)
        note_needed_overlap(task, task->only_helper);
    if (state != LAUNCH_STUCK || device_nanoseconds() != before)
        note_helper(task);
    task->was_stuck |= state == LAUNCH_STUCK;
    if (state == LAUNCH_FAULTED) {
        task->follows_fault = true;
        if (!device_error)
            device_error = (CudaError)launch_error(task->launch);
    }
    if (state == LAUNCH_FINISHED || state == LAUNCH_FAULTED) {
        repeats_note_end(task);
        kernel_end(task);
        task_finish(task);
    }
    task->turns += state == LAUNCH_POLLING ? TURNS_BEFORE_REST / POLLS_BEFORE_REST : 1;
    task->resting = state == LAUNCH_STUCK || state == LAUNCH_PAUSED || task->turns >= TURNS_BEFORE_REST;
    if (task->resting)
        task->turns = 0;
}

bool task_can_advance(const Task *task)
{
    if (task->state == TASK_RUNNING)
        return task->launch && !launch_is_stuck(task->launch);
    if (host_is_gone && task->work.kind == WORK_HOST_FUNCTION)
        return false;
    for (size_t i = task->after.count; i-- > 0;)
        if (task->after.items[i]->state != TASK_DONE)
            return false;
    return true;
}

static int by_index(const void *left, const void *right)
{
    const Task *a = *(Task *const *)left, *b = *(Task *const *)right;
    return (a->index > b->index) - (a->index < b->index);
}

// A launch keeps the device until it rests, since kernels that take turns cost more to check. Otherwise the
// usual choice is the oldest task that somebody waits for.
static Task *pick_task(bool *some_rest)
{
    static TaskList ready, launched;
    ready.count = launched.count = 0;
    for (size_t i = 0; i < busy_streams.count; i++) {
        Task *task = head_of(busy_streams.items[i]);
        if (!task_can_advance(task))
            continue;
        *some_rest |= task->resting;
        if (task->resting)
            continue;
        TaskList *list = task->state == TASK_RUNNING ? &launched : &ready;
        *LIST_ADD(*list) = task;
    }
    TaskList *tasks = launched.count ? &launched : &ready;
    if (tasks->count <= 1)
        return tasks->count ? tasks->items[0] : NULL;
    qsort(tasks->items, tasks->count, sizeof(Task *), by_index);
    Candidates candidates = {.count = tasks->count};
    for (size_t i = tasks->count; i--;)
        candidates.usual = tasks->items[i]->needed ? i : candidates.usual;
    return tasks->items[schedule_choose(CHOICE_TASK, candidates)];
}

// Starts all that the other streams can start, so that their kernels run beside the task's.
static void step_with_other_kernels(Task *task)
{
    LIST(Launch *) launches = {0};
    *LIST_ADD(launches) = task->launch;
    for (size_t i = 0; i < busy_streams.count; i++) {
        Task *other = head_of(busy_streams.items[i]);
        if (other->state != TASK_QUEUED || !task_can_advance(other))
            continue;
        start(other);
        if (other->launch)
            *LIST_ADD(launches) = other->launch;
        i = -1; // its end may have let others go
    }
    launches_step_together(launches.items, launches.count);
    free(launches.items);
}

static void note_host_writes(void)
{
    if (host_wrote) {
        host_wrote = false;
        note_helper(NULL);
        device_memory_changed();
    }
}

void task_run(Task *task)
{
    signals_enter_device();
    note_host_writes();
    if (task->state == TASK_QUEUED)
        start(task);
    for (task->resting = false; task->launch && !task->resting;)
        advance_launch(task);
    signals_leave_device();
}

// It has run before, on the same data, so it needs nobody's help. In another order it may still go wrong.
void task_run_late(Task *task)
{
    if (task->work.kind == WORK_FILL) {
        fill_run(task);
        return;
    }
    task->launch = kernel_start(task);
    if (launch_wants_company(task->launch))
        launches_step_together(&task->launch, 1);
    for (LaunchState state = LAUNCH_RUNNING; state != LAUNCH_FINISHED;) {
        signals_enter_device();
        state = launch_advance(task->launch);
        status_note_turn(task, state);
        if (state == LAUNCH_STUCK)
            launch_report_deadlock(task->launch);
        if (state == LAUNCH_STUCK || state == LAUNCH_FAULTED)
            report_and_stop();
        signals_leave_device();
    }
    kernel_end(task);
}

static DeviceTurn advance(void)
{
    note_host_writes();
    bool some_rest = false;
    Task *task = pick_task(&some_rest);
    if (!task) {
        for (size_t i = 0; i < busy_streams.count; i++)
            head_of(busy_streams.items[i])->resting = false;
        return some_rest ? DEVICE_POLLED : DEVICE_IDLE;
    }
    if (task->state == TASK_QUEUED)
        start(task);
    if (task->launch && launch_wants_company(task->launch))
        step_with_other_kernels(task);
    if (task->launch)
        advance_launch(task);
    return DEVICE_WORKED;
}

DeviceTurn tasks_advance(void)
{
    if (!pending)
        return DEVICE_IDLE;
    signals_enter_device();
    DeviceTurn turn = advance();
    signals_leave_device();
    return turn;
}

static bool is_done(const void *task)
{
    return ((const Task *)task)->state == TASK_DONE;
}

void task_await(Task *task, uintptr_t caller)
{
    task_mark_needed(task);
    scheduler_wait(&(Wait){is_done, task, NO_DEADLINE, "for the device", caller});
}

void tasks_finish_all(uintptr_t caller)
{
    size_t end = journal.count; // other threads may go on queueing
    for (const Task *task; (task = tasks_oldest_pending()) && task->index < end;)
        task_await(journal.items[task->index], caller);
}

void tasks_run_without_host(void)
{
    host_is_gone = true;
    for (unsigned i = 0; i < TURNS_WITHOUT_HOST && tasks_advance() == DEVICE_WORKED; i++) {
    }
}

bool tasks_report_stuck(void)
{
    bool any = false;
    for (size_t i = 0; i < busy_streams.count; i++) {
        Task *task = head_of(busy_streams.items[i]);
        if (!task->launch)
            continue;
        if (!device_error) // after a fault, its partner may have been skipped
            launch_report_deadlock(task->launch);
        any = true;
    }
    return any;
}
