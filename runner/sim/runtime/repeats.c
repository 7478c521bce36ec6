#include "sim/runtime/repeats.h"

#include "sim/exec/launch_reuse.h"
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/scheduler.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_CYCLE = 8, FEWEST_INSTRUCTIONS = 1 << 14 };

// What a task did when it ran.
typedef struct {
    Task *task;
    LIST(AllocationUse) uses;
    uint64_t instructions, nanoseconds;
    json_t *measures;
} Outcome;

// The last tasks to use memory, oldest first. Nothing else came between them.
static Outcome recent[LONGEST_CYCLE];
static size_t recent_count;
static bool host_can_see; // some of their memory

static size_t cycle_length; // it is the end of `recent`; 0 if there is none
static TaskList owed;       // from the start of a round
static uint64_t launches_reused;

static Outcome current;    // of the task that runs, if it runs alone
static bool host_had_turn; // since that task started
static size_t tasks_running;

static const Outcome *in_cycle(size_t position)
{
    return &recent[recent_count - cycle_length + position % cycle_length];
}

static bool is_same_kernel(const KernelWork *a, const KernelWork *b)
{
    Dim3 of_a[] = {a->grid, a->block, cluster_size(a)}, of_b[] = {b->grid, b->block, cluster_size(b)};
    return a->kernel == b->kernel && memcmp(of_a, of_b, sizeof of_a) == 0 &&
           a->dynamic_shared == b->dynamic_shared && a->options.cooperative == b->options.cooperative &&
           memcmp(a->parameters, b->parameters, a->kernel->function->parameter_bytes) == 0;
}

static bool is_same_fill(const CopyWork *a, const CopyWork *b)
{
    return a->to.start == b->to.start && a->to.pitch == b->to.pitch &&
           a->to.slice_pitch == b->to.slice_pitch && memcmp(&a->extent, &b->extent, sizeof a->extent) == 0 &&
           a->value == b->value && a->value_size == b->value_size;
}

static bool is_same(const Task *earlier, const Task *task)
{
    if (task->stream != earlier->stream || task->work.kind != earlier->work.kind || task->prerequisites)
        return false;
    return task->work.kind == WORK_FILL ? is_same_fill(&earlier->work.copy, &task->work.copy)
                                        : is_same_kernel(&earlier->work.kernel, &task->work.kernel);
}

static bool fills_all_of(const Task *task, const Allocation *allocation)
{
    return task->work.kind == WORK_FILL && task->work.copy.extent.width == allocation->size;
}

// Whether every round reads the same values from the allocation: nothing writes it after it was read, or a
// fill has first replaced all that the last round left.
static bool reads_the_same(size_t first, const Allocation *allocation)
{
    bool was_read = false;
    for (const Outcome *outcome = &recent[first]; outcome < recent + recent_count; outcome++)
        for (const AllocationUse *use = outcome->uses.items; use < outcome->uses.items + outcome->uses.count;
             use++) {
            if (use->allocation != allocation)
                continue;
            was_read |= use->reads;
            if (use->writes && (was_read || fills_all_of(outcome->task, allocation)))
                return !was_read;
        }
    return true;
}

static bool is_cycle(size_t first)
{
    uint64_t instructions = 0;
    for (size_t i = first; i < recent_count; i++)
        instructions += recent[i].instructions;
    if (instructions < FEWEST_INSTRUCTIONS)
        return false;
    for (size_t i = first; i < recent_count; i++)
        for (size_t k = 0; k < recent[i].uses.count; k++)
            if (!reads_the_same(first, recent[i].uses.items[k].allocation))
                return false;
    return true;
}

static size_t length_of_cycle_begun_by(const Task *task)
{
    for (size_t first = recent_count; first-- > 0;)
        if (is_same(recent[first].task, task) && is_cycle(first))
            return recent_count - first;
    return 0;
}

// An owed task counts as if it had run. When it really runs, that is taken back.
static void credit(const Outcome *outcome, int sign)
{
    const char *name = NULL;
    json_t *amount = NULL;
    json_object_foreach(outcome->measures, name, amount) measure_add(name, sign * json_integer_value(amount));
    time_pass(sign * outcome->nanoseconds);
    launches_reused += outcome->task->work.kind == WORK_KERNEL ? sign : 0;
}

