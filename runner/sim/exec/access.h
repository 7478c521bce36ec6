// From a memory instruction's addresses to the bytes behind them.
#pragma once
#include "sim/exec/registers.h"

#include <string.h>

typedef enum { REGION_NONE, REGION_ALLOCATION, REGION_LOCAL, REGION_PARAMETERS } RegionKind;

typedef struct {
    RegionKind kind;
    uint64_t base, size;
    Allocation *allocation;
    uint32_t local_base;
} Region;

// Goes through the lanes a region at a time. Lanes with a bad address are reported and left out.
typedef struct {
    _Alignas(64) uint64_t addresses[WARP_SIZE];
    uint64_t offsets[WARP_SIZE]; // within the region
    const Step *step;
    uint64_t size;
    bool writes;
    LaneMask left, failed;
    LaneMask lanes; // in the region
    Region region;
} Batch;

void batch_begin(Batch *batch, const Step *step, unsigned source, Space space, int64_t offset, size_t size,
                 bool writes);
bool batch_next(Batch *batch);

// One lane's access at a generic address, for the rarer instructions. False if it was reported as bad.
bool batch_of_one(Batch *batch, const Step *step, unsigned lane, uint64_t address, size_t size, bool writes);

Region region_near(const Step *step, uint64_t address);
void report_bad_address(const Batch *batch, unsigned lane);

// These move values only. region_write says whether memory changed.
Value region_read(const Step *step, const Region *region, unsigned lane, size_t offset, unsigned size);
bool region_write(const Step *step, const Region *region, unsigned lane, size_t offset, unsigned size,
                  Value value);

// Tells the checker and the tallies of the batch's plain access.
void batch_check_plain(const Batch *batch, LaneMask silent);
void batch_tally(const Batch *batch, uint64_t counts[2], LaneMask lanes);

// A checked plain read by one lane, whose value must be defined; 0 if the address is bad.
uint64_t lane_load(const Step *step, unsigned lane, uint64_t address, unsigned size, const char *use);

// In a kernel that holds a compare-and-swap: a load that may be its first guess, and the swap itself.
void guesses_note_load(const Batch *batch);
void guesses_note_swap(const Batch *batch, unsigned lane, uint64_t expected);

// After a strong access that read `seen` and changed memory in `changing`: whether the lanes should yield.
bool after_strong_access(const Batch *batch, uint64_t seen, LaneMask changing);
