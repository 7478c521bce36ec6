// Where each register holds a value that will be read. Lanes diverge, but each has its own column of a
// register, so what is right for one thread is right for a warp.
#pragma once
#include "sim/ptx/optimise/draft.h"

// Position 0 is the entry. Instruction i reads at 2i + 2 and writes at 2i + 3.
typedef struct {
    uint32_t first, last;
} Segment;

// In order, and apart. A write that nothing reads still takes up its own position.
typedef struct {
    Segment *segments;
    uint32_t count;
} LiveRange;

static inline uint32_t instruction_at(uint32_t position)
{
    return position / 2 - 1;
}

typedef struct {
    LiveRange range;
    bool is_live_at_entry;
    uint32_t first_read; // an index into the code, if it is live at entry
} Life;

// One for each register, in the draft's scratch.
Life *draft_lives(Draft *draft);
