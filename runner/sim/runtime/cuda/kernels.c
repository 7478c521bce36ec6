// Kernel launches, from the call to the interpreter.
#include "sim/exec/launch.h"
#include "sim/model/target.h"
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/clusters.h"
#include "sim/runtime/cuda/modules.h"
#include "sim/runtime/cuda/occupancy.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/stack.h"

#include <string.h>

enum { MAX_BLOCK_Z = 64, MAX_GRID_YZ = 65535 };

// CUDA 13 changed the error for a bad shape.
static CudaError shape_error(void)
{
    return toolkit_version >= CUDA_13 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
}

static CudaError check_block(const PtxFunction *function, Dim3 block)
{
    if (!block.x || !block.y || !block.z)
        return call_fail(shape_error(), "a block of %u x %u x %u has no threads", block.x, block.y, block.z);
    if (block.x > MAX_THREADS_PER_BLOCK || block.y > MAX_THREADS_PER_BLOCK || block.z > MAX_BLOCK_Z ||
        volume_of(block) > MAX_THREADS_PER_BLOCK)
        return call_fail(shape_error(),
                         "a block has at most %d threads, %d of them along z, and this one is %u x %u x %u",
                         MAX_THREADS_PER_BLOCK, MAX_BLOCK_Z, block.x, block.y, block.z);
    if (function->max_threads && volume_of(block) > function->max_threads)
        return call_fail(cudaErrorInvalidValue,
                         "the kernel's __launch_bounds__ allow %u threads in a block, not %u",
                         function->max_threads, (unsigned)volume_of(block));
    return cudaSuccess;
}

static CudaError check_grid(Dim3 grid)
{
    if (!grid.x || !grid.y || !grid.z)
        return call_fail(shape_error(), "a grid of %u x %u x %u has no blocks", grid.x, grid.y, grid.z);
    if (grid.x > INT32_MAX || grid.y > MAX_GRID_YZ || grid.z > MAX_GRID_YZ)
        return call_fail(shape_error(), "a grid is at most %d x %d x %d blocks, and this one is %u x %u x %u",
                         INT32_MAX, MAX_GRID_YZ, MAX_GRID_YZ, grid.x, grid.y, grid.z);
    return cudaSuccess;
}

static CudaError check_shape(KernelHandle *kernel, const LaunchShape *shape)
{
    TRY(check_block(kernel->function, shape->block));
    TRY(check_grid(shape->grid));
    TRY(need_registers(kernel, (unsigned)volume_of(shape->block)));
    if (shape->dynamic_shared && shape->dynamic_shared > kernel_max_dynamic_shared(kernel))
        return call_fail(cudaErrorInvalidValue,
                         "it asks for %zu bytes of dynamic shared memory, and %s may have %zu",
                         shape->dynamic_shared, kernel->function->name, kernel_max_dynamic_shared(kernel));
    uint64_t blocks = volume_of(shape->grid), threads = volume_of(shape->block);
    uint64_t resident = shape->options.cooperative
                            ? (uint64_t)gpu_target()->multiprocessors *
                                  occupancy_blocks(kernel, (unsigned)threads, shape->dynamic_shared)
                            : blocks;
    if (blocks > resident)
        return call_fail(cudaErrorCooperativeLaunchTooLarge,
                         "all %llu blocks must be resident at once, and the GPU holds %llu",
                         (unsigned long long)blocks, (unsigned long long)resident);
    if (blocks > settings.max_threads / threads)
        stop_over_budget(
            call_site(), BUDGET_THREADS,
            "The launch of %s has %llu blocks of %llu threads; the limit is %llu threads in all.",
            kernel->function->name, (unsigned long long)blocks, (unsigned long long)threads,
            (unsigned long long)settings.max_threads);
    return cudaSuccess;
}

CudaError kernel_work(const void *host_function, const LaunchShape *shape, void **arguments, Work *work)
{
    KernelHandle *kernel = NULL;
    TRY(kernel_find(host_function, &kernel));
    TRY(check_shape(kernel, shape));
    const PtxFunction *function = kernel->function;
    if (function->parameter_count)
        TRY(need_pointer((void *)arguments));
    uint8_t *parameters = sim_zeroed(function->parameter_bytes + 1);
    for (size_t i = 0; i < function->parameter_count; i++) {
        memcpy(parameters + function->parameters[i].offset, arguments[i], function->parameters[i].size);
        uintptr_t address = 0;
        if (function->parameters[i].size == sizeof address)
            memcpy(&address, arguments[i], sizeof address);
        allocation_note_name(memory_find(address), call_site());
    }
    *work = work_of_call(WORK_KERNEL);
    work->kernel =
        (KernelWork){kernel, shape->grid, shape->block, shape->dynamic_shared, parameters, shape->options};
    return cudaSuccess;
}

CudaError kernel_launch(const void *host_function, const LaunchShape *shape, void **arguments)
{
    Stream *stream = NULL;
    Work work;
    TRY(stream_find(shape->stream, &stream));
    TRY(kernel_work(host_function, shape, arguments, &work));
    TRY(need_valid_cluster(&work.kernel));
    return stream_submit(stream, &work, NULL);
}

// The launch itself is made from nvcc's stub, so this call is the one on the user's line.
EXPORT unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, size_t dynamic_shared, void *stream)
{
    *LIST_ADD(running->configurations) =
        (LaunchShape){grid, block, dynamic_shared, stream, .site = stack_site(CALLER)};
    return 0;
}

EXPORT CudaError __cudaPopCallConfiguration(Dim3 *grid, Dim3 *block, size_t *dynamic_shared, void **stream)
{
    if (running->configurations.count == 0) {
        TRY(call_enter("The kernel launch", CALLER, CALLERS_STACK));
        return call_fail(cudaErrorMissingConfiguration, "the kernel was called without <<< >>>");
    }
    LaunchShape shape = running->configurations.items[--running->configurations.count];
    *grid = shape.grid;
    *block = shape.block;
    *dynamic_shared = shape.dynamic_shared;
    *stream = shape.stream;
    running->launch_site = shape.site;
    return cudaSuccess;
}

EXPORT CudaError cudaLaunchKernel(const void *host_function, Dim3 grid, Dim3 block, void **arguments,
                                  size_t dynamic_shared, void *stream)
{
    SiteId site = running->launch_site;
    running->launch_site = NO_SITE;
    TRY(call_enter(site ? "The kernel launch" : __func__, CALLER, CALLERS_STACK));
    running->call.site = site;
    return kernel_launch(host_function, &(LaunchShape){grid, block, dynamic_shared, .stream = stream},
                         arguments);
}

SAME_AS(__cudaLaunchKernel, cudaLaunchKernel);

EXPORT CudaError cudaLaunchCooperativeKernel(const void *host_function, Dim3 grid, Dim3 block,
                                             void **arguments, size_t dynamic_shared, void *stream)
{
    ENTER();
    LaunchShape shape = {grid, block, dynamic_shared, stream, .options.cooperative = true};
    return kernel_launch(host_function, &shape, arguments);
}
