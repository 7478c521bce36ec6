#include "sim/exec/order/thread_state.h"

#include "sim/base/matrix.h"
#include <stdlib.h>
#include <string.h>

// For each instruction, the registers that are needed before it runs. One more bit stands for the thread's
// index.
typedef struct {
    const PtxFunction *function;
    StatePart part;
    size_t words;
    uint64_t *sets;
    bool is_complete;
} NeededRegisters;

static const NeededRegisters *needed_in(const PtxFunction *function, StatePart part);

static uint64_t *set_at(const NeededRegisters *needed, uint32_t pc)
{
    return needed->sets + pc * needed->words;
}

static bool has(const uint64_t *set, Operand operand)
{
    return operand >= 0 && set[operand / 64] >> operand % 64 & 1;
}

static void mark(uint64_t *set, Operand operand, bool is_needed)
{
    if (operand >= 0)
        set[operand / 64] = (set[operand / 64] & ~(UINT64_C(1) << operand % 64)) | (uint64_t)is_needed
                                                                                       << operand % 64;
}

static Operand index_bit(const PtxFunction *function)
{
    return (Operand)function->register_count;
}

static bool callee_uses_index(PtxFunction *callee, StatePart part)
{
    if (!callee || callee->is_external)
        return !callee;
    ptx_decode(callee);
    const NeededRegisters *needed = needed_in(callee, part);
    return !needed->is_complete || has(set_at(needed, 0), index_bit(callee));
}

static bool uses_index(const Instruction *in, StatePart part)
{
    switch (in->op) {
    case OP_CALL:
        return callee_uses_index(in->call->callee, part);
    case OP_SPECIAL:
        return !(in->mode >= SPECIAL_NTID && in->mode < SPECIAL_CTAID) &&
               !(in->mode >= SPECIAL_NCTAID && in->mode < SPECIAL_LANEID);
    case OP_BARRIER:
    case OP_WARP:
    case OP_MATRIX:
    case OP_ACTIVE_MASK:
        return true;
    default:
        return false;
    }
}

static bool needs_sources_anyway(const Instruction *in, StatePart part)
{
    switch (in->op) {
    case OP_ALU:
    case OP_UNDEFINED:
    case OP_SPECIAL:
    case OP_LOCAL_ADDRESS:
        return false;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_CALL:
    case OP_SLEEP:
        return part == STATE_LIVE;
    default:
        return true;
    }
}

static void join(const NeededRegisters *needed, uint64_t *set, uint32_t pc)
{
    for (size_t word = 0; pc < needed->function->code_length && word < needed->words; word++)
        set[word] |= set_at(needed, pc)[word];
}

static void join_successors(const NeededRegisters *needed, uint64_t *set, uint32_t pc)
{
    const Instruction *in = &needed->function->code[pc];
    bool leaves = in->op == OP_BRANCH || in->op == OP_BRANCH_TABLE || in->op == OP_RETURN ||
                  in->op == OP_EXIT || in->op == OP_TRAP;
    if (!leaves || in->guard != NO_OPERAND)
        join(needed, set, pc + 1);
    if (in->op == OP_BRANCH)
        join(needed, set, in->target);
    for (uint32_t i = 0; in->op == OP_BRANCH_TABLE && i < in->table->count; i++)
        join(needed, set, in->table->targets[i]);
    for (uint32_t i = 0; in->op == OP_RETURN && i < needed->function->result_count; i++)
        mark(set, needed->function->results[i], true);
}

