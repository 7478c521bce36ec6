// Accesses, fences and addresses.
#include "sim/ptx/lower/lower_memory.h"

Space take_space(Statement *st)
{
    return SPACE_GLOBAL + take_among(st, MOD_GLOBAL, MOD_PARAM);
}

void take_ordering(Statement *st, Instruction *in, Order order, Scope scope)
{
    int written_order = take_among(st, MOD_WEAK, MOD_ACQ_REL),
        written_scope = take_among(st, MOD_CTA, MOD_SYS);
    in->order = (uint8_t)(written_order < 0 ? (int)order : written_order);
    in->scope = (uint8_t)(written_scope >= 0            ? SCOPE_CTA + written_scope
                          : in->order == ORDER_VOLATILE ? SCOPE_SYS
                                                        : (int)scope);
    take(st, MOD_MMIO);
    in->is_non_coherent = take(st, MOD_NC);
    // Cache operators order nothing.
    while (take_among(st, MOD_CA, MOD_WT) >= 0)
        continue;
}

static Space space_of(const NameBinding *binding)
{
    if (binding->kind == BOUND_SYMBOL)
        return binding->symbol->variable ? binding->symbol->variable->space : SPACE_GENERIC;
    return binding->kind == BOUND_KERNEL_PARAMETER ? SPACE_PARAM : SPACE_LOCAL;
}

Address address_at(Decoder *d, Statement *st, unsigned index, Space space)
{
    const Argument *argument = argument_at(d, st, index);
    if (!argument->in_brackets || argument->count)
        refuse(d, "an address is missing");
    if (argument->kind == ARGUMENT_ADDRESS_OF)
        space = space_of(argument->binding);
    else if (space == SPACE_PARAM && !d->function->is_kernel)
        space = SPACE_LOCAL; // where a parameter goes once its address is taken
    return (Address){space, source_of(d, argument, TYPE_U64), argument->displacement};
}

Instruction *emit_access(Decoder *d, Statement *st, Opcode op, Address address, unsigned size)
{
    Instruction *in = emit(d, op);
    in->space = address.space;
    in->reaches_peers = take(st, MOD_SHARED_CLUSTER);
    in->sources[0] = address.base;
    in->offset = address.offset;
    in->size = in->result_size = (uint8_t)size;
    in->count = 1;
    return in;
}

static unsigned bytes_of(Decoder *d, ValueType type)
{
    if (type == TYPE_PRED)
        refuse(d, "a predicate in memory");
    return (type_bits(type) + 7) / 8;
}

const Argument *data_at(Decoder *d, Statement *st, unsigned index, unsigned *count)
{
    const Argument *data = argument_at(d, st, index);
    *count = data->kind == ARGUMENT_VECTOR ? data->count : 1;
    if (*count != 1U << (take_among(st, MOD_V2, MOD_V4) + 1))
        refuse(d, "a vector of the wrong length");
    return data->kind == ARGUMENT_VECTOR ? data->items : data;
}

// One value within a parameter or result that travels in registers.
typedef struct {
    Operand slot;
    unsigned shift;
    bool is_whole; // nothing else is in the slot
    bool straddles;
} Field;

static bool names_slots(Decoder *d, Statement *st, unsigned index)
{
    const Argument *address = argument_at(d, st, index);
    return address->kind == ARGUMENT_ADDRESS_OF && address->binding->kind == BOUND_SLOTS;
}

static Field field_at(Decoder *d, const Argument *address, unsigned size, unsigned index)
{
    const Declaration *declaration = &address->binding->declaration;
    uint64_t offset = (uint64_t)address->displacement + (uint64_t)index * size;
    if (offset > declaration->size || size > declaration->size - offset) {
        refuse(d, "an access outside a parameter");
        return (Field){.slot = draft_register(&d->draft)};
    }
    return (Field){.slot = address->binding->first + (Operand)(offset / 8),
                   .shift = offset % 8 * 8,
                   .is_whole = offset % 8 == 0 && (size == 8 || size == declaration->size),
                   .straddles = offset % 8 + size > 8};
}

