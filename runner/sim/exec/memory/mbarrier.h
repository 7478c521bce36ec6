// The mbarrier objects behind cuda::barrier. A phase completes when all its arrivals have come, and as many
// bytes have been copied as were expected.
#pragma once
#include "sim/exec/access.h"

enum { MOST_MBARRIER_COUNT = (1 << 20) - 1 }; // of arrivals, and of bytes

// The object is opaque, so its layout is ours.
typedef union {
    struct {
        uint64_t pending : 20, expected : 20, phase : 3;
        int64_t pending_bytes : 21;
    };
    uint64_t bits;
} Mbarrier;

// The asynchronous operation `id` reports its bytes to the mbarrier at the batch's address for that lane.
void mbarrier_complete_bytes(const AccessBatch *batch, unsigned lane, uint32_t bytes, AsyncId id);
