// The tags above ADDRESS_BITS that tell whose shared or local memory a generic address means. They have too
// few bits to be unique, so a few pointers of another block are taken for a thread's own. An address without
// a tag, as ld.shared and ld.local make, always is.
#pragma once
#include "sim/exec/state.h"

static inline uint64_t address_window(uint64_t address)
{
    return address & ADDRESS_MASK & ~(uint64_t)UINT32_MAX;
}

// The blocks of a cluster have the same tag.
static inline uint64_t block_tag(const Block *block)
{
    enum { TAGS = 65521, LAUNCH_STRIDE = 4099 };
    return ((block->cluster->index + (uint64_t)block->launch->checked->serial * LAUNCH_STRIDE) % TAGS + 1)
           << ADDRESS_BITS;
}

// That of lane 0; the lane's number is added at ADDRESS_BITS.
static inline uint64_t warp_tag(const Warp *warp)
{
    uint64_t number =
        warp->index + warp->block->index * 7 + (uint64_t)warp->block->launch->checked->serial * 13;
    return (number * WARP_SIZE % (1 << THREAD_TAG_BITS)) << ADDRESS_BITS;
}

// The array tag of a pointer that may reach all of a frame. A frame's arrays follow it.
enum { WHOLE_FRAME_TAG = 1 };

// Each lane's number at ADDRESS_BITS.
extern const uint64_t LANE_TAGS[WARP_SIZE];
