#include "sim/runtime/dependent_launch.h"

#include "sim/exec/launch.h"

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

void dependent_launch_begin(Task *task)
{
    const Stream *stream = task->stream;
    if (may_start_early(task)) {
        task->prerequisites = clock_keep(stream->agent->seen);
        task->agent = agent_for((AgentOwner){.task = task});
        // Otherwise each launch of a long chain would look through all the work before it.
        task->agent->activities_covered = task->primaries.items[0]->activities_covered;
        agent_acquire(task->agent, task->issued);
        if (stream->finished)
            follow(task, stream->tasks.items[stream->finished - 1]);
        for (size_t i = 0; i < task->after.count; i++)
            follow(task, task->after.items[i]);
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
