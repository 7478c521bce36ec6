// Where a block's shared variables lie in the shared address space.
//
// Below sm_90 each variable has a slot to itself (kernel.h). Code for sm_90 computes with the bits of shared
// addresses, so there they are as on the GPU: the block's rank in its cluster, above an offset that a wgmma
// descriptor can hold. The room that a launch does not use is spread between the variables, to catch
// overruns.
#pragma once
#include "sim/exec/state.h"

void shared_lay_out(Launch *launch);
void shared_create(Block *block);
void shared_begin(Block *block); // once its rank is set
void shared_end(Block *block);
void shared_free(Block *block);

// The variable that a 32-bit shared address is in or near, in this block or another of its cluster; or NULL.
Allocation *shared_near(const Block *block, uint32_t address);

// The block's variable that holds this offset, and the place within it; NULL if there is none.
Allocation *shared_at_offset(const Block *block, uint32_t address, size_t *offset);

static inline Block *shared_owner(const Allocation *allocation)
{
    return (Block *)((char *)allocation->owner - offsetof(Block, checked));
}

// A swizzle exchanges the 16-byte pieces within each `span` bytes, by the row of 128 bytes that they are in.
// A span of 16 or less leaves them alone.
static inline uint32_t swizzled(uint32_t address, unsigned span)
{
    return span > 16 ? address ^ (address >> 3 & (span - 16)) : address;
}
