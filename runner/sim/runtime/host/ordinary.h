// Finds races between host functions and other host code on ordinary memory.
// Only what host functions touch is recorded. An access that comes before one in time is missed, which is why
// a program with host functions is also run on the schedule where they start as early as they may.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct Task;

void ordinary_access(uintptr_t address, size_t size, bool writes, uintptr_t caller);

// The pageable side of a graph's copy, which is not made at the call as a stream's is.
void ordinary_task_access(const struct Task *task, uintptr_t address, size_t size, bool writes);

// A write of the whole block, which is then forgotten.
void ordinary_free(uintptr_t address, size_t size, uintptr_t caller);

// The memory is freed, and its next owner is ordered after this one by the allocator.
void ordinary_forget(uintptr_t address, size_t size);
