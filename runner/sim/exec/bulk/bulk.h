// Bulk copies, tensor copies and st.async. Their data moves when they are issued. The checker keeps their
// accesses unordered with everything else until a thread waits for their mbarrier or their group.
#pragma once
#include "sim/exec/access.h"

enum { BULK_ALIGNMENT = 16 };

// One thread's copy to one destination.
typedef struct {
    const Step *step;
    unsigned lane;
    uint64_t shared_address; // generic; the source of a store, else the destination
    AsyncId reading, writing;
    uint8_t type; // ValueType of a reduction
    bool flushes; // a reduction of floats takes subnormal values as zero
} BulkCopy;

// The copy's size or its coordinates, and its multicast mask.
static inline uint32_t bulk_word(const BulkCopy *copy, unsigned index)
{
    return (uint32_t)(step_source(copy->step, BULK_FIRST_WORDS + index / 2)[copy->lane] >> index % 2 * 32);
}

// bulk_copy.c. bulk_emit tells the observers of `size` bytes of the range, which is a source unless it
// `writes`.
void bulk_emit(const BulkCopy *copy, const AccessBatch *range, size_t skip, size_t size);
void bulk_put(const BulkCopy *copy, const AccessBatch *to, size_t skip, unsigned size,
              Value value); // or reduces
void bulk_move(const BulkCopy *copy, const AccessBatch *to, size_t to_skip, const AccessBatch *from,
               size_t from_skip, size_t size);

// Finds the mbarrier that the destination reports to. False if it was reported as bad.
bool bulk_find_mbarrier(AccessBatch *barrier, const Step *step, unsigned lane, uint32_t address,
                        uint64_t destination);

// tensor_copy.c: gives the bytes of the box.
uint32_t tensor_copy(BulkCopy *copy);

// bulk_groups.c
void bulk_join_group(const BulkCopy *copy);

// The block's shared memory is in use until a thread has seen that `id` is complete.
void bulk_note_unfinished(const Step *step, unsigned lane, Block *block, AsyncId id, bool writes);
void bulk_note_exit(Warp *warp, LaneMask lanes);
void bulk_free(Block *block);
