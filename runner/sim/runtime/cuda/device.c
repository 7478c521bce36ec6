// The one simulated device: what it says about itself, its settings, and its reset.
#include "sim/exec/launch.h"
#include "sim/model/target.h"
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/modules.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/repeats.h"

#include <stdio.h>
#include <string.h>

enum { PROPERTIES_BYTES_IN_12 = 1032, PROPERTIES_BYTES_IN_13 = 1008, LAST_ATTRIBUTE = 160 };
enum { LIMIT_STACK = 0, LIMIT_HEAP = 2, LIMIT_COUNT = 7 };

static size_t limits[LIMIT_COUNT] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
static unsigned device_flags;
static int cache_preference;

static void store_property(char *result, size_t offset, size_t size, uint64_t value)
{
    if (offset)
        memcpy(result + offset, &value, size);
}

// An exercise's answer must not be able to tell the simulator from a GPU by its name.
static CudaError describe(char *result, int device, bool is_13)
{
    enum { NAME_BYTES = 256 };
    TRY(need_pointer(result));
    TRY(need_device(device));
    memset(result, 0, is_13 ? PROPERTIES_BYTES_IN_13 : PROPERTIES_BYTES_IN_12);
    snprintf(result, NAME_BYTES, "%s %s", settings.has_driver ? "NVIDIA" : "Warpbook simulated",
             gpu_target()->model);
#define PROPERTY(field, attribute, size, offset_in_12, offset_in_13, value)                                  \
    store_property(result, is_13 ? (offset_in_13) : (offset_in_12), size, value);
#include "sim/runtime/cuda/properties.def"
#undef PROPERTY
    return cudaSuccess;
}

static int attribute_value(int wanted)
{
    const struct {
        int attribute;
        uint64_t value;
    } attributes[] = {
#define PROPERTY(field, attribute, size, offset_in_12, offset_in_13, value) {attribute, value},
#include "sim/runtime/cuda/properties.def"
#undef PROPERTY
    };
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (attributes[i].attribute == wanted)
            return (int)attributes[i].value;
    return 0;
}

EXPORT CudaError cudaGetDeviceProperties(char *result, int device)
{
    ENTER_WITHOUT_CONTEXT();
    return describe(result, device, true);
}

EXPORT CudaError cudaGetDeviceProperties_v2(char *result, int device)
{
    call_begin("cudaGetDeviceProperties", CALLER);
    return describe(result, device, false);
}

EXPORT CudaError cudaDeviceGetAttribute(int *value, int attribute, int device)
{
    ENTER_WITHOUT_CONTEXT();
    TRY(need_pointer(value));
    TRY(need_device(device));
    if (attribute < 1 || attribute > LAST_ATTRIBUTE)
        return call_fail(cudaErrorInvalidValue, "%d is not a device attribute", attribute);
    *value = attribute_value(attribute);
    return cudaSuccess;
}

static CudaError answer(int *result, int value)
{
    TRY(need_pointer(result));
    *result = value;
    return cudaSuccess;
}

EXPORT CudaError cudaGetDeviceCount(int *count)
{
    ENTER_WITHOUT_CONTEXT();
    return answer(count, 1);
}

EXPORT CudaError cudaGetDevice(int *device)
{
    ENTER_WITHOUT_CONTEXT();
    return answer(device, 0);
}

EXPORT CudaError cudaChooseDevice(int *device)
{
    ENTER();
    return answer(device, 0);
}

EXPORT CudaError cudaRuntimeGetVersion(int *version)
{
    ENTER_WITHOUT_CONTEXT();
    return answer(version, toolkit_version);
}

SAME_AS(cudaDriverGetVersion, cudaRuntimeGetVersion);

EXPORT CudaError cudaSetDevice(int device)
{
    ENTER_WITHOUT_CONTEXT();
    return need_device(device);
}

SAME_AS(cudaInitDevice, cudaSetDevice);

EXPORT CudaError cudaSetDeviceFlags(unsigned flags)
{
    ENTER();
    device_flags = flags;
    return cudaSuccess;
}

EXPORT CudaError cudaGetDeviceFlags(int *flags)
{
    enum { MAPS_HOST = 8 };
    ENTER();
    return answer(flags, (int)device_flags | MAPS_HOST);
}

EXPORT CudaError cudaDeviceSetCacheConfig(int preference)
{
    ENTER();
    cache_preference = preference;
    return cudaSuccess;
}

EXPORT CudaError cudaDeviceGetCacheConfig(int *preference)
{
    ENTER();
    return answer(preference, cache_preference);
}

EXPORT CudaError cudaDeviceGetSharedMemConfig(int *bank_size)
{
    enum { FOUR_BYTES = 1 };
    ENTER();
    return answer(bank_size, FOUR_BYTES);
}

EXPORT CudaError cudaDeviceGetPCIBusId(char *text, int room, int device)
{
    ENTER();
    TRY(need_pointer(text));
    snprintf(text, room > 0 ? (size_t)room : 0, "0000:00:00.0");
    return need_device(device);
}

EXPORT CudaError cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    ENTER();
    TRY(need_device(device ? device : peer));
    return answer(can, 0);
}

EXPORT CudaError cudaDeviceEnablePeerAccess(int peer)
{
    ENTER();
    TRY(need_device(peer));
    return call_fail(cudaErrorInvalidDevice, "a device is not its own peer");
}

// Profiler switches and cache settings, which change no result on a GPU either.
#define HINT(name)                                                                                           \
    EXPORT CudaError name(void)                                                                              \
    {                                                                                                        \
        ENTER();                                                                                             \
        return cudaSuccess;                                                                                  \
    }
HINT(cudaProfilerStart)
HINT(cudaProfilerStop)
HINT(cudaDeviceSetSharedMemConfig)
HINT(cudaCtxResetPersistingL2Cache)
HINT(cudaDeviceGraphMemTrim)

static CudaError need_limit(unsigned limit)
{
    if (limit < LIMIT_COUNT)
        return cudaSuccess;
    call_fail(cudaErrorUnsupportedLimit, "%u is not a limit", limit);
    return cudaErrorUnsupportedLimit;
}

EXPORT CudaError cudaDeviceSetLimit(unsigned limit, size_t value)
{
    ENTER();
    TRY(need_limit(limit));
    limits[limit] = value;
    if (limit == LIMIT_HEAP)
        device_set_heap_size(value);
    if (limit == LIMIT_STACK)
        device_set_stack_limit(value);
    return cudaSuccess;
}

EXPORT CudaError cudaDeviceGetLimit(size_t *value, unsigned limit)
{
    ENTER();
    TRY(need_pointer(value));
    TRY(need_limit(limit));
    *value = limits[limit];
    return cudaSuccess;
}

// It waits for the device, even after a fault, and then takes away all that the program had made.
EXPORT CudaError cudaDeviceReset(void)
{
    CudaError error = call_enter(__func__, CALLER, CALLERS_STACK);
    if (running->callback)
        return error;
    measures_note_wait(call_site(), true);
    host_wait_for_device();
    repeats_settle();
    for (Allocation *allocation; (allocation = allocation_at(0));) {
        AllocationState *state = allocation_state(allocation);
        state->is_freed_by_program = true;
        allocation_release(allocation, call_site());
    }
    handles_destroy_all();
    modules_reset();
    running->last_error = cudaSuccess;
    return cudaSuccess;
}

SAME_AS(cudaThreadExit, cudaDeviceReset);
