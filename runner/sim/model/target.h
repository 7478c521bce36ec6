// The GPU that is simulated. This header includes nothing of the simulator's, so the judge can use it too.
#pragma once
#include <stdint.h>

enum {
    DEFAULT_ARCHITECTURE = 80,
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
    unsigned l2_cache_bytes;
    uint64_t memory_bytes;
} GpuTarget;

const GpuTarget *gpu_target(void);