static Operand shifted(Decoder *d, AluOperation direction, Operand value, unsigned count)
{
    return into_temporary(
        d, emit_alu(d, direction, TYPE_U64, NO_OPERAND, value, constant(d, count), NO_OPERAND));
}

static ValueType integer_like(ValueType type)
{
    return !type_is_float(type)    ? type
           : type_bits(type) == 16 ? TYPE_U16
           : type_bits(type) == 32 ? TYPE_U32
                                   : TYPE_U64;
}

static void load_field(Decoder *d, const Argument *to, Field field, ValueType type)
{
    if (field.straddles) {
        Operand low = shifted(d, ALU_SHIFT_RIGHT, field.slot, field.shift);
        Operand high = shifted(d, ALU_SHIFT_LEFT, field.slot + 1, 64 - field.shift);
        field = (Field){
            .slot = into_temporary(d, emit_alu(d, ALU_OR, TYPE_U64, NO_OPERAND, low, high, NO_OPERAND))};
    }
    if (field.is_whole && (to->bits == type_bits(type) || !type_is_signed(type)))
        emit_move(d, result_of(d, to), field.slot);
    else
        emit_extract(d, result_of(d, to), to->bits, field.slot, integer_like(type), field.shift);
}

static void emit_insert(Decoder *d, Operand slot, Operand value, unsigned size, unsigned shift)
{
    Instruction *in = emit_alu(d, ALU_INSERT, TYPE_U64, slot, slot, value, NO_OPERAND);
    in->size = (uint8_t)size;
    in->offset = shift;
}

static void store_field(Decoder *d, const Argument *from, Field field, ValueType type, bool is_aggregate)
{
    Operand value = source_of(d, from, type);
    unsigned size = type_bits(type) / 8;
    if (field.is_whole && from->bits <= type_bits(type)) {
        emit_move(d, field.slot, value);
    } else if (field.shift == 0 && (field.is_whole || !is_aggregate)) {
        emit_extract(d, field.slot, type_bits(type), value, integer_like(type), 0);
    } else if (field.straddles) {
        unsigned low_bytes = 8 - field.shift / 8;
        emit_insert(d, field.slot, value, low_bytes, field.shift);
        emit_insert(d, field.slot + 1, shifted(d, ALU_SHIFT_RIGHT, value, low_bytes * 8), size - low_bytes,
                    0);
    } else {
        emit_insert(d, field.slot, value, size, field.shift);
    }
}

void lower_load(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    ValueType type = type_at(d, st, 0);
    Space space = take_space(st);
    unsigned size = bytes_of(d, type), count;
    const Argument *to = data_at(d, st, 0, &count);
    if (names_slots(d, st, 1)) {
        for (unsigned i = 0; i < count; i++)
            load_field(d, &to[i], field_at(d, &st->arguments[1], size, i), type);
        return;
    }
    Instruction *in = emit_access(d, st, OP_LOAD, address_at(d, st, 1, space), size);
    in->count = (uint8_t)count;
    in->is_signed = type_is_signed(type);
    for (unsigned i = 0; i < count; i++) {
        in->results[i] = result_of(d, &to[i]);
        if (to[i].bits / 8 > in->result_size)
            in->result_size = (uint8_t)(to[i].bits / 8);
    }
    take_ordering(st, in, ORDER_WEAK, SCOPE_NONE);
}

void lower_store(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    if (take(st, MOD_ASYNC)) {
        lower_async_store(d, st, false);
        return;
    }
    ValueType type = type_at(d, st, 0);
    Space space = take_space(st);
    unsigned size = bytes_of(d, type), count;
    const Argument *from = data_at(d, st, 1, &count);
    if (names_slots(d, st, 0)) {
        const Argument *address = &st->arguments[0];
        bool is_aggregate =
            address->binding->declaration.is_array || address->binding->declaration.vector_length > 1;
        for (unsigned i = 0; i < count; i++)
            store_field(d, &from[i], field_at(d, address, size, i), type, is_aggregate);
        return;
    }
    Operand values[MAX_RESULTS];
    for (unsigned i = 0; i < count; i++)
        values[i] = source_of(d, &from[i], type);
    Instruction *in = emit_access(d, st, OP_STORE, address_at(d, st, 0, space), size);
    in->count = (uint8_t)count;
    if (from->bits / 8 > size)
        in->result_size = (uint8_t)(from->bits / 8); // the register's, of which only part is stored
    memcpy(&in->sources[1], values, count * sizeof *values);
    take_ordering(st, in, ORDER_WEAK, SCOPE_NONE);
}

