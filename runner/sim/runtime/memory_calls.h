// What the plain and the stream-ordered memory calls share.
#pragma once
#include "sim/runtime/work.h"

// Gives the program a pointer, in a place that may itself be managed memory.
void store_pointer(void **pointer, uintptr_t address);

// Finds the allocation that a free names, and marks it as given up.
CudaError find_to_free(void *pointer, bool is_host_call, Allocation **found);

// Reports that the current call was handed freed memory. `use` is a verb, such as "reads".
CudaError fail_as_freed(Allocation *allocation, const char *use);

// cudaFree of memory from cudaMallocAsync, which waits for nothing.
CudaError free_stream_ordered_now(Allocation *allocation);
