// What one warp-wide access costs in shared or global memory. The simulator counts with it, and the
// report draws with it.
#pragma once
#include <stdint.h>

enum { WARP_LANES = 32, BANK_COUNT = 32, BANK_BYTES = 4, SECTOR_BYTES = 32, WIDEST_LANE_BYTES = 16 };

typedef struct {
    uint32_t lanes;
    uint64_t size;                // each lane's bytes, at least 1
    uint64_t offsets[WARP_LANES]; // from the start of a bank or a sector
} WarpAccess;

// A pass carries 128 bytes, so accesses of 8 bytes go half a warp at a time, and those of 16 a quarter.
static inline unsigned warp_access_lanes_together(uint64_t size)
{
    return size > 8 ? WARP_LANES / 4 : size > 4 ? WARP_LANES / 2 : WARP_LANES;
}

// The passes through shared memory beyond those that an access of this width always needs.
unsigned warp_access_conflicts(const WarpAccess *access);

uint64_t warp_access_sectors(const WarpAccess *access);

// The sectors that it would touch if the same bytes lay side by side.
uint64_t warp_access_least_sectors(const WarpAccess *access);
