// Tells the checker about pageable host memory that a host function or an asynchronous copy touches.
//
// A host thread's access is checked only once such work has run. So a program that has any is also run on the
// schedule where work starts as early as it may.
#pragma once
#include "sim/runtime/tasks.h"

// By the running thread, or by the host function that it runs.
void pageable_access(uintptr_t address, size_t size, bool writes, uintptr_t caller);
void pageable_task_access(const Task *task, uintptr_t address, size_t size, bool writes);

// A write of the whole block, which is then forgotten.
void pageable_free(uintptr_t address, size_t size, uintptr_t caller);

// The memory has a new owner, whom the allocator orders after the old one.
void pageable_forget(uintptr_t address, size_t size);

// Whether it lies just past the end of a stack. That end is known only for a thread that waits in a CUDA
// call.
bool address_is_in_dead_frame(uintptr_t address);
