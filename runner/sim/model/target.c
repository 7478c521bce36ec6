#include "sim/model/target.h"

static const GpuTarget A100 = {
    .model = "A100",
    .architecture = 80,
    .multiprocessors = 108,
    .threads_per_multiprocessor = 2048,
    .blocks_per_multiprocessor = 32,
    .registers_per_multiprocessor = 65536,
    .shared_per_multiprocessor = 164 << 10,
    .shared_per_block = 48 << 10,
    .shared_per_block_opt_in = 163 << 10,
    .reserved_shared_per_block = 1 << 10,
    .l2_cache_bytes = 40 << 20,
    .memory_bytes = UINT64_C(40) << 30,
};

static const GpuTarget H100 = {
    .model = "H100",
    .architecture = 90,
    .multiprocessors = 132,
    .threads_per_multiprocessor = 2048,
    .blocks_per_multiprocessor = 32,
    .registers_per_multiprocessor = 65536,
    .shared_per_multiprocessor = 228 << 10,
    .shared_per_block = 48 << 10,
    .shared_per_block_opt_in = 227 << 10,
    .reserved_shared_per_block = 1 << 10,
    .blocks_per_cluster = 8,
    .blocks_per_cluster_opt_in = MAX_BLOCKS_PER_CLUSTER,
    .l2_cache_bytes = 50 << 20,
    .memory_bytes = UINT64_C(80) << 30,
};

static const GpuTarget *target = &A100;

void gpu_target_admit(unsigned architecture)
{
    if (architecture >= H100.architecture)
        target = &H100;
}

const GpuTarget *gpu_target(void)
{
    return target;
}
