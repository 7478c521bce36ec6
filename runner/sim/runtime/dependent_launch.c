#include "sim/runtime/dependent_launch.h"

#include "sim/exec/launch.h"

// On an H200, a dependent kernel starts early across these, and not across a fill or an event with timing.
static bool lets_pass(const Task *task)
{
    const Work *work = &task->work;
    return work->kind == WORK_AWAIT || (work->kind == WORK_RECORD && !work->event.event->has_timing);
}

Task *dependent_launch_primary(const Stream *stream)
{
    for (size_t i = stream->tasks.count; i-- > 0;)
        if (!lets_pass(stream->tasks.items[i]))
            return work_can_be_primary(&stream->tasks.items[i]->work) ? stream->tasks.items[i] : NULL;
    return NULL;
}

static bool may_start_early(const Task *task)
{
    for (size_t i = 0; i < task->primaries.count; i++)
        if (!task_is_covered(task->primaries.items[i], task->issued))
            return true;
    return false;
}

static void follow(Task *task, const Task *earlier)
{
    agent_acquire(task->agent,
                  tasks_include(&task->primaries, earlier) ? earlier->at_trigger : earlier->done);
}

static void follow_all(Task *task, const TaskList *earlier)
{
    for (size_t i = 0; i < earlier->count; i++)
        follow(task, earlier->items[i]);
}

static void follow_stream(Task *task)
{
    size_t count = task->stream->finished;
    Task *const *earlier = task->stream->tasks.items;
    for (; count && lets_pass(earlier[count - 1]); count--)
        follow_all(task, &earlier[count - 1]->after);
    if (count)
        follow(task, earlier[count - 1]);
}

void dependent_launch_begin(Task *task)
{
    if (may_start_early(task)) {
        task->prerequisites = clock_keep(task->stream->agent->seen);
        task->agent = agent_for((AgentOwner){.task = task});
        // Otherwise each launch of a long chain would look through all the work before it.
        task->agent->activities_covered = task->primaries.items[0]->activities_covered;
        agent_acquire(task->agent, task->issued);
        follow_stream(task);
        follow_all(task, &task->after);
    }
    task->activities_covered = task->agent->activities_covered;
    if (work_can_be_primary(&task->work))
        task->at_trigger = clock_keep(task->agent->seen);
}

// The next launch starts only when every block has triggered or ended. So if one block waits first, the
// prerequisites are complete by then.
void dependent_launch_end(Task *task)
{
    GridDependency dependency = launch_grid_dependency(task->launch);
    task->triggers_early = dependency.triggers_early;
    if (!task->prerequisites)
        return;
    if (dependency.waits_before_trigger)
        clock_join(&task->at_trigger, task->prerequisites);
    Clock *ended = agent_release(task->agent);
    agent_acquire(task->stream->agent, ended);
    clock_drop(ended);
}

bool dependent_launch_overtakes(const Task *later, const Task *earlier)
{
    return later && earlier && later->prerequisites && task_is_covered(earlier, later->prerequisites);
}
