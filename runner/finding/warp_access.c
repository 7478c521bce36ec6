#include "finding/warp_access.h"

// Sorts the lanes' offsets, in units of `unit` bytes, and drops repeats. Gives how many are left.
static unsigned distinct_places(const WarpAccess *access, uint32_t lanes, uint64_t unit,
                                uint64_t places[WARP_LANES])
{
    unsigned count = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint64_t place = access->offsets[__builtin_ctz(lanes)] / unit;
        unsigned at = count;
        while (at > 0 && places[at - 1] > place)
            at--;
        if (at > 0 && places[at - 1] == place)
            continue;
        for (unsigned i = count++; i > at; i--)
            places[i] = places[i - 1];
        places[at] = place;
    }
    return count;
}

// A bank gives one word in a pass, to any number of lanes. A wide access is aligned to its size, so two of
// them that share one bank share all, and the first word of each stands for the rest.
static unsigned passes(const WarpAccess *access, uint32_t lanes)
{
    uint64_t words[WARP_LANES];
    unsigned count = distinct_places(access, lanes, BANK_BYTES, words), in_bank[BANK_COUNT] = {0}, most = 0;
    for (unsigned i = 0; i < count; i++)
        if (++in_bank[words[i] % BANK_COUNT] > most)
            most++;
    return most;
}

unsigned warp_access_conflicts(const WarpAccess *access)
{
    unsigned together = warp_access_lanes_together(access->size);
    unsigned conflicts = 0;
    for (unsigned first = 0; first < WARP_LANES; first += together) {
        uint32_t lanes = access->lanes & UINT32_MAX >> (WARP_LANES - together) << first;
        conflicts += lanes ? passes(access, lanes) - 1 : 0;
    }
    return conflicts;
}

uint64_t warp_access_sectors(const WarpAccess *access)
{
    uint64_t starts[WARP_LANES], sectors = 0, next_uncounted = 0;
    unsigned count = distinct_places(access, access->lanes, 1, starts);
    for (unsigned i = 0; i < count; i++) {
        uint64_t first = starts[i] / SECTOR_BYTES, end = (starts[i] + access->size - 1) / SECTOR_BYTES + 1;
        sectors += end - (first > next_uncounted ? first : next_uncounted);
        next_uncounted = end;
    }
    return sectors;
}

uint64_t warp_access_least_sectors(const WarpAccess *access)
{
    uint64_t starts[WARP_LANES];
    uint64_t bytes = distinct_places(access, access->lanes, 1, starts) * access->size;
    uint64_t least = (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES, actual = warp_access_sectors(access);
    return least < actual ? least : actual;
}
