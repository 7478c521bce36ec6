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

const GpuTarget *gpu_target(void)
{
    return &A100;
}
