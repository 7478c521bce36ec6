// cp.async. A copy is in flight from its issue until a wait covers it, whatever barriers lie between, and
// until its block ends if no wait comes.
#pragma once
#include "sim/exec/access.h"

// The copies of one instruction that have the same two allocations and the same size.
typedef struct {
    Step step;        // its lanes are those still in flight
    LaneMask unmoved; // lanes whose data has not arrived
    uint64_t serial;  // in the warp's order of issue
    Allocation *to, *from;
    uint32_t source_bytes; // the rest of the destination is filled with zeros
    uint64_t to_offsets[WARP_SIZE], from_offsets[WARP_SIZE];
    uint64_t to_low, to_high, from_low, from_high; // bounds for all lanes, to search quickly
    uint32_t groups[WARP_SIZE];
} AsyncCopy;

// A promise that an mbarrier's phase completes only after the lanes' earlier copies.
typedef struct {
    const Allocation *allocation;
    size_t offset;
    uint32_t phase;
    LaneMask lanes;
    uint64_t serial; // copies before this one are covered
} CopySignal;

typedef struct {
    uint32_t open_group;      // groups are numbered from 0; this one is not yet committed
    uint32_t complete_groups; // so many of the first have been waited for
    SiteId last_wait;
    uint32_t open_group_at_wait;
    uint64_t serial_at_wait;
} LaneCopies;

typedef struct AsyncCopies {
    LIST(AsyncCopy) in_flight;
    LIST(CopySignal) signals;
    uint64_t next_serial;
    LaneCopies lanes[WARP_SIZE];
} AsyncCopies;

void offset_bounds(const uint64_t offsets[WARP_SIZE], LaneMask lanes, size_t size, uint64_t *low,
                   uint64_t *high);

// cp.async.mbarrier.arrive: the data arrives now, but is the lane's to use only after a wait for that phase.
void async_copies_signal(Warp *warp, unsigned lane, const Allocation *allocation, size_t offset,
                         uint32_t phase);

// A wait on the mbarrier has succeeded, and found it in this phase.
void async_copies_await(Block *block, const Allocation *allocation, size_t offset, uint32_t phase);
