// The pieces from which instructions are lowered.
#include "sim/ptx/lower/decoder.h"

static const char strange_operand[] = "an operand that we cannot read";

void refuse(Decoder *d, const char *why)
{
    if (!d->refusal)
        d->refusal = why;
}

Instruction *emit(Decoder *d, Opcode op)
{
    Instruction *in = LIST_ADD(d->draft.code);
    *in = instruction_new(op, d->function->where);
    in->guard = d->guard;
    in->guard_negated = d->guard_negated;
    return in;
}

Instruction *emit_alu(Decoder *d, AluOperation operation, ValueType type, Operand result, Operand a,
                      Operand b, Operand c)
{
    Instruction *in = emit(d, OP_ALU);
    in->mode = operation;
    in->type = type;
    in->results[0] = result;
    in->sources[0] = a;
    in->sources[1] = b;
    in->sources[2] = c;
    return in;
}

void emit_move(Decoder *d, Operand result, Operand from)
{
    emit_alu(d, ALU_MOVE, TYPE_U64, result, from, NO_OPERAND, NO_OPERAND);
}

Operand into_temporary(Decoder *d, Instruction *in)
{
    in->guard = NO_OPERAND;
    in->guard_negated = false;
    return in->results[0] = draft_register(&d->draft);
}

Instruction *emit_extract(Decoder *d, Operand result, unsigned result_bits, Operand from, ValueType type,
                          unsigned shift)
{
    Instruction *in = emit_alu(d, ALU_CONVERT, type, result, from, NO_OPERAND, NO_OPERAND);
    in->source_type = type;
    in->offset = shift;
    in->result_size = (uint8_t)((result_bits + 7) / 8);
    return in;
}

Operand constant(Decoder *d, uint64_t value)
{
    return draft_constant(&d->draft, value);
}

Operand negated(Decoder *d, Operand predicate)
{
    return into_temporary(d,
                          emit_alu(d, ALU_XOR, TYPE_PRED, NO_OPERAND, predicate, constant(d, 1), NO_OPERAND));
}

static Operand special_value(Decoder *d, const Argument *argument, ValueType type)
{
    Instruction *in = emit(d, OP_SPECIAL);
    in->mode = argument->special;
    Operand value = into_temporary(d, in);
    unsigned bits = type_bits(type) < argument->bits ? type_bits(type) : argument->bits;
    if (bits == 64 || (bits == 32 && argument->special < SPECIAL_GRIDID))
        return value;
    return into_temporary(d, emit_extract(d, NO_OPERAND, bits, value, bits == 32 ? TYPE_U32 : TYPE_U16,
                                          argument->special_shift));
}

static Operand local_address(Decoder *d, uint64_t offset)
{
    Instruction *in = emit(d, OP_LOCAL_ADDRESS);
    in->space = SPACE_LOCAL;
    in->offset = (int64_t)offset;
    return into_temporary(d, in);
}

static void note_shared(Decoder *d, PtxVariable *variable)
{
    for (size_t i = 0; i < d->shared.count; i++)
        if (d->shared.items[i] == variable)
            return;
    *LIST_ADD(d->shared) = variable;
}

static uint64_t address_of_symbol(Decoder *d, const Symbol *declared)
{
    const Symbol *symbol = symbol_resolve(d->module->program, declared);
    if (symbol->function && symbol->function->is_kernel)
        refuse(d, "the address of a kernel in device code, as for dynamic parallelism");
    else if (symbol->variable && !symbol->is_defined)
        refuse(d, "a variable that no file defines");
    else if (symbol->variable && symbol->variable->space == SPACE_SHARED)
        note_shared(d, symbol->variable);
    return symbol_address(d->module->program, symbol);
}

// With clusters, a shared variable's address depends on the launch and the block (exec/shared_memory.h).
static Operand laid_out_address(Decoder *d, uint64_t slot_address, uint64_t displacement, ValueType type)
{
    Instruction *in = emit(d, OP_SPECIAL);
    in->mode = SPECIAL_SHARED_ADDRESS;
    in->offset = (int64_t)slot_address;
    Operand start = into_temporary(d, in);
    if (!displacement)
        return start;
    return into_temporary(d, emit_alu(d, ALU_ADD, type_bits(type) == 64 ? TYPE_U64 : TYPE_U32, NO_OPERAND,
                                      start, constant(d, displacement & type_mask(type)), NO_OPERAND));
}

// In the space where the named thing is. A bracketed argument's displacement is left to the access.
static Operand address_of(Decoder *d, const Argument *argument, ValueType type)
{
    const NameBinding *binding = argument->binding;
    uint64_t displacement = argument->in_brackets ? 0 : (uint64_t)argument->displacement;
    if (binding->kind == BOUND_SYMBOL) {
        uint64_t address = address_of_symbol(d, binding->symbol);
        const PtxVariable *variable = binding->symbol->variable;
        if (variable && variable->space == SPACE_SHARED && d->module->program->has_clusters)
            return laid_out_address(d, address, displacement, type);
        return constant(d, (address + displacement) & type_mask(type));
    }
    if (binding->kind == BOUND_KERNEL_PARAMETER)
        return constant(d, (binding->offset + displacement) & type_mask(type));
    uint64_t offset = binding->kind == BOUND_LOCAL ? binding->offset : local_copy_of(d, binding);
    return local_address(d, (uint64_t)(int32_t)(offset + displacement));
}

Operand source_of(Decoder *d, const Argument *argument, ValueType type)
{
    switch (argument->kind) {
    case ARGUMENT_REGISTER:
        return argument->is_negated ? negated(d, argument->operand) : argument->operand;
    case ARGUMENT_NUMBER:
        return constant(d, number_as(argument->number, type));
    case ARGUMENT_SPECIAL:
        return special_value(d, argument, type);
    case ARGUMENT_ADDRESS_OF:
        return address_of(d, argument, type);
    default:
        refuse(d, strange_operand);
        return constant(d, 0);
    }
}

Operand result_of(Decoder *d, const Argument *argument)
{
    if (argument->kind == ARGUMENT_REGISTER && !argument->is_negated && !argument->in_brackets)
        return argument->operand;
    if (argument->kind != ARGUMENT_NONE)
        refuse(d, strange_operand);
    return draft_register(&d->draft);
}

const Argument *argument_at(Decoder *d, Statement *st, unsigned index)
{
    static const Argument missing = {.kind = ARGUMENT_NUMBER, .number.kind = TOKEN_INTEGER};
    if (index >= st->argument_count) {
        refuse(d, "too few operands");
        return &missing;
    }
    st->arguments_taken |= 1U << index;
    return &st->arguments[index];
}

Operand source_at(Decoder *d, Statement *st, unsigned index, ValueType type)
{
    const Argument *argument = argument_at(d, st, index);
    if (argument->in_brackets || argument->selector.length > 0)
        refuse(d, strange_operand);
    return source_of(d, argument, type);
}

Operand result_at(Decoder *d, Statement *st, unsigned index)
{
    return result_of(d, argument_at(d, st, index));
}

Operand second_result(Decoder *d, Statement *st)
{
    if (!st->has_second)
        return NO_OPERAND;
    st->has_second = false;
    return result_of(d, &st->second);
}

ValueType type_at(Decoder *d, Statement *st, unsigned index)
{
    if (index >= st->type_count) {
        refuse(d, "a type is missing");
        return TYPE_U32;
    }
    st->types_taken |= 1U << index;
    return st->types[index];
}