AluOperation take_reduction(Decoder *d, Statement *st)
{
    static const AluOperation operations[] = {ALU_ADD,       ALU_MINIMUM,  ALU_MAXIMUM,  ALU_AND,
                                              ALU_OR,        ALU_XOR,      ALU_EXCHANGE, ALU_COMPARE_AND_SWAP,
                                              ALU_INCREMENT, ALU_DECREMENT};
    int written = take_among(st, MOD_ADD, MOD_DEC);
    if (written < 0)
        refuse(d, "an operation is missing");
    return operations[written < 0 ? 0 : written];
}

// The variant is whether it gives the old value. A vector is atomic only element by element.
void lower_atomic(Decoder *d, Statement *st, unsigned variant)
{
    if (take(st, MOD_ASYNC)) {
        lower_async_store(d, st, true);
        return;
    }
    ValueType type = type_at(d, st, 0);
    AluOperation operation = take_reduction(d, st);
    unsigned count, size = bytes_of(d, type);
    const Argument *data = data_at(d, st, variant + 1, &count), *old = variant ? argument_at(d, st, 0) : NULL;
    if (old && count > 1 && (old->kind != ARGUMENT_VECTOR || old->count != count)) {
        refuse(d, "a vector of the wrong length");
        return;
    }
    Operand values[MAX_RESULTS];
    for (unsigned i = 0; i < count; i++)
        values[i] = source_of(d, &data[i], type);
    Operand c = operation == ALU_COMPARE_AND_SWAP ? source_at(d, st, variant + 2, type) : NO_OPERAND;
    Instruction *in = emit_access(d, st, OP_ATOMIC, address_at(d, st, variant, take_space(st)), size);
    in->mode = operation;
    in->type = type;
    in->sources[2] = c;
    take(st, MOD_NOFTZ);
    take_ordering(st, in, ORDER_RELAXED, SCOPE_GPU);
    for (unsigned i = 0; i < count; i++) {
        if (i) {
            Instruction next = *in;
            *(in = emit(d, OP_ATOMIC)) = next;
            in->offset += size;
        }
        in->results[0] = old ? result_of(d, count > 1 ? &old->items[i] : old) : NO_OPERAND;
        in->sources[1] = values[i];
    }
}

static void lower_proxy_fence(Decoder *d, Statement *st)
{
    if (take(st, MOD_ASYNC)) {
        Instruction *in = emit(d, OP_FENCE);
        in->mode = FENCE_PROXY_ASYNC;
        in->space = take_space(st);
        take(st, MOD_SHARED_CLUSTER);
    } else if (take(st, MOD_ALIAS) || take(st, MOD_TENSOR_MAP_PROXY)) {
        // No two of our addresses are aliases, and a tensor map that a kernel has written is refused.
        *st = (Statement){0};
    } else {
        refuse(d, "a kind of proxy fence");
    }
}

void lower_fence(Decoder *d, Statement *st, unsigned variant)
{
    if (take(st, MOD_PROXY)) {
        lower_proxy_fence(d, st);
        return;
    }
    Instruction *in = emit(d, OP_FENCE);
    in->mode = take(st, MOD_SC)              ? FENCE_SEQUENTIAL
               : take(st, MOD_MBARRIER_INIT) ? FENCE_MBARRIER_INIT
                                             : variant;
    take(st, MOD_GL);
    take(st, MOD_SYNC_RESTRICT);
    take_ordering(st, in, ORDER_ACQ_REL, SCOPE_GPU);
}

