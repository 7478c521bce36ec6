// Counts what kernels do, for the measures that goals are stated in (docs/simulator-protocol.md).
#pragma once
#include "sim/events/events.h"
#include "sim/measure/word_writers.h"

typedef struct {
    uint64_t working_threads, working_blocks, reading_threads, writing_threads;
    uint64_t busiest_thread, busiest_block, barriers, skipped_barriers;
    uint64_t loads[2], stores[2], atomics[2]; // global, shared
    uint64_t warp_syncs, warp_exchanges, fences, overlapped_async_copies, bulk_copies, matrix_products;
    uint64_t blocks_begun;
    WordWriters word_writers;
} LaunchCounts;

typedef struct WarpCounts {
    struct BlockCounts *block;
    LaneMask has_worked, has_read_global, has_written_global;
    uint32_t accesses[WARP_SIZE];
    LaneMask has_new_copies;
    uint32_t copies_in_flight[WARP_SIZE];
    uint32_t new_copies[WARP_SIZE]; // those in flight that were issued since the lane's last shared load
} WarpCounts;

typedef struct BlockCounts {
    LaunchCounts *launch;
    WarpCounts *warps;
    unsigned warp_count;
    uint64_t serial; // in its launch
    uint64_t barriers;
} BlockCounts;

extern const Observer COUNTS_OBSERVER;

// Gives every measure the value 0, so that a program without launches reports them too.
void counts_declare_measures(void);

// `block` is zeroed, or has been through counts_block_end in the same launch.
void counts_block_begin(BlockCounts *block, LaunchCounts *launch, unsigned warp_count);
void counts_block_end(const BlockCounts *block);
void counts_block_free(BlockCounts *block);

// `handovers` is the checker's count of acquires of another block's release.
void counts_launch_end(LaunchCounts *launch, uint64_t handovers);
