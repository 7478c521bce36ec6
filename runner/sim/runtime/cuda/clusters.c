#include "sim/runtime/cuda/clusters.h"

#include "sim/model/target.h"
#include "sim/report/findings.h"
#include "sim/runtime/cuda/launch_attributes.h"
#include "sim/runtime/cuda/modules.h"
#include "sim/runtime/cuda/occupancy.h"

#include <string.h>

static void need_hopper(void)
{
    if (!gpu_target()->blocks_per_cluster)
        stop_unsupported(call_site(), "thread block clusters in code that is not built with -arch=sm_90");
}

static unsigned most_blocks(const KernelHandle *kernel)
{
    unsigned most = kernel->allows_large_clusters ? gpu_target()->blocks_per_cluster_opt_in
                                                  : gpu_target()->blocks_per_cluster;
    unsigned bound = kernel->function->max_cluster_blocks;
    return bound && bound < most ? bound : most;
}

static CudaError fail_with_cause(const char *reason, Dim3 cluster, Cause cause)
{
    call_fail(cudaErrorInvalidClusterSize, "a cluster of %u x %u x %u blocks %s", cluster.x, cluster.y,
              cluster.z, reason);
    call_set_cause(cause);
    return cudaErrorInvalidClusterSize;
}

static CudaError check_size(const KernelHandle *kernel, Dim3 cluster)
{
    Dim3 required = kernel->cluster;
    if (!volume_of(cluster))
        return call_fail(cudaErrorInvalidClusterSize, "%s needs a cluster size, with no dimension of 0",
                         kernel->function->name);
    if (volume_of(required) && memcmp(&required, &cluster, sizeof cluster) != 0)
        return call_fail(cudaErrorInvalidClusterSize, "%s must have clusters of %u x %u x %u blocks",
                         kernel->function->name, required.x, required.y, required.z);
    if (volume_of(cluster) > most_blocks(kernel))
        return fail_with_cause(
            "is too large", cluster,
            (Cause){CAUSE_CLUSTER_TOO_LARGE, .what = kernel->function->name, .limit = most_blocks(kernel)});
    return cudaSuccess;
}

static CudaError check_tiling(Dim3 grid, Dim3 cluster)
{
    const unsigned blocks[] = {grid.x, grid.y, grid.z}, together[] = {cluster.x, cluster.y, cluster.z};
    static const char *const axes[] = {"x", "y", "z"};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (blocks[i] % together[i])
            return fail_with_cause("does not divide the grid", cluster,
                                   (Cause){CAUSE_GRID_NOT_MULTIPLE_OF_CLUSTER, .what = axes[i],
                                           .number = blocks[i], .limit = together[i]});
    return cudaSuccess;
}

CudaError need_valid_cluster(const KernelWork *work)
{
    Dim3 cluster = cluster_size(work);
    if (!cluster.x && !cluster.y && !cluster.z && !work->kernel->function->needs_cluster)
        return cudaSuccess;
    if (volume_of(cluster) != 1)
        need_hopper();
    if (!gpu_target()->blocks_per_cluster)
        return cudaSuccess;
    TRY(check_size(work->kernel, cluster));
    return check_tiling(work->grid, cluster);
}

CudaError cluster_set_attribute(KernelHandle *kernel, int attribute, int value)
{
    enum { WIDTH = 11, HEIGHT, DEPTH, ALLOWS_LARGE, SCHEDULING_HINT };
    if (attribute < WIDTH || attribute > SCHEDULING_HINT || value < 0)
        return call_fail(cudaErrorInvalidValue, "a kernel's attribute %d cannot be %d", attribute, value);
    need_hopper();
    if (attribute == ALLOWS_LARGE)
        kernel->allows_large_clusters = value;
    if (attribute > DEPTH)
        return cudaSuccess;
    unsigned *sizes[] = {&kernel->cluster.x, &kernel->cluster.y, &kernel->cluster.z};
    if (kernel->function->cluster[0] && *sizes[attribute - WIDTH] != (unsigned)value)
        return call_fail(cudaErrorInvalidValue, "__cluster_dims__ has fixed the kernel's cluster size");
    *sizes[attribute - WIDTH] = (unsigned)value;
    return cudaSuccess;
}

static CudaError read_query(const int *result, const void *host_function, const LaunchConfig *config,
                            KernelWork *work)
{
    LaunchShape shape;
    KernelHandle *kernel = NULL;
    need_hopper();
    TRY(need_pointer(result));
    TRY(kernel_find(host_function, &kernel));
    TRY(launch_config_read(config, &shape));
    *work = (KernelWork){kernel, shape.grid, shape.block, shape.dynamic_shared, .options = shape.options};
    return volume_of(shape.block) ? cudaSuccess
                                  : call_fail(cudaErrorInvalidValue, "the block has no threads");
}

static unsigned resident_blocks(const KernelWork *work)
{
    uint64_t threads = volume_of(work->block);
    if (threads > MAX_THREADS_PER_BLOCK || work->dynamic_shared > kernel_max_dynamic_shared(work->kernel))
        return 0;
    return gpu_target()->multiprocessors *
           occupancy_blocks(work->kernel, (unsigned)threads, work->dynamic_shared);
}

EXPORT CudaError cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *host_function,
                                                      const LaunchConfig *config)
{
    ENTER();
    KernelWork work;
    TRY(read_query(blocks, host_function, config, &work));
    uint64_t required = volume_of(work.kernel->cluster);
    *blocks = resident_blocks(&work) ? (int)(required ? required : most_blocks(work.kernel)) : 0;
    return cudaSuccess;
}

// A real H100 can give fewer, since a cluster must lie within one group of SMs, and the groups differ in
// size.
EXPORT CudaError cudaOccupancyMaxActiveClusters(int *clusters, const void *host_function,
                                                const LaunchConfig *config)
{
    ENTER();
    KernelWork work;
    TRY(read_query(clusters, host_function, config, &work));
    uint64_t blocks = volume_of(cluster_size(&work));
    if (blocks)
        TRY(check_size(work.kernel, cluster_size(&work)));
    *clusters = (int)(resident_blocks(&work) / (blocks ? blocks : 1));
    return cudaSuccess;
}
