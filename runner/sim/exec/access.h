// From a memory instruction's addresses to the bytes behind them.
#pragma once
#include "sim/exec/registers.h"

#include <string.h>

typedef enum { REGION_NONE, REGION_ALLOCATION, REGION_LOCAL, REGION_PARAMETERS } RegionKind;

typedef struct {
    RegionKind kind;
    uint32_t local_base;
    uint64_t base;        // with its tags; for lane 0 if `is_per_lane`
    uint64_t first, size; // the bytes after `base` that may be used
    bool is_per_lane;
    Allocation *allocation;
    const PtxLocalArray *array;
} Region;

// Goes through the lanes a region at a time. Lanes with a bad address are reported and left out.
typedef struct {
    _Alignas(64) uint64_t addresses[WARP_SIZE];
    uint64_t offsets[WARP_SIZE]; // within the region
    const Step *step;
    uint64_t size, alignment;
    bool writes;
    bool is_regular; // as in AccessEvent
    LaneMask left, failed;
    LaneMask lanes; // in the region
    Region region;
} AccessBatch;

void batch_begin(AccessBatch *batch, const Step *step, unsigned source, Space space, int64_t offset,
                 size_t size, bool writes);
bool batch_next(AccessBatch *batch);

// One lane's access at a generic address, for the rarer instructions. False if it was reported as bad.
bool batch_of_one(AccessBatch *batch, const Step *step, unsigned lane, uint64_t address, size_t size,
                  bool writes);

// The same for any number of bytes.
bool batch_of_range(AccessBatch *batch, const Step *step, unsigned lane, uint64_t address, size_t size,
                    size_t alignment, bool writes);

// Whether the instruction names its own block's shared memory, and the region is another's.
bool batch_strays_to_peer(const AccessBatch *batch);

Region region_near(const Step *step, uint64_t address);
void report_bad_address(const AccessBatch *batch, unsigned lane);

// These move values only. region_write says whether memory changed.
Value region_read(const Step *step, const Region *region, unsigned lane, size_t offset, unsigned size);
bool region_write(const Step *step, const Region *region, unsigned lane, size_t offset, unsigned size,
                  Value value);

// The event for the batch's lanes, as a plain load or store.
static inline AccessEvent batch_event(const AccessBatch *batch)
{
    return (AccessEvent){
        .source = step_event_source(batch->step, batch->lanes),
        .kind = batch->writes ? ACCESS_STORE : ACCESS_LOAD,
        .allocation = batch->region.allocation,
        .offsets = batch->offsets,
        .size = batch->size,
        .element_size = batch->size,
        .is_regular = batch->is_regular,
        .is_non_coherent = batch->step->in->is_non_coherent,
    };
}

// Emits that event, unless the memory is the thread's own.
void batch_emit_plain(const AccessBatch *batch, LaneMask unchanged);

// Emits an atomic or volatile access, with the order and scope of the step's instruction.
void emit_strong_access(const Step *step, AccessEvent *event);

// A checked plain read by one lane, whose value must be defined; 0 if the address is bad.
uint64_t lane_load(const Step *step, unsigned lane, uint64_t address, unsigned size, const char *use);

// After a strong access that read `seen` and changed memory in `changing`: whether the lanes should yield.
bool after_strong_access(const AccessBatch *batch, uint64_t seen, LaneMask changing);
