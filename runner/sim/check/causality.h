// The checker's happens-before, for weak memory: it decides which stores a thread may still read.
#pragma once
#include "sim/check/check.h"

// A moment of one thread. With actor 0 it comes before everything.
typedef struct {
    uint32_t actor, time;
    unsigned lane;
} Moment;

static inline Moment moment_now(const CheckedWarp *warp, unsigned lane)
{
    return (Moment){warp->actor, warp->time, lane};
}

bool moment_happens_before(Moment moment, CheckedWarp *warp, unsigned lane);

// Whether a relaxed write by the lane would end a release pattern.
bool lane_has_release_fence(const CheckedWarp *warp, unsigned lane);

// What a read of a location acquires depends on the store that it reads. These keep that with each store, as
// `block` sees it, and put it back for a stale read.
typedef struct ReleaseSnapshot ReleaseSnapshot;
ReleaseSnapshot *release_save(CheckedBlock *block, uint64_t address); // NULL if nothing was released there
void release_restore(CheckedBlock *block, uint64_t address, const ReleaseSnapshot *snapshot);
// Only the part that is kept for the block and its cluster, if the snapshot was taken there.
void release_restore_nearby(CheckedBlock *block, uint64_t address, const ReleaseSnapshot *snapshot);
void release_snapshot_join(ReleaseSnapshot **snapshot, const ReleaseSnapshot *other);
void release_snapshot_free(ReleaseSnapshot *snapshot);
