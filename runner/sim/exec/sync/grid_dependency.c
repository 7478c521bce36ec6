// griddepcontrol. The kernels that a dependent launch follows have already run, so the wait only acquires.
#include "sim/exec/instructions.h"

void exec_grid_dependency(const Step *step)
{
    Block *block = step->warp->block;
    GridDependency *dependency = &block->launch->dependency;
    if (step->in->mode == DEPENDENCY_TRIGGER) {
        dependency->triggers_early = block->has_triggered = true;
        return;
    }
    dependency->has_waited = true;
    dependency->waits_before_trigger |= !block->has_triggered;
    EventSource source = step_event_source(step, step->lanes);
    if (block->launch->request.prerequisites)
        EMIT(dependency_wait, &source, block->launch->request.prerequisites);
}