// Turns the set after an instruction into the set before it.
static void step_back(const NeededRegisters *needed, uint64_t *set, const Instruction *in)
{
    const Operand *results = in->op == OP_CALL ? in->call->results : in->results;
    uint32_t result_count = in->op == OP_CALL ? in->call->result_count : MAX_RESULTS;
    bool is_needed = needs_sources_anyway(in, needed->part);
    for (uint32_t i = 0; i < result_count; i++)
        is_needed |= has(set, results[i]);
    for (uint32_t i = 0; in->guard == NO_OPERAND && i < result_count; i++)
        mark(set, results[i], false);
    if (!is_needed)
        return;
    mark(set, in->guard, true);
    for (size_t i = 0; i < MAX_SOURCES; i++)
        mark(set, in->sources[i], true);
    for (uint32_t i = 0; in->op == OP_CALL && i < in->call->argument_count; i++)
        mark(set, in->call->arguments[i], true);
    for (uint32_t i = 0; in->op == OP_MATRIX && i < in->matrix->source_count; i++)
        mark(set, in->matrix->sources[i], true);
    if (uses_index(in, needed->part))
        mark(set, index_bit(needed->function), true);
}

static void solve(NeededRegisters *needed)
{
    size_t bytes = needed->words * sizeof(uint64_t);
    uint64_t *set = sim_zeroed(bytes);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = needed->function->code_length; pc--;) {
            memset(set, 0, bytes);
            join_successors(needed, set, pc);
            step_back(needed, set, &needed->function->code[pc]);
            changed |= memcmp(set, set_at(needed, pc), bytes) != 0;
            memcpy(set_at(needed, pc), set, bytes);
        }
    }
    free(set);
    needed->is_complete = true;
}

static const NeededRegisters *needed_in(const PtxFunction *function, StatePart part)
{
    static Table known;
    NeededRegisters *needed = table_get(&known, (uintptr_t)function, part);
    if (needed)
        return needed;
    needed = sim_zeroed(sizeof *needed);
    *needed = (NeededRegisters){function, part, function->register_count / 64 + 1, NULL, false};
    needed->sets = sim_zeroed((function->code_length + 1) * needed->words * sizeof(uint64_t));
    *table_slot(&known, (uintptr_t)function, part) = needed;
    solve(needed);
    return needed;
}

static uint64_t hash_frame(uint64_t hash, const Step *step, const CallFrame *frame, const uint64_t *set)
{
    const Warp *warp = step->warp;
    const PtxFunction *function = frame->function;
    for (uint32_t r = 0; r < function->register_count; r++)
        EACH_LANE (lane, has(set, (Operand)r) ? step->lanes : 0)
            hash = hash_mix(hash, warp->registers[frame->register_base + r].lane[lane]);
    for (size_t row = frame->local_base; row < frame->local_base + function->local_bytes / 8; row++)
        EACH_LANE (lane, step->lanes)
            hash = hash_mix(hash, warp->local[row].bits[lane] & ~warp->local[row].undefined.bits[lane]);
    return hash;
}

// A caller's registers are those that its call keeps, so the set before the call is a little too large.
static const uint64_t *set_before(const CallFrame *frame, const Instruction *in, StatePart part)
{
    return set_at(needed_in(frame->function, part), in - frame->function->code);
}

// libcu++'s waits count their polls and read the clock, but only to choose how long to sleep.
static bool is_library_wait(const PtxFunction *function)
{
    const char *file = function->where->file;
    return (!strcmp(function->name, "wait") || !strcmp(function->name, "wait_parity")) && file &&
           strstr(file, "/cuda/") && settings_owner(file) == OWNER_TOOLKIT;
}

uint64_t thread_state(const Step *step, StatePart part)
{
    uint64_t hash = hash_mix(hash_mix(1, (uintptr_t)step->frame), (uintptr_t)step->in);
    const uint64_t place = hash;
    const Instruction *in = step->in;
    for (const CallFrame *frame = step->frame; frame; in = frame->call, frame = frame->caller)
        hash = is_library_wait(frame->function) ? place
                                                : hash_frame(hash, step, frame, set_before(frame, in, part));
    return hash;
}

bool thread_may_use_its_index(const Step *step)
{
    const Instruction *in = step->in;
    for (const CallFrame *frame = step->frame; frame; in = frame->call + 1, frame = frame->caller) {
        if (has(set_before(frame, in, STATE_LIVE), index_bit(frame->function)))
            return true;
        if (!frame->caller)
            break;
    }
    return false;
}