void lower_convert_address(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    ValueType type = type_at(d, st, 0);
    Space space = take_space(st);
    take(st, MOD_SHARED_CLUSTER);
    uint64_t window = space_window(space == SPACE_PARAM && !d->function->is_kernel ? SPACE_LOCAL : space);
    Operand address = source_at(d, st, 1, type), result = result_at(d, st, 0);
    bool leaves_generic = take(st, MOD_TO);
    if (window == 0)
        emit_move(d, result, address);
    else if (space != SPACE_SHARED)
        emit_alu(d, ALU_ADD, type, result, address, constant(d, leaves_generic ? -window : window),
                 NO_OPERAND);
    else if (leaves_generic)
        emit_alu(d, ALU_AND, type, result, address, constant(d, UINT32_MAX), NO_OPERAND);
    else
        emit_alu(d, ALU_ADD, type, result, shared_window_of(d), address, NO_OPERAND);
}

// An address in the shared window is another block's if it has another rank.
static Operand has_own_rank(Decoder *d, Operand address)
{
    Operand rank = into_temporary(d, emit_extract(d, NO_OPERAND, 32, address, TYPE_U8, CLUSTER_RANK_SHIFT));
    Operand own = source_of(
        d, &(Argument){.kind = ARGUMENT_SPECIAL, .special = SPECIAL_CLUSTER_CTARANK, .bits = 32}, TYPE_U32);
    Instruction *test = emit_alu(d, ALU_COMPARE, TYPE_U32, NO_OPERAND, rank, own, NO_OPERAND);
    test->comparison = IS_EQUAL;
    return into_temporary(d, test);
}

static Operand lies_within(Decoder *d, Operand address, uint64_t start, uint64_t size, Operand otherwise)
{
    Operand offset = into_temporary(
        d, emit_alu(d, ALU_SUBTRACT, TYPE_U64, NO_OPERAND, address, constant(d, start), NO_OPERAND));
    Instruction *test = emit_alu(d, ALU_COMPARE, TYPE_U64, NO_OPERAND, offset, constant(d, size), NO_OPERAND);
    test->comparison = IS_LESS;
    Operand inside = into_temporary(d, test);
    if (otherwise == NO_OPERAND)
        return inside;
    return into_temporary(d, emit_alu(d, ALU_OR, TYPE_PRED, NO_OPERAND, inside, otherwise, NO_OPERAND));
}

void lower_is_space(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    const uint64_t window_size = UINT64_C(1) << 32;
    Space space = take_space(st);
    Operand tagged = source_at(d, st, 1, TYPE_U64), answer = constant(d, 0);
    Operand address = into_temporary(
        d, emit_alu(d, ALU_AND, TYPE_U64, NO_OPERAND, tagged, constant(d, ADDRESS_MASK), NO_OPERAND));
    if (space == SPACE_GLOBAL)
        answer = negated(d, lies_within(d, address, SHARED_WINDOW, window_size,
                                        lies_within(d, address, LOCAL_WINDOW, window_size, NO_OPERAND)));
    else if (space != SPACE_CONST)
        answer = lies_within(d, address, space_window(space), window_size, NO_OPERAND);
    if (!take(st, MOD_SHARED_CLUSTER) && space == SPACE_SHARED && d->module->program->has_clusters)
        answer = into_temporary(
            d, emit_alu(d, ALU_AND, TYPE_PRED, NO_OPERAND, answer, has_own_rank(d, address), NO_OPERAND));
    for (size_t i = 0; space == SPACE_CONST && i < d->module->constants.count; i++)
        answer = lies_within(d, address, d->module->constants.items[i]->address,
                             d->module->constants.items[i]->size, answer);
    emit_move(d, result_at(d, st, 0), answer);
}

uint64_t number_at(Decoder *d, Statement *st, unsigned index)
{
    const Argument *argument = argument_at(d, st, index);
    if (argument->kind != ARGUMENT_NUMBER)
        refuse(d, "a constant is missing");
    return argument->number.bits;
}
