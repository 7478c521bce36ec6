// The calls that allocate, free and describe memory.
#include "sim/runtime/cuda/memory_calls.h"
#include "sim/model/target.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/copies.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/host/access.h"
#include "sim/runtime/names.h"
#include "sim/runtime/scheduler.h"

enum { PITCH_ALIGNMENT = 512, PATIENT_POLLS = 64 };

CudaError allocate_memory(MemoryKind kind, size_t size, Allocation **allocation)
{
    if (size > gpu_target()->memory_bytes)
        return call_fail(cudaErrorMemoryAllocation, "%zu bytes are more than the GPU has", size);
    *allocation = allocation_new(kind, size, call_site());
    return cudaSuccess;
}

static CudaError allocate(void **pointer, MemoryKind kind, size_t size, unsigned host_flags)
{
    TRY(need_pointer((void *)pointer));
    TRY(capture_forbid_unsafe_call());
    Allocation *allocation = NULL;
    if (size) {
        TRY(allocate_memory(kind, size, &allocation));
        allocation_state(allocation)->host_flags = host_flags;
    }
    store_pointer(pointer, allocation ? allocation->address : 0);
    return cudaSuccess;
}

void store_pointer(void **pointer, uintptr_t address)
{
    host_access((uintptr_t)pointer, sizeof *pointer, HOST_WRITE, running->call.caller);
    *pointer = (void *)address;
    allocation_note_name(memory_find(address), call_site());
}

EXPORT CudaError cudaMalloc(void **pointer, size_t size)
{
    ENTER();
    return allocate(pointer, MEMORY_DEVICE, size, 0);
}

EXPORT CudaError cudaMallocHost(void **pointer, size_t size)
{
    ENTER();
    return allocate(pointer, MEMORY_PINNED, size, 0);
}

EXPORT CudaError cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    enum { ALL_FLAGS = 7 };
    ENTER();
    if (flags > ALL_FLAGS)
        return call_fail(cudaErrorInvalidValue, "%u is not a set of its flags", flags);
    return allocate(pointer, MEMORY_PINNED, size, flags);
}

EXPORT CudaError cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    enum { ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };
    ENTER();
    if (flags != ATTACH_GLOBAL && flags != ATTACH_HOST)
        return call_fail(cudaErrorInvalidValue, "its flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    return allocate(pointer, MEMORY_MANAGED, size, 0);
}

static CudaError allocate_rows(void **pointer, size_t *pitch, size_t width, size_t height, size_t depth)
{
    TRY(need_pointer(pitch));
    size_t size = 0;
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size) ||
        __builtin_mul_overflow(size, depth, &size))
        size = SIZE_MAX;
    return allocate(pointer, MEMORY_DEVICE, size, 0);
}

EXPORT CudaError cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    ENTER();
    return allocate_rows(pointer, pitch, width, height, 1);
}

EXPORT CudaError cudaMalloc3D(PitchedPointer *result, CopyExtent extent)
{
    ENTER();
    TRY(need_pointer(result));
    *result = (PitchedPointer){.width = extent.width, .height = extent.height};
    return allocate_rows(&result->start, &result->pitch, extent.width, extent.height, extent.depth);
}

void report_call_on_freed(Allocation *allocation, const char *use)
{
    SiteId freed_at =
        allocation->freed ? allocation->freed_at : allocation_state(allocation)->freed_by_program_at;
    Finding *finding = finding_open(KIND_USE_AFTER_FREE, SEVERITY_ERROR, call_site(), freed_at);
    if (finding) {
        finding_set_message(finding, "%s %s %s memory that has already been freed.", running->call.name, use,
                            allocation_space(allocation));
        finding_label(finding, call_site(), "used here");
        finding_label(finding, freed_at, "freed here");
        finding_set_buffer(finding, allocation, 0, allocation->size);
    }
}

CudaError fail_as_freed(Allocation *allocation, const char *use)
{
    report_call_on_freed(allocation, use);
    call_fail(cudaErrorInvalidValue, "the memory has been freed");
    call_concerns(memory_subject(allocation));
    return cudaErrorInvalidValue;
}

