// Replaces a call of a function that is one instruction by that instruction. -G code reaches every atomic,
// fence and simple math function through one or two such calls, which cost more than the instruction.
#include "sim/ptx/optimise/draft.h"

static bool is_one_instruction(const PtxFunction *callee, const Call *call)
{
    if (!callee || callee->code_length < 2 || callee->local_bytes || callee->shared_count ||
        call->argument_count != callee->argument_count || call->result_count != callee->result_count)
        return false;
    const Instruction *only = callee->code, *next = only + 1;
    if (next->op != OP_RETURN || next->guard != NO_OPERAND)
        return false;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (only->sources[i] >= (Operand)callee->argument_count)
            return false;
    return (only->op == OP_ALU || only->op == OP_ATOMIC || only->op == OP_FENCE) &&
           only->guard == NO_OPERAND && only->results[1] == NO_OPERAND &&
           (callee->result_count == 0 ||
            (callee->result_count == 1 && callee->results[0] == only->results[0]));
}

static const SourceLine *inlined_at(Arena *arena, const SourceLine *line, const SourceLine *call)
{
    if (!line)
        return call;
    SourceLine *copy = arena_copy(arena, line, sizeof *line);
    copy->inlined_at = inlined_at(arena, line->inlined_at, call);
    return copy;
}

static Instruction in_place_of(Draft *draft, Arena *arena, const Instruction *call)
{
    const PtxFunction *callee = call->call->callee;
    Instruction in = callee->code[0];
    for (Operand *source = in.sources; source < in.sources + MAX_SOURCES; source++)
        if (*source != NO_OPERAND)
            *source = is_register(*source) ? call->call->arguments[*source]
                                           : draft_constant(draft, callee->constants[~*source].lane[0]);
    // An atomic with no result would be a reduction, which cannot acquire.
    Operand result = call->call->result_count ? call->call->results[0] : NO_OPERAND;
    if (is_register(in.results[0]))
        in.results[0] = is_register(result) ? result : draft_register(draft);
    in.guard = call->guard;
    in.guard_negated = call->guard_negated;
    in.loop_depth = call->loop_depth;
    in.flow = 0;
    in.where = inlined_at(arena, in.where, call->where);
    return in;
}

void draft_inline_instructions(Draft *draft, Arena *arena)
{
    for (Instruction *in = draft->code.items; in < draft->code.items + draft->code.count; in++)
        if (in->op == OP_CALL && is_one_instruction(in->call->callee, in->call))
            *in = in_place_of(draft, arena, in);
}
