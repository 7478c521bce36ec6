#include "sim/runtime/cuda/modules.h"

#include "sim/exec/launch.h"
#include "sim/model/target.h"
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/clusters.h"
#include "sim/runtime/cuda/occupancy.h"
#include "sim/runtime/host/process.h"

#include <stdio.h>
#include <string.h>

enum { VERSION_WITHIN_BYTES = 2048 };

typedef struct {
    Allocation *allocation;
    uint8_t *bytes; // NULL if all are zero
} FirstValue;

static Table kernels, variables;
static LIST(FirstValue) first_values;

// PTX 8.x comes with CUDA 12.x, and 9.x with 13.x.
static void learn_toolkit_version(const char *text, size_t length)
{
    static const char directive[] = "\n.version ";
    size_t span = length < VERSION_WITHIN_BYTES ? length : VERSION_WITHIN_BYTES, size = sizeof directive - 1;
    const char *at = memmem(text, span, directive, size);
    if (at && at + size + 3 <= text + length)
        toolkit_version = (at[size] - '0' + 4) * 1000 + (at[size + 2] - '0') * 10;
}

PtxModule *module_read(const char *text, size_t length)
{
    PtxError error = {0};
    learn_toolkit_version(text, length);
    PtxModule *module = ptx_read(device_program(), text, length, &error);
    if (!module)
        stop_unsupported(NO_SITE,
                         sim_format("this device code (line %u of its PTX: %s)", error.line, error.message));
    return module;
}

EXPORT void *__cudaRegisterFatBinary(const void *wrapper)
{
    process_start();
    PtxError error = {0};
    size_t length = 0;
    const char *text = ptx_from_fat_binary(wrapper, &length, &error);
    if (!text)
        stop_unsupported(NO_SITE, sim_format("device code without readable PTX (%s)", error.message));
    return module_read(text, length);
}

// With -rdc each object calls a function of its own name, which the judge's link turns into this one.
EXPORT void warpbook_sim_register_linked(void (*register_contents)(void *), const void *wrapper)
{
    register_contents(__cudaRegisterFatBinary(wrapper));
}

// Modules are ready once they are read, and stay to the end.
EXPORT void __cudaRegisterFatBinaryEnd(void *module)
{
    (void)module;
}

EXPORT void __cudaUnregisterFatBinary(void *module)
{
    (void)module;
}

EXPORT char __cudaInitModule(void *module)
{
    (void)module;
    return 1;
}

KernelHandle *kernel_register(const void *host_function, PtxFunction *function)
{
    KernelHandle *kernel = sim_zeroed(sizeof *kernel);
    *kernel = (KernelHandle){
        .function = function,
        .host_function = host_function ? host_function : kernel,
        .carveout = -1,
        .cluster = {function->cluster[0], function->cluster[1], function->cluster[2]},
    };
    *table_slot(&kernels, (uintptr_t)kernel, 0) = kernel;
    if (host_function)
        *table_slot(&kernels, (uintptr_t)host_function, 0) = kernel;
    return kernel;
}

EXPORT void __cudaRegisterFunction(const PtxModule *module, const void *host_function, const char *unused,
                                   const char *symbol)
{
    (void)unused;
    PtxFunction *function = ptx_find_function(module, symbol);
    if (function && !table_get(&kernels, (uintptr_t)host_function, 0))
        kernel_register(host_function, function);
}

static void keep_first_value(Allocation *allocation)
{
    const uint8_t *bytes = allocation->bytes;
    size_t size = allocation->size;
    bool is_zero = size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
    *LIST_ADD(first_values) =
        (FirstValue){allocation, is_zero ? NULL : memcpy(sim_zeroed(size), bytes, size)};
}

void modules_reset(void)
{
    for (size_t i = 0; i < first_values.count; i++) {
        Allocation *allocation = first_values.items[i].allocation;
        if (first_values.items[i].bytes)
            memcpy(allocation->bytes, first_values.items[i].bytes, allocation->size);
        else
            memset(allocation->bytes, 0, allocation->size);
        memory_define(allocation, 0, allocation->size);
    }
}

static Allocation *register_variable(const PtxModule *module, const void *host_variable, const char *symbol)
{
    const PtxVariable *variable = ptx_find_variable(module, symbol);
    Allocation *allocation = variable ? memory_find(variable->address) : NULL;
    if (allocation) {
        *table_slot(&variables, (uintptr_t)host_variable, 0) = allocation;
        keep_first_value(allocation);
    }
    return allocation;
}

EXPORT void __cudaRegisterVar(const PtxModule *module, const void *host_variable, const char *unused,
                              const char *symbol)
{
    (void)unused;
    register_variable(module, host_variable, symbol);
}

EXPORT void __cudaRegisterManagedVar(const PtxModule *module, void **host_pointer, const char *unused,
                                     const char *symbol)
{
    (void)unused;
    Allocation *allocation = register_variable(module, (void *)host_pointer, symbol);
    if (!allocation)
        stop_unsupported(NO_SITE, sim_format("the managed variable %s", symbol));
    *host_pointer = allocation->bytes;
    *table_slot(&variables, allocation->address, 0) = allocation;
}