static const char *why_not_freeable(Allocation *allocation, uintptr_t address, bool is_host_call)
{
    if (!allocation)
        return is_host_call ? "the pointer did not come from cudaMallocHost or cudaHostAlloc"
                            : "the pointer did not come from cudaMalloc or its kin";
    const AllocationState *state = allocation_state(allocation);
    if (!state->is_from_call)
        return allocation->kind == MEMORY_HEAP
                   ? "memory from malloc or new in a kernel must be freed in a kernel"
                   : "the pointer is the address of a variable";
    if (state->is_registered)
        return "registered memory is let go with cudaHostUnregister";
    if (is_host_call != (allocation->kind == MEMORY_PINNED))
        return is_host_call ? "device and managed memory is freed with cudaFree"
                            : "pinned memory is freed with cudaFreeHost";
    return address != allocation->address ? "the pointer is not the start of its allocation" : NULL;
}

CudaError find_to_free(void *pointer, bool is_host_call, Allocation **found)
{
    Allocation *allocation = *found = memory_find((uintptr_t)pointer);
    const char *reason = why_not_freeable(allocation, (uintptr_t)pointer, is_host_call);
    if (reason) {
        call_fail(cudaErrorInvalidValue, "%s", reason);
        call_blame(allocation ? allocation->allocated_at : NO_SITE, "allocated here");
        return cudaErrorInvalidValue;
    }
    AllocationState *state = allocation_state(allocation);
    if (state->is_freed_by_program && !state->belongs_to_graph)
        return fail_as_freed(allocation, "is given");
    state->is_freed_by_program = true;
    state->freed_by_program_at = call_site();
    return cudaSuccess;
}

// A kernel's uses are known only once it has run, so everything runs that can. That orders nothing.
static void run_possible_users(const Allocation *allocation)
{
    size_t end = journal.count;
    const Task *oldest = tasks_oldest_pending();
    for (size_t i = oldest ? oldest->index : end; i < end; i++)
        if (journal.items[i]->state != TASK_DONE && task_names_allocation(journal.items[i], allocation))
            task_await(journal.items[i], running->call.caller);
    for (unsigned polls = 0;
         polls < PATIENT_POLLS && (oldest = tasks_oldest_pending()) && oldest->index < end;) {
        if (tasks_advance() != DEVICE_WORKED) {
            scheduler_yield();
            polls++;
        }
    }
}

static CudaError wait_for_users(Allocation *allocation)
{
    run_possible_users(allocation);
    const TaskList *users = &allocation_state(allocation)->users;
    HostWait wait = {0};
    for (size_t i = 0; i < users->count; i++)
        if (!task_is_covered(users->items[i], running->agent->seen))
            *LIST_ADD(wait.tasks) = users->items[i];
    return wait.tasks.count ? host_wait(wait) : call_fail_quietly(device_error);
}

static CudaError free_memory(void *pointer, bool is_host_call)
{
    Allocation *allocation = NULL;
    if (!pointer)
        return cudaSuccess;
    TRY(capture_forbid_unsafe_call());
    TRY(find_to_free(pointer, is_host_call, &allocation));
    if (allocation_state(allocation)->is_stream_ordered)
        return free_stream_ordered_now(allocation);
    CudaError error = wait_for_users(allocation);
    allocation_release_after_queue(allocation, call_site());
    return error;
}

EXPORT CudaError cudaFree(void *pointer)
{
    ENTER();
    return free_memory(pointer, false);
}

EXPORT CudaError cudaFreeHost(void *pointer)
{
    ENTER();
    return free_memory(pointer, true);
}

EXPORT CudaError cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
    ENTER();
    uintptr_t address = (uintptr_t)pointer;
    TRY(need_pointer(pointer));
    TRY(capture_forbid_unsafe_call());
    if (size == 0 || address_is_on_device(address) || address_is_in_arena(address))
        return call_fail(cudaErrorInvalidValue, "it takes a range of ordinary host memory");
    const Allocation *other = NULL;
    for (size_t i = 0; (other = allocation_at(i)); i++)
        if (other->address < address + size && address < other->address + other->size)
            return call_fail(cudaErrorHostMemoryAlreadyRegistered, "some of the range is registered already");
    allocation_state(allocation_register(pointer, size, call_site()))->host_flags = flags;
    return cudaSuccess;
}

EXPORT CudaError cudaHostUnregister(void *pointer)
{
    ENTER();
    Allocation *allocation = memory_find((uintptr_t)pointer);
    if (!allocation || !allocation_state(allocation)->is_registered || allocation->bytes != pointer)
        return call_fail(cudaErrorHostMemoryNotRegistered, "no registered range starts at this pointer");
    CudaError error = wait_for_users(allocation);
    allocation_release(allocation, call_site());
    return error;
}