static void drop_oldest_round(void)
{
    for (size_t i = 0; i < cycle_length; i++) {
        Task *task = owed.items[i];
        clock_drop(task->agent->seen);
        free(task->agent);
        task->agent = task->stream->agent;
        owed.items[i] = owed.items[cycle_length + i];
    }
    owed.count = cycle_length;
}

// The task keeps its stream's agent as it is now, since the stream moves on.
static void owe(Task *task)
{
    const Outcome *outcome = in_cycle(owed.count);
    const Agent *now = task->agent;
    task->agent = sim_zeroed(sizeof *now);
    *task->agent = (Agent){.id = now->id,
                           .time = now->time,
                           .seen = clock_keep(now->seen),
                           .activities_covered = now->activities_covered,
                           .owner = now->owner};
    for (size_t i = 0; i < outcome->uses.count; i++)
        if (task->work.kind == WORK_KERNEL)
            kernel_note_use(task, &outcome->uses.items[i]);
        else
            allocation_note_user(outcome->uses.items[i].allocation, task);
    credit(outcome, 1);
    *LIST_ADD(owed) = task;
    if (owed.count == 2 * cycle_length)
        drop_oldest_round();
}

static void forget(Outcome *outcome)
{
    if (outcome == &current)
        measures_copy_to(NULL);
    free(outcome->uses.items);
    json_decref(outcome->measures);
    *outcome = (Outcome){0};
}

static void run_owed(void)
{
    for (size_t i = 0; i < owed.count; i++) {
        credit(in_cycle(i), -1);
        task_run_late(owed.items[i]);
    }
    owed.count = cycle_length = 0;
}

void repeats_settle(void)
{
    run_owed();
    host_can_see = false;
    while (recent_count)
        forget(&recent[--recent_count]);
    forget(&current);
}

static bool uses_host_visible_memory(const Outcome *outcome)
{
    for (size_t i = 0; i < outcome->uses.count; i++)
        if (allocation_is_host_visible(outcome->uses.items[i].allocation))
            return true;
    return false;
}

void repeats_note_host_turn(void)
{
    host_had_turn = true;
    if (host_can_see)
        repeats_settle();
}

// An exercise's goals are about the launches themselves, and its cases are small.
bool repeats_defer(Task *task)
{
    WorkKind kind = task->work.kind;
    if (settings.has_driver || kind == WORK_HOST_FUNCTION || kind >= WORK_GRAPH)
        return false;
    if (!cycle_length)
        cycle_length = length_of_cycle_begun_by(task);
    if (cycle_length && is_same(in_cycle(owed.count)->task, task)) {
        owe(task);
        return true;
    }
    bool is_recorded = (kind == WORK_KERNEL || kind == WORK_FILL) && !tasks_running && !task->prerequisites;
    if (cycle_length || !is_recorded || (recent_count && recent->task->stream != task->stream))
        repeats_settle();
    tasks_running += kind == WORK_KERNEL || kind == WORK_FILL;
    if (is_recorded) {
        current = (Outcome){task, .nanoseconds = device_nanoseconds(), .measures = json_object()};
        measures_copy_to(current.measures);
        host_had_turn = false;
    }
    return false;
}

// Gives whether a second run would do the same.
static bool complete(Outcome *outcome)
{
    const Task *task = outcome->task;
    outcome->nanoseconds = device_nanoseconds() - outcome->nanoseconds;
    if (task->work.kind == WORK_FILL) {
        *LIST_ADD(outcome->uses) = (AllocationUse){task->work.copy.to.allocation, .writes = true};
        return true;
    }
    const AllocationUse *use = NULL;
    for (size_t i = 0; (use = launch_use(task->launch, i)); i++)
        *LIST_ADD(outcome->uses) = *use;
    outcome->instructions = launch_instructions(task->launch);
    return launch_is_repeatable(task->launch) && task->agent->time == task->start_time;
}

void repeats_note_end(Task *task)
{
    tasks_running -= tasks_running > 0;
    if (task != current.task)
        return;
    if (!complete(&current) || (host_had_turn && uses_host_visible_memory(&current))) {
        repeats_settle();
        return;
    }
    measures_copy_to(NULL);
    if (recent_count == LONGEST_CYCLE) {
        forget(recent);
        memmove(recent, recent + 1, --recent_count * sizeof *recent);
    }
    host_can_see |= uses_host_visible_memory(&current);
    recent[recent_count++] = current;
    current = (Outcome){0};
}

uint64_t repeats_launches_reused(void)
{
    return launches_reused;
}
