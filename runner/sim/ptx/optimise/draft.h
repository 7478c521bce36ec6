// A function between parsing and publication, and the passes over it. Until draft_allocate, there is a
// register for each one that the PTX names, and the arguments are the first.
#pragma once
#include "sim/alu/alu_operation.h"
#include "sim/base/matrix.h"
#include "sim/ptx/arena.h"
#include "sim/ptx/ptx.h"

// Stands where an instruction was, until draft_splice.
enum { OP_DROPPED = 0xff };

// A variable in the frame's local memory, as the debug sections have it.
typedef struct {
    uint64_t offset, size;
} LocalExtent;

typedef struct {
    LIST(Instruction) code;
    LIST(uint64_t) constants;
    Table constant_operands; // value to Operand
    Arena scratch;           // for whatever the passes need
    uint32_t register_count, argument_count, result_count;
    Operand *results;
    LIST(uint8_t) register_types; // of the registers that the PTX declares; TYPE_NONE or absent for others
    uint64_t local_bytes;
    LIST(LocalExtent) locals;
    LIST(PtxLocalArray) arrays;
} Draft;

void draft_free(Draft *draft);

Instruction instruction_new(Opcode op, const SourceLine *where);
Instruction instruction_move(Operand to, Operand from, const Instruction *instead_of);

static inline bool is_register(Operand operand)
{
    return operand >= 0;
}

static inline bool is_constant(Operand operand)
{
    return operand < 0 && operand != NO_OPERAND;
}

static inline bool is_alu(const Instruction *in, AluOperation operation)
{
    return in->op == OP_ALU && in->mode == operation;
}

static inline Operand draft_register(Draft *draft)
{
    return (Operand)draft->register_count++;
}

Operand draft_constant(Draft *draft, uint64_t value);

static inline uint64_t draft_value(const Draft *draft, Operand constant)
{
    return draft->constants.items[~constant];
}

// The operands that an instruction reads and writes, by index; NULL past the last. Some are no registers.
static inline Operand *read_at(const Draft *draft, Instruction *in, uint32_t index)
{
    if (index <= MAX_SOURCES)
        return index == 0 ? &in->guard : &in->sources[index - 1];
    index -= MAX_SOURCES + 1;
    if (in->op == OP_CALL && index < in->call->argument_count)
        return (Operand *)&in->call->arguments[index];
    if (in->op == OP_MATRIX && index < in->matrix->source_count)
        return (Operand *)&in->matrix->sources[index];
    return in->op == OP_RETURN && index < draft->result_count ? &draft->results[index] : NULL;
}

static inline Operand *written_at(Instruction *in, uint32_t index)
{
    if (in->op == OP_CALL)
        return index < in->call->result_count ? (Operand *)&in->call->results[index] : NULL;
    if (in->op == OP_MATRIX)
        return index < in->matrix->result_count ? (Operand *)&in->matrix->results[index] : NULL;
    return index < MAX_RESULTS ? &in->results[index] : NULL;
}

// Loops over pointers to the registers among them. The enclosing function declares `Operand *operand`.
#define FOR_READ_REGISTERS(operand, draft, in)                                                               \
    for (uint32_t index_ = 0; ((operand) = read_at(draft, in, index_)); index_++)                            \
        if (is_register(*(operand)))
#define FOR_WRITTEN_REGISTERS(operand, in)                                                                   \
    for (uint32_t index_ = 0; ((operand) = written_at(in, index_)); index_++)                                \
        if (is_register(*(operand)))

// Where an instruction can jump to, by index; NULL past the last.
static inline uint32_t *target_at(Instruction *in, uint32_t index)
{
    if (in->op == OP_BRANCH_TABLE)
        return index < in->table->count ? (uint32_t *)&in->table->targets[index] : NULL;
    return in->op == OP_BRANCH && index == 0 ? &in->target : NULL;
}

static inline bool leaves_function(const Instruction *in)
{
    return in->op == OP_RETURN || in->op == OP_EXIT || in->op == OP_TRAP;
}

static inline bool transfers_control(const Instruction *in)
{
    return in->op == OP_BRANCH || in->op == OP_BRANCH_TABLE || leaves_function(in);
}

// An instruction to put before another. Jumps to that one run it too, but not if it is at ENTRY.
typedef struct {
    uint32_t before;
    Instruction instruction;
} Insertion;
#define ENTRY UINT32_MAX

typedef LIST(Insertion) Insertions; // those at ENTRY first, then in the order of the code

// Removes what was dropped and adds the insertions, if there are any. Frees them.
void draft_splice(Draft *draft, Insertions *insertions);

// For each register, the only instruction that writes it, or NULL; and whether it is stable: written at most
// once. Once draft_mark_undefined has run, such a write precedes every read, and what it computed from stable
// registers is still true of them at each read.
typedef struct {
    Instruction **writer;
    bool *is_stable;
} Definitions;

Definitions draft_definitions(Draft *draft);

// For each register, its constant distance from the start of the frame's local memory, or NOT_IN_FRAME.
#define NOT_IN_FRAME INT64_MIN
int64_t *draft_frame_offsets(Draft *draft, const Definitions *definitions);

// The passes, in their order.
bool draft_mark_barrier_loops(Draft *draft, bool (*may_sync)(const Instruction *)); // true if any may
void draft_mark_undefined(Draft *draft);
void draft_inline_instructions(Draft *draft, Arena *arena); // of the callees that have been decoded
void draft_simplify(Draft *draft);
bool draft_promote_locals(Draft *draft); // true if it changed anything
void draft_mark_flow(Draft *draft);
void draft_tag_arrays(Draft *draft);
void draft_allocate(Draft *draft);
void draft_tidy_jumps(Draft *draft);
