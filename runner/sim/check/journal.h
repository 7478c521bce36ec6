// Most accesses cannot race with anything, and a few bytes for each word prove it. These go into the
// allocation's journal, one entry for a warp's access, and reach the per-word history only if an access comes
// that needs that history. Most never do: the journal drops what can no longer matter.
//
// The journal is divided into intervals. An interval is one launch or copy, or in shared memory the time
// between two of the block's barriers.
#pragma once
#include "sim/check/records.h"

struct Journal;

// These give true if they have taken the access. It then has no race. `what` is as in a Record: of a plain
// access, or of an update of one word that reaches every thread of the launch and tells nobody its result.
bool journal_take(const CheckedWarp *warp, const Access *access, uint32_t what, LaneMask lanes,
                  const uint64_t offsets[WARP_SIZE]);
bool journal_take_range(const Viewer *viewer, Allocation *allocation, const Record *record, size_t offset,
                        size_t size);

// Must precede any other access: brings the per-word history up to date.
void journal_pass(const Viewer *viewer, Allocation *allocation, const Record *record);
void journal_flush(Allocation *allocation);

void journal_clear(struct Journal *journal);
void journal_free(struct Journal *journal);
