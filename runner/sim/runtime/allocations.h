// The program's device, pinned and managed memory.
#pragma once
#include "sim/runtime/arena.h"
#include "sim/runtime/tasks.h"

// What the runtime knows about an Allocation.
typedef struct {
    bool is_from_call; // from a call, unlike a variable or a kernel's malloc
    bool is_stream_ordered, is_registered, belongs_to_graph;
    bool is_freed_by_program; // the program has freed it, though queued work may keep it alive
    SiteId freed_by_program_at;
    unsigned host_flags;
    SourceName source_name;
    struct MemoryPool *pool;
    size_t needed_after; // so many kernels and copies had started when it was last read: see overlap.h
    TaskList users;      // the latest in each stream
    size_t unwritten_first, unwritten_end; // bounds on the bytes that may still hold their first poison
} AllocationState;

static inline bool address_is_on_device(uintptr_t address)
{
    return address >= DEVICE_ADDRESS_FIRST && address < DEVICE_ADDRESS_END;
}

static inline bool allocation_is_host_visible(const Allocation *allocation)
{
    return allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_MANAGED;
}

AllocationState *allocation_state(Allocation *allocation);
const char *allocation_space(const Allocation *allocation); // "device", "pinned", ...

Allocation *allocation_new(MemoryKind kind, size_t size, SiteId site);
Allocation *allocation_register(void *bytes, size_t size, SiteId site);
Allocation *allocation_for_managed_variable(size_t size);

// The program's allocations in turn, live ones only; NULL past the last.
Allocation *allocation_at(size_t index);
size_t allocations_total_bytes(void);

// Frees it now, or once all the work queued so far is done.
void allocation_release(Allocation *allocation, SiteId site);
void allocation_release_after_queue(Allocation *allocation, SiteId site);
void allocations_release_due(void);

// The running thread's call has given or been given the allocation.
void allocation_note_name(Allocation *allocation, SiteId site);

void allocation_note_user(Allocation *allocation, Task *task);
bool task_names_allocation(const Task *task, const Allocation *allocation);

// Code that is not instrumented, such as scanf, may have written pinned or managed memory.
void allocation_notice_unseen_writes(Allocation *allocation, size_t offset, size_t size);
void allocations_prepare_for(const Task *kernel);

// memory_copy, keeping undefined bytes poisoned where the host can see them.
void allocation_copy(Allocation *to, size_t to_offset, const Allocation *from, size_t from_offset,
                     size_t size);

// libc's free was given this memory.
_Noreturn void allocation_report_wrong_free(uintptr_t address, const char *call, SiteId site);
void allocation_note_host_free(uintptr_t address, size_t size, uintptr_t caller);
