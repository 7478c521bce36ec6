// The GPU that is simulated. This header includes nothing of the simulator's, so the judge can use it too.
#pragma once
#include <stdint.h>

enum {
    DEFAULT_ARCHITECTURE = 80,
    HOPPER_ARCHITECTURE = 90,
    MAX_BLOCKS_PER_CLUSTER = 16,
    // These are the same on every GPU that CUDA supports.
    MAX_THREADS_PER_BLOCK = 1024,
    MAX_REGISTERS_PER_THREAD = 255,
};

typedef struct {
    const char *model;
    unsigned architecture; // 80 for sm_80
    unsigned multiprocessors;
    unsigned threads_per_multiprocessor, blocks_per_multiprocessor;
    unsigned registers_per_multiprocessor; // also the most that one block can have
    unsigned shared_per_multiprocessor;    // in bytes, like the fields below
    unsigned shared_per_block, shared_per_block_opt_in, reserved_shared_per_block;
    unsigned blocks_per_cluster, blocks_per_cluster_opt_in; // 0 if it has no clusters
    unsigned l2_cache_bytes;
    uint64_t memory_bytes;
} GpuTarget;

// An A100, until a module is read that was compiled for sm_90 or later; then an H100.
const GpuTarget *gpu_target(void);
void gpu_target_admit(unsigned architecture);
