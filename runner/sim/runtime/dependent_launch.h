// Programmatic dependent launch: a kernel may start before its primary, the kernel ahead of it, has finished.
//
// We still run the two one after the other. But the dependent kernel gets an agent of its own, which does not
// know of the primary's accesses. Its threads learn of them in cudaGridDependencySynchronize.
#pragma once
#include "sim/runtime/tasks.h"

static inline bool work_can_be_primary(const Work *work)
{
    return work->kind == WORK_KERNEL || work->kind == WORK_ROUTINE;
}

// The stream's next task is a dependent launch. Gives its primary, or NULL if it must wait for all.
Task *dependent_launch_primary(const Stream *stream);

// For every task, once its stream has acquired all that it follows.
void dependent_launch_begin(Task *task);

// For every kernel, before its launch is freed.
void dependent_launch_end(Task *task);

// Whether only a grid dependency wait orders `later` after `earlier`. Either may be NULL.
bool dependent_launch_overtakes(const Task *later, const Task *earlier);