static CudaError find_pinned(const void *pointer, const void *result, Allocation **allocation)
{
    TRY(need_pointer(result));
    *allocation = memory_find((uintptr_t)pointer);
    if (!*allocation || (*allocation)->freed || !allocation_is_host_visible(*allocation))
        return call_fail(cudaErrorInvalidValue, "the pointer is not to pinned memory");
    return cudaSuccess;
}

EXPORT CudaError cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags)
{
    ENTER();
    Allocation *allocation = NULL;
    if (flags)
        return call_fail(cudaErrorInvalidValue, "its flags must be 0");
    TRY(find_pinned(pointer, (void *)device_pointer, &allocation));
    store_pointer(device_pointer, (uintptr_t)pointer);
    return cudaSuccess;
}

EXPORT CudaError cudaHostGetFlags(unsigned *flags, void *pointer)
{
    enum { MAPPED = 2 }; // with unified addressing, all pinned memory is
    ENTER();
    Allocation *allocation = NULL;
    TRY(find_pinned(pointer, flags, &allocation));
    *flags = allocation_state(allocation)->host_flags | MAPPED;
    return cudaSuccess;
}

typedef struct {
    enum { UNREGISTERED, HOST, DEVICE, MANAGED } type;
    int device;
    const void *device_pointer, *host_pointer;
} PointerAttributes;

EXPORT CudaError cudaPointerGetAttributes(PointerAttributes *attributes, const void *pointer)
{
    enum { NO_DEVICE = -2 };
    ENTER();
    TRY(need_pointer(attributes));
    const Allocation *allocation = memory_find((uintptr_t)pointer);
    if (!allocation || allocation->freed)
        *attributes = (PointerAttributes){UNREGISTERED, NO_DEVICE, NULL, pointer};
    else if (allocation_is_host_visible(allocation))
        *attributes =
            (PointerAttributes){allocation->kind == MEMORY_PINNED ? HOST : MANAGED, 0, pointer, pointer};
    else
        *attributes = (PointerAttributes){DEVICE, 0, pointer, NULL};
    return cudaSuccess;
}

// What is free is what the run's limit leaves, so that a program that sizes itself by it fits.
EXPORT CudaError cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    ENTER();
    uint64_t most =
        settings.max_memory < gpu_target()->memory_bytes ? settings.max_memory : gpu_target()->memory_bytes;
    if (free_bytes)
        *free_bytes = most > allocations_total_bytes() ? most - allocations_total_bytes() : 0;
    if (total_bytes)
        *total_bytes = gpu_target()->memory_bytes;
    return cudaSuccess;
}

static CudaError need_managed(const void *pointer, size_t size)
{
    Allocation *allocation = memory_find((uintptr_t)pointer);
    if (!allocation || allocation->kind != MEMORY_MANAGED)
        return call_fail(cudaErrorInvalidValue, "the pointer is not to managed memory");
    if (allocation->freed)
        return fail_as_freed(allocation, "is given");
    if (size > allocation->address + allocation->size - (uintptr_t)pointer)
        return call_fail(cudaErrorInvalidValue, "the range runs past the end of its allocation");
    return cudaSuccess;
}

// Moving or attaching managed memory changes no value, but takes a place in the stream.
static CudaError submit_hint(const void *pointer, size_t size, void *handle)
{
    Stream *stream = NULL;
    TRY(stream_find(handle, &stream));
    TRY(need_managed(pointer, size));
    Work work = work_of_call(WORK_MARK);
    return stream_submit(stream, &work, NULL);
}

// In CUDA 12 it takes a device and the stream; from 13 on a location, flags and the stream.
EXPORT CudaError cudaMemPrefetchAsync(const void *pointer, size_t size, uint64_t place, void *fourth,
                                      void *fifth)
{
    ENTER();
    (void)place;
    return submit_hint(pointer, size, toolkit_version >= CUDA_13 ? fifth : fourth);
}

EXPORT CudaError cudaMemPrefetchAsync_v2(const void *pointer, size_t size, uint64_t place, unsigned flags,
                                         void *stream)
{
    ENTER();
    (void)place, (void)flags;
    return submit_hint(pointer, size, stream);
}

EXPORT CudaError cudaStreamAttachMemAsync(void *stream, void *pointer, size_t size, unsigned flags)
{
    ENTER();
    (void)flags;
    return submit_hint(pointer, size, stream);
}

EXPORT CudaError cudaMemAdvise(const void *pointer, size_t size)
{
    ENTER();
    return need_managed(pointer, size);
}

SAME_AS(cudaMemAdvise_v2, cudaMemAdvise);
