// wgmma. Each warp computes its 16 rows when it issues the instruction, but the operation is in flight until
// a wait covers it. It is one operation of the warpgroup: once any warp's wait is over, no warp's part of it
// reads shared memory. CUTLASS relies on this, where one thread gives a buffer back for the whole warpgroup.
#pragma once
#include "sim/exec/matrix/fragments.h"

enum { FACTOR_REGISTERS = 4 };

// Stands for one register's 32 values.
typedef uint32_t Fingerprint;

// One warp's part of a wgmma.mma_async.
typedef struct {
    AsyncId reads;
    uint32_t group;
    Fingerprint factor[FACTOR_REGISTERS]; // A's registers
    unsigned factor_overwritten;          // a bit for each
} WgmmaPart;

typedef struct {
    Step step; // of the first warp to issue it
    uint64_t descriptors[2];
    WgmmaPart parts[WARPGROUP_WARPS];
} Wgmma;

typedef struct {
    uint32_t issued, completed; // operations
    uint32_t open_group;        // groups are numbered from 0; this one is not yet committed
    SiteId last_wait, last_fence;
    uint32_t issued_at_wait, open_group_at_wait;
    LIST(Fingerprint) fenced; // the values that it had at its last fence, and wgmma's results since
} WgmmaWarp;

typedef struct Warpgroup {
    LIST(Wgmma) in_flight; // for some warp
    uint32_t first_serial;
    WgmmaWarp warps[WARPGROUP_WARPS];
} Warpgroup;

static inline Warpgroup *warpgroup_of(const Warp *warp)
{
    return &warp->block->warpgroups[warp->index / WARPGROUP_WARPS];
}

static inline WgmmaWarp *wgmma_warp(const Warp *warp)
{
    return &warpgroup_of(warp)->warps[warp->index % WARPGROUP_WARPS];
}

static inline Wgmma *wgmma_at(const Warp *warp, uint32_t serial)
{
    return &warpgroup_of(warp)->in_flight.items[serial - warpgroup_of(warp)->first_serial];
}

static inline WgmmaPart *wgmma_part(const Warp *warp, uint32_t serial)
{
    return &wgmma_at(warp, serial)->parts[warp->index % WARPGROUP_WARPS];
}

// wgmma.c
void wgmma_issue(const Step *step);
void wgmma_fence(const Step *step);
void wgmma_commit(const Step *step);
bool wgmma_wait(const Step *step); // false if other warps have yet to issue what it waits for

// descriptors.c: reads the warp's share of A, or all of B, from shared memory.
void descriptor_read(const Step *step, MatrixRole role, AsyncId reads, Matrix *matrix);

// in_flight.c
void registers_note_fence(const Step *step);
void registers_take_operands(const Step *step, WgmmaPart *part, bool adds);
void registers_mark_in_flight(const Step *step, uint32_t serial); // the step's results
void registers_complete(const Step *wait);

// in_flight_faults.c. `serial` is that of the operation in flight.
typedef enum { MISUSE_READ, MISUSE_OTHER_SHAPE, MISUSE_WRITE_SUM, MISUSE_WRITE_FACTOR } RegisterMisuse;
void report_register_in_flight(const Step *step, uint32_t serial, RegisterMisuse misuse);
void report_missing_fence(const Step *step, MatrixRole role);
