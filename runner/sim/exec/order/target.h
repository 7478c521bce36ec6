// The shared or global memory that one lane's load, store or atomic is about to touch.
#pragma once
#include "sim/base/matrix.h"
#include "sim/exec/step.h"

#include <string.h>

typedef struct {
    Allocation *allocation; // NULL for local memory, a parameter, or a bad address
    size_t offset;
    unsigned size; // of the first element
} MemoryTarget;

static inline bool instruction_accesses_memory(const Instruction *in)
{
    return in->op == OP_LOAD || in->op == OP_STORE || in->op == OP_ATOMIC;
}

static inline bool instruction_moves_matrix(const Instruction *in)
{
    return in->op == OP_MATRIX && (in->mode == MATRIX_LOAD_TILE || in->mode == MATRIX_STORE_TILE ||
                                   in->mode == MATRIX_LOAD_ROWS || in->mode == MATRIX_STORE_ROWS);
}

static inline bool instruction_is_strong(const Instruction *in)
{
    return in->op == OP_ATOMIC || (instruction_accesses_memory(in) && in->order != ORDER_WEAK);
}

// The lane's write is a release, or follows a fence.
bool step_may_release(const Step *step, unsigned lane);

MemoryTarget step_target(const Step *step, unsigned lane);

// A number that no other location has, even in another block's shared memory.
static inline uint64_t target_location(MemoryTarget target, const CheckedBlock *block)
{
    (void)block;
    uint64_t address = target.allocation->address + target.offset;
    return target.allocation->kind == MEMORY_SHARED
               ? hash_mix(hash_mix(1, address), ((const CheckedBlock *)target.allocation->owner)->first_actor)
               : address;
}

static inline uint64_t target_bits(MemoryTarget target)
{
    return allocation_bits(target.allocation, target.offset, target.size);
}

static inline uint64_t target_defined(MemoryTarget target)
{
    uint64_t defined = 0;
    memcpy(&defined, target.allocation->defined + target.offset, target.size);
    return defined;
}
