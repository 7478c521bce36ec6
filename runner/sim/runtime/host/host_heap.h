// The sizes of the program's own blocks from malloc and new, so that a copy that overruns one is caught.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Reports a CUDA call's range if it begins where a block does and is longer. A write ends the run.
void host_heap_check(const void *start, size_t size, bool writes);
void host_heap_forget(uintptr_t block);
