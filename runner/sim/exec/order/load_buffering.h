// In load buffering, a read sees a write that itself came about through a later write of the reader. PTX
// allows that unless the read happens before the write, or each step depends on the value read (PTX ISA
// 8.10.4). We never produce it, so a search that meets such a chain must not claim every order.
#pragma once
#include "sim/check/causality.h"

typedef struct {
    CheckedWarp *warp;
    unsigned lane;
    Moment moment;
    uint64_t location;
    bool reads, writes;
    bool is_waited_for;              // the read ends a loop, so all that its thread does later depends on it
    const Instruction *accumulation; // if it is an update that releases nothing, and whose result is ignored
    uint32_t source;                 // the move that made the store which it read; 0 for none
    uint32_t move;
} ChainAccess;

// Takes each strong access of a launch that runs a thread at a time, after it has been made.
void load_buffering_note(const ChainAccess *access);
void load_buffering_forget(void);
