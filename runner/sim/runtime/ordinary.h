// Finds races between host functions and other host code on ordinary memory.
// Only what host functions touch is recorded. An access that comes before one in time is missed, which is why
// a program with host functions is also run on the schedule where they start as early as they may.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void ordinary_access(uintptr_t address, size_t size, bool writes, uintptr_t caller);

// The memory is freed, and its next owner is ordered after this one by the allocator.
void ordinary_forget(uintptr_t address, size_t size);
