// After a grid barrier every thread may read a word that every warp has updated. Comparing each read with
// each update would take quadratic time, so a clock that has been seen to cover them all is remembered.
#include "sim/check/records.h"

enum { FEWEST_RECORDS = 16, PROOFS_KEPT = 64 };

typedef struct {
    uint32_t number;
    const CheckedLaunch *launch;
    Clock *clock;
} Proof;

static bool covers_writes(const Viewer *viewer, const Clock *clock, const Records *records)
{
    for (const Record *record = records->items; record < records->items + records->count; record++)
        if (record->what & WHAT_WRITES && record->actor >= viewer->ordered_below &&
            lanes_beyond_clock(clock, record->actor, record->time, record->lanes))
            return false;
    return true;
}

bool writes_precede_block(const Viewer *viewer, Records *records)
{
    static Proof proofs[PROOFS_KEPT];
    static uint32_t last_number;
    const CheckedBlock *block = viewer->warp ? viewer->warp->block : NULL;
    if (records->count < FEWEST_RECORDS || !block || !block->seen)
        return false;
    Proof *proof = &proofs[records->proof % PROOFS_KEPT];
    if (records->proof && proof->number == records->proof && proof->launch == block->launch &&
        clock_includes(block->seen, proof->clock))
        return true;
    if (!covers_writes(viewer, block->seen, records))
        return false;
    records->proof = last_number < UINT32_MAX ? ++last_number : 0;
    proof = &proofs[records->proof % PROOFS_KEPT];
    proof->number = records->proof;
    proof->launch = block->launch;
    clock_assign(&proof->clock, block->seen);
    return true;
}
