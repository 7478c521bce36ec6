// Stream-ordered memory. Its allocation and its free count as writes of all of it, so that a use which is not
// ordered between the two is a race with one of them.
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/memory_calls.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/scheduler.h"

#include <string.h>

enum { RELEASE_THRESHOLD = 4, RESERVED_NOW, RESERVED_HIGH, USED_NOW, USED_HIGH };

// Addresses are never reused, so a pool's settings change nothing here.
typedef struct MemoryPool {
    uint64_t attributes[USED_HIGH + 1];
} MemoryPool;

static MemoryPool default_pool = {{[1] = 1, [2] = 1, [3] = 1}};
static MemoryPool *current_pool = &default_pool;

static void count_use(MemoryPool *pool, int64_t bytes)
{
    uint64_t *attributes = pool->attributes;
    attributes[RESERVED_NOW] = attributes[USED_NOW] += (uint64_t)bytes;
    if (attributes[USED_NOW] > attributes[USED_HIGH])
        attributes[RESERVED_HIGH] = attributes[USED_HIGH] = attributes[USED_NOW];
}

static CudaError need_pool(const MemoryPool *pool)
{
    return pool == &default_pool ? cudaSuccess : need_handle(HANDLE_POOL, pool);
}

CudaError allocation_work(void **pointer, size_t size, MemoryPool *pool, bool belongs_to_graph, Work *work)
{
    Allocation *allocation = NULL;
    if (size)
        TRY(allocate_memory(MEMORY_DEVICE, size, &allocation));
    store_pointer(pointer, allocation ? allocation->address : 0);
    *work = work_of_call(allocation ? WORK_ALLOCATE : WORK_MARK);
    work->allocation = allocation;
    if (!allocation)
        return cudaSuccess;
    AllocationState *state = allocation_state(allocation);
    state->is_stream_ordered = true;
    state->belongs_to_graph = belongs_to_graph;
    state->pool = belongs_to_graph ? NULL : pool;
    if (state->pool)
        count_use(pool, (int64_t)size);
    return cudaSuccess;
}

static CudaError allocate(void **pointer, size_t size, MemoryPool *pool, void *handle)
{
    Stream *stream = NULL;
    Work work;
    TRY(need_pointer((void *)pointer));
    TRY(stream_find(handle, &stream));
    TRY(need_pool(pool));
    TRY(allocation_work(pointer, size, pool, stream->capture != NULL, &work));
    return stream_submit(stream, &work, NULL);
}

EXPORT CudaError cudaMallocAsync(void **pointer, size_t size, void *stream)
{
    ENTER();
    return allocate(pointer, size, current_pool, stream);
}

EXPORT CudaError cudaMallocFromPoolAsync(void **pointer, size_t size, MemoryPool *pool, void *stream)
{
    ENTER();
    return allocate(pointer, size, pool, stream);
}

static Work free_work(Allocation *allocation)
{
    MemoryPool *pool = allocation_state(allocation)->pool;
    if (pool)
        count_use(pool, -(int64_t)allocation->size);
    Work work = work_of_call(WORK_FREE);
    work.allocation = allocation;
    return work;
}

CudaError checked_free_work(void *pointer, bool belongs_to_graph, Work *work)
{
    Allocation *allocation = NULL;
    TRY(find_to_free(pointer, false, &allocation));
    *work = free_work(allocation);
    if (allocation->kind != MEMORY_DEVICE)
        return call_fail(cudaErrorNotSupported, "managed memory is freed with cudaFree");
    if (belongs_to_graph && !allocation_state(allocation)->belongs_to_graph)
        return call_fail(cudaErrorInvalidValue, "a graph can free only memory that a graph allocated");
    return cudaSuccess;
}

EXPORT CudaError cudaFreeAsync(void *pointer, void *handle)
{
    ENTER();
    Stream *stream = NULL;
    Work work;
    TRY(stream_find(handle, &stream));
    if (!pointer)
        return cudaSuccess;
    TRY(checked_free_work(pointer, stream->capture != NULL, &work));
    return stream_submit(stream, &work, NULL);
}

// The free goes into a stream that is tied to nothing, and so follows only what the calling thread waited
// for.
CudaError free_stream_ordered_now(Allocation *allocation)
{
    if (!running->free_stream)
        running->free_stream = stream_new(STREAM_GRAPH_BRANCH, sim_format("%s", running->name));
    scheduler_run_device();
    Work work = free_work(allocation);
    task_await(task_queue(running->free_stream, &work, (TaskList){0}), running->call.caller);
    return cudaSuccess;
}

EXPORT CudaError cudaDeviceGetDefaultMemPool(MemoryPool **pool, int device)
{
    ENTER();
    TRY(need_pointer((void *)pool));
    *pool = &default_pool;
    return need_device(device);
}

EXPORT CudaError cudaDeviceGetMemPool(MemoryPool **pool, int device)
{
    ENTER();
    TRY(need_pointer((void *)pool));
    *pool = current_pool;
    return need_device(device);
}

EXPORT CudaError cudaDeviceSetMemPool(int device, MemoryPool *pool)
{
    ENTER();
    TRY(need_device(device));
    TRY(need_pool(pool));
    current_pool = pool;
    return cudaSuccess;
}

typedef struct {
    int allocation_type, handle_types, location_type, location_id;
} PoolProperties;

EXPORT CudaError cudaMemPoolCreate(MemoryPool **pool, const PoolProperties *properties)
{
    enum { ON_DEVICE = 1 };
    ENTER();
    TRY(need_pointer((void *)pool));
    TRY(need_pointer(properties));
    if (properties->location_type > ON_DEVICE)
        stop_unsupported(call_site(), "memory pools on the host");
    TRY(need_device(properties->location_id));
    *pool = handle_new(HANDLE_POOL, sizeof(MemoryPool));
    return cudaSuccess;
}

EXPORT CudaError cudaMemPoolDestroy(MemoryPool *pool)
{
    ENTER();
    TRY(need_handle(HANDLE_POOL, pool));
    handle_destroy(HANDLE_POOL, pool);
    if (current_pool == pool)
        current_pool = &default_pool;
    return cudaSuccess;
}

EXPORT CudaError cudaMemPoolTrimTo(MemoryPool *pool, size_t bytes_to_keep)
{
    ENTER();
    (void)bytes_to_keep;
    return need_pool(pool);
}

static CudaError attribute_size(const MemoryPool *pool, int attribute, const void *value, size_t *size)
{
    TRY(need_pool(pool));
    TRY(need_pointer(value));
    if (attribute < 1 || attribute > USED_HIGH)
        return call_fail(cudaErrorInvalidValue, "%d is not an attribute of a pool", attribute);
    *size = attribute < RELEASE_THRESHOLD ? sizeof(int) : sizeof(uint64_t);
    return cudaSuccess;
}

EXPORT CudaError cudaMemPoolSetAttribute(MemoryPool *pool, int attribute, const void *value)
{
    ENTER();
    size_t size = 0;
    TRY(attribute_size(pool, attribute, value, &size));
    memcpy(&pool->attributes[attribute], value, size);
    return cudaSuccess;
}

EXPORT CudaError cudaMemPoolGetAttribute(const MemoryPool *pool, int attribute, void *value)
{
    ENTER();
    size_t size = 0;
    TRY(attribute_size(pool, attribute, value, &size));
    memcpy(value, &pool->attributes[attribute], size);
    return cudaSuccess;
}
