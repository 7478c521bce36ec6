#include "sim/runtime/cuda/occupancy.h"

#include "sim/exec/launch.h"
#include "sim/model/target.h"
#include "sim/report/findings.h"
#include "sim/runtime/cuda/modules.h"

// An SM has four partitions. Each gives registers to whole warps, in units of 256.
enum { USUAL_REGISTERS = 32, PARTITIONS = 4, REGISTER_UNIT = 256, THREADS_THAT_ALWAYS_FIT = 256 };

unsigned kernel_registers(const KernelHandle *kernel)
{
    unsigned measured = settings_kernel_registers(kernel->function->symbol);
    return measured ? measured : USUAL_REGISTERS;
}

static unsigned warps_with_registers(const KernelHandle *kernel)
{
    unsigned per_warp =
        (kernel_registers(kernel) * WARP_SIZE + REGISTER_UNIT - 1) / REGISTER_UNIT * REGISTER_UNIT;
    return gpu_target()->registers_per_multiprocessor / PARTITIONS / per_warp * PARTITIONS;
}

unsigned kernel_max_threads(const KernelHandle *kernel)
{
    unsigned bound = kernel->function->max_threads ? kernel->function->max_threads : MAX_THREADS_PER_BLOCK;
    unsigned by_registers = warps_with_registers(kernel) * WARP_SIZE;
    return bound < by_registers ? bound : by_registers;
}

unsigned occupancy_blocks(const KernelHandle *kernel, unsigned threads, size_t dynamic_shared)
{
    unsigned blocks = kernel_blocks_per_multiprocessor(kernel->function, threads, dynamic_shared);
    unsigned by_registers = warps_with_registers(kernel) / ((threads + WARP_SIZE - 1) / WARP_SIZE);
    return blocks < by_registers ? blocks : by_registers;
}

// Measuring takes a second compilation, so the judge is told which kernels could need it.
static void report_large_block(KernelHandle *kernel)
{
    static json_t *symbols;
    if (!symbols)
        report_set("large_blocks", symbols = json_array());
    if (!kernel->had_large_block)
        json_array_append_new(symbols, json_string(kernel->function->symbol));
    kernel->had_large_block = true;
}

CudaError need_registers(KernelHandle *kernel, unsigned threads)
{
    if (threads > THREADS_THAT_ALWAYS_FIT)
        report_large_block(kernel);
    if (threads <= kernel_max_threads(kernel))
        return cudaSuccess;
    call_fail(cudaErrorLaunchOutOfResources, "a block of %u threads needs more registers than an SM has",
              threads);
    call_set_cause((Cause){CAUSE_TOO_MANY_REGISTERS, .what = kernel->function->name,
                           .number = kernel_registers(kernel), .limit = kernel_max_threads(kernel)});
    return cudaErrorLaunchOutOfResources;
}

EXPORT CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *host_function,
                                                               int threads, size_t dynamic_shared)
{
    ENTER();
    KernelHandle *kernel = NULL;
    TRY(need_pointer(blocks));
    TRY(kernel_find(host_function, &kernel));
    if (threads <= 0)
        return call_fail(cudaErrorInvalidValue, "a block cannot have %d threads", threads);
    bool fits = threads <= MAX_THREADS_PER_BLOCK && dynamic_shared <= kernel_max_dynamic_shared(kernel);
    *blocks = fits ? (int)occupancy_blocks(kernel, (unsigned)threads, dynamic_shared) : 0;
    return cudaSuccess;
}

// Its flags concern caching only.
SAME_AS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
        cudaOccupancyMaxActiveBlocksPerMultiprocessor);

EXPORT CudaError cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *host_function,
                                                           int blocks, int threads)
{
    enum { GRAIN = 128 };
    ENTER();
    KernelHandle *kernel = NULL;
    TRY(need_pointer(bytes));
    TRY(kernel_find(host_function, &kernel));
    if (blocks <= 0 || threads <= 0)
        return call_fail(cudaErrorInvalidValue, "the numbers of blocks and threads must be positive");
    *bytes = kernel_max_dynamic_shared(kernel) / GRAIN * GRAIN;
    while (*bytes && occupancy_blocks(kernel, (unsigned)threads, *bytes) < (unsigned)blocks)
        *bytes -= GRAIN;
    return cudaSuccess;
}
