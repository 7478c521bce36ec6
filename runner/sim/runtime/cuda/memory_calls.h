// What the plain and the stream-ordered memory calls share.
#pragma once
#include "sim/runtime/cuda/api.h"

CudaError allocate_memory(MemoryKind kind, size_t size, Allocation **allocation);

// Gives the program a pointer, in a place that may itself be managed memory.
void store_pointer(void **pointer, uintptr_t address);

// Finds the allocation that a free names, and marks it as given up.
CudaError find_to_free(void *pointer, bool is_host_call, Allocation **found);

// Reports that the current call was handed freed memory. `use` is a verb, such as "reads".
void report_call_on_freed(Allocation *allocation, const char *use);
CudaError fail_as_freed(Allocation *allocation, const char *use); // ... and fails the call

// Describe a stream-ordered allocation or free, for a stream or a graph.
struct MemoryPool;
CudaError allocation_work(void **pointer, size_t size, struct MemoryPool *pool, bool belongs_to_graph,
                          Work *work);
CudaError checked_free_work(void *pointer, bool belongs_to_graph, Work *work);

// cudaFree of memory from cudaMallocAsync, which waits for nothing.
CudaError free_stream_ordered_now(Allocation *allocation);