CudaError kernel_find(const void *host_function, KernelHandle **kernel)
{
    *kernel = table_get(&kernels, (uintptr_t)host_function, 0);
    CudaError error =
        toolkit_version >= CUDA_13 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
    return *kernel ? cudaSuccess : call_fail(error, "the function is not a kernel");
}

CudaError symbol_find(const void *host_variable, Allocation **allocation)
{
    *allocation = table_get(&variables, (uintptr_t)host_variable, 0);
    if (*allocation)
        return cudaSuccess;
    return call_fail(cudaErrorInvalidSymbol,
                     "it takes a __device__ or __constant__ variable itself, and not its "
                     "address, its name in quotes or a pointer");
}

EXPORT CudaError __cudaGetKernel(const void **kernel, const void *host_function)
{
    *kernel = host_function; // an unknown one fails at its launch
    return cudaSuccess;
}

EXPORT CudaError cudaGetKernel(KernelHandle **kernel, const void *host_function)
{
    ENTER();
    TRY(need_pointer(kernel));
    return kernel_find(host_function, kernel);
}

EXPORT CudaError cudaGetSymbolAddress(void **address, const void *symbol)
{
    ENTER();
    Allocation *allocation = NULL;
    TRY(need_pointer(address));
    TRY(symbol_find(symbol, &allocation));
    *address = (void *)allocation->address;
    return cudaSuccess;
}

EXPORT CudaError cudaGetSymbolSize(size_t *size, const void *symbol)
{
    ENTER();
    Allocation *allocation = NULL;
    TRY(need_pointer(size));
    TRY(symbol_find(symbol, &allocation));
    *size = allocation->size;
    return cudaSuccess;
}

size_t kernel_max_dynamic_shared(KernelHandle *kernel)
{
    size_t fixed = kernel_static_shared_bytes(kernel->function);
    if (kernel->max_dynamic_shared)
        return kernel->max_dynamic_shared;
    return fixed < gpu_target()->shared_per_block ? gpu_target()->shared_per_block - fixed : 0;
}

typedef struct {
    size_t shared_bytes, constant_bytes, local_bytes;
    int max_threads, registers, ptx_version, binary_version, caches_all, max_dynamic_shared, carveout;
    int needs_cluster;
    Dim3 cluster;
    int cluster_scheduling, allows_large_clusters, reserved[16];
} FunctionAttributes;

EXPORT CudaError cudaFuncGetAttributes(FunctionAttributes *attributes, const void *host_function)
{
    ENTER();
    KernelHandle *kernel = NULL;
    TRY(need_pointer(attributes));
    TRY(kernel_find(host_function, &kernel));
    PtxFunction *function = kernel->function;
    *attributes = (FunctionAttributes){
        .shared_bytes = kernel_static_shared_bytes(function),
        .max_threads = (int)kernel_max_threads(kernel),
        .registers = (int)kernel_registers(kernel),
        .ptx_version = (int)function->architecture,
        .binary_version = (int)gpu_target()->architecture,
        .max_dynamic_shared = (int)kernel_max_dynamic_shared(kernel),
        .carveout = kernel->carveout,
        .needs_cluster = function->needs_cluster,
        .cluster = kernel->cluster,
        .allows_large_clusters = kernel->allows_large_clusters,
    };
    return cudaSuccess;
}

EXPORT CudaError cudaFuncSetAttribute(const void *host_function, int attribute, int value)
{
    enum { MAX_DYNAMIC_SHARED = 8, CARVEOUT = 9 };
    ENTER();
    KernelHandle *kernel = NULL;
    TRY(kernel_find(host_function, &kernel));
    if (attribute == CARVEOUT) {
        kernel->carveout = value;
        return cudaSuccess;
    }
    if (attribute != MAX_DYNAMIC_SHARED)
        return cluster_set_attribute(kernel, attribute, value);
    if (value < 0 ||
        (size_t)value + kernel_static_shared_bytes(kernel->function) > gpu_target()->shared_per_block_opt_in)
        return call_fail(cudaErrorInvalidValue, "a block can have at most %u bytes of shared memory",
                         gpu_target()->shared_per_block_opt_in);
    kernel->max_dynamic_shared = (size_t)value;
    return cudaSuccess;
}

// A hint that changes no result.
EXPORT CudaError cudaFuncSetCacheConfig(const void *host_function, int preference)
{
    ENTER();
    (void)preference;
    KernelHandle *kernel = NULL;
    return kernel_find(host_function, &kernel);
}

SAME_AS(cudaFuncSetSharedMemConfig, cudaFuncSetCacheConfig);

EXPORT CudaError cudaFuncGetName(const char **name, const void *host_function)
{
    ENTER();
    KernelHandle *kernel = NULL;
    TRY(need_pointer(name));
    TRY(kernel_find(host_function, &kernel));
    *name = kernel->function->symbol;
    return cudaSuccess;
}
