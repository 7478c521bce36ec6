#include "sim/ptx/optimise/draft.h"

#include <stdlib.h>

void draft_free(Draft *draft)
{
    free(draft->code.items);
    free(draft->constants.items);
    free(draft->locals.items);
    free(draft->arrays.items);
    free(draft->register_types.items);
    table_free(&draft->constant_operands, NULL);
    arena_free(&draft->scratch);
}

Instruction instruction_new(Opcode op, const SourceLine *where)
{
    Instruction in = {.op = op, .guard = NO_OPERAND, .where = where};
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        in.results[i] = NO_OPERAND;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        in.sources[i] = NO_OPERAND;
    return in;
}

Instruction instruction_move(Operand to, Operand from, const Instruction *instead_of)
{
    Instruction move = instruction_new(OP_ALU, instead_of->where);
    move.mode = ALU_MOVE;
    move.type = TYPE_U64;
    move.results[0] = to;
    move.sources[0] = from;
    move.guard = instead_of->guard;
    move.guard_negated = instead_of->guard_negated;
    return move;
}

Operand draft_constant(Draft *draft, uint64_t value)
{
    void **slot = table_slot(&draft->constant_operands, value, 0);
    if (!*slot) {
        Operand operand = ~(Operand)draft->constants.count;
        *LIST_ADD(draft->constants) = value;
        *slot = arena_copy(&draft->scratch, &operand, sizeof operand);
    }
    return *(Operand *)*slot;
}

void draft_splice(Draft *draft, Insertions *insertions)
{
    Insertions added = insertions ? *insertions : (Insertions){0};
    size_t room = draft->code.count + added.count, next = 0;
    Instruction *code = added.count ? sim_resize(NULL, room * sizeof *code) : draft->code.items;
    uint32_t *moved_to = sim_zeroed(draft->code.count * sizeof *moved_to), count = 0, *target;
    while (next < added.count && added.items[next].before == ENTRY)
        code[count++] = added.items[next++].instruction;
    for (uint32_t i = 0; i < draft->code.count; i++) {
        moved_to[i] = count;
        while (next < added.count && added.items[next].before == i)
            code[count++] = added.items[next++].instruction;
        if (draft->code.items[i].op != OP_DROPPED)
            code[count++] = draft->code.items[i];
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; (target = target_at(&code[i], k)); k++)
            *target = moved_to[*target];
    if (added.count) {
        free(draft->code.items);
        draft->code.items = code;
        draft->code.room = room;
    }
    draft->code.count = count;
    free(moved_to);
    free(added.items);
}

Definitions draft_definitions(Draft *draft)
{
    Definitions found = {ARENA_ARRAY(&draft->scratch, Instruction *, draft->register_count),
                         ARENA_ARRAY(&draft->scratch, bool, draft->register_count)};
    memset(found.is_stable, true, draft->register_count);
    Operand *operand;
    for (size_t i = 0; i < draft->code.count; i++) {
        Instruction *in = &draft->code.items[i];
        FOR_WRITTEN_REGISTERS (operand, in) {
            if (found.writer[*operand] || (uint32_t)*operand < draft->argument_count ||
                in->guard != NO_OPERAND)
                found.is_stable[*operand] = false;
            found.writer[*operand] = found.is_stable[*operand] ? in : NULL;
        }
    }
    return found;
}

int64_t *draft_frame_offsets(Draft *draft, const Definitions *definitions)
{
    int64_t *offsets = ARENA_ARRAY(&draft->scratch, int64_t, draft->register_count);
    for (uint32_t i = 0; i < draft->register_count; i++)
        offsets[i] = NOT_IN_FRAME;
    for (size_t i = 0; i < draft->code.count; i++) {
        const Instruction *in = &draft->code.items[i];
        Operand to = in->results[0], from = in->sources[0];
        if (!is_register(to) || definitions->writer[to] != in)
            continue;
        bool from_frame = is_register(from) && offsets[from] != NOT_IN_FRAME;
        if (in->op == OP_LOCAL_ADDRESS)
            offsets[to] = in->offset;
        else if (from_frame && is_alu(in, ALU_MOVE))
            offsets[to] = offsets[from];
        else if (from_frame && is_alu(in, ALU_ADD) && type_bits(in->type) == 64 &&
                 is_constant(in->sources[1]))
            // The window is a multiple of 2^32, so cvta falls away.
            offsets[to] = offsets[from] + (int32_t)draft_value(draft, in->sources[1]);
    }
    return offsets;
}
