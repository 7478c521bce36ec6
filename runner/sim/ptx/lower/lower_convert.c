// Moves, conversions, comparisons and selections.
#include "sim/ptx/lower/decoder.h"

static ValueType unsigned_type(unsigned bits)
{
    return bits <= 8 ? TYPE_U8 : bits <= 16 ? TYPE_U16 : bits <= 32 ? TYPE_U32 : TYPE_U64;
}

static void emit_pack(Decoder *d, Operand result, ValueType type, const Operand *parts, unsigned count)
{
    Instruction *in = emit_alu(d, ALU_PACK, type, result, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    in->count = (uint8_t)count;
    in->size = (uint8_t)(type_bits(type) / 8 / count);
    memcpy(in->sources, parts, count * sizeof *parts);
}

static void lower_unpack(Decoder *d, const Argument *parts, Operand whole, ValueType type)
{
    Instruction *in = emit_alu(d, ALU_UNPACK, type, NO_OPERAND, whole, NO_OPERAND, NO_OPERAND);
    in->count = (uint8_t)parts->count;
    in->size = (uint8_t)(type_bits(type) / 8 / parts->count);
    for (unsigned i = 0; i < parts->count; i++)
        in->results[i] = result_of(d, &parts->items[i]);
}

// All is read before anything is written, since the two vectors may share registers.
static void lower_vector_move(Decoder *d, const Argument *to, const Argument *from, ValueType type)
{
    Operand copies[MAX_RESULTS];
    for (unsigned i = 0; i < from->count; i++) {
        Operand part = source_of(d, &from->items[i], type);
        copies[i] = into_temporary(d, emit_alu(d, ALU_MOVE, type, NO_OPERAND, part, NO_OPERAND, NO_OPERAND));
    }
    for (unsigned i = 0; i < from->count; i++)
        emit_move(d, result_of(d, &to->items[i]), copies[i]);
}

void lower_move(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    ValueType type = type_at(d, st, 0);
    const Argument *to = argument_at(d, st, 0), *from = argument_at(d, st, 1);
    if (to->kind == ARGUMENT_VECTOR && from->count == to->count && take_among(st, MOD_V2, MOD_V4) >= 0) {
        lower_vector_move(d, to, from, type);
    } else if (to->kind == ARGUMENT_VECTOR) {
        lower_unpack(d, to, source_of(d, from, type), type);
    } else if (from->kind == ARGUMENT_VECTOR) {
        Operand parts[MAX_RESULTS];
        for (unsigned i = 0; i < from->count; i++)
            parts[i] = source_of(d, &from->items[i], unsigned_type(type_bits(type) / from->count));
        emit_pack(d, result_of(d, to), type, parts, from->count);
    } else {
        emit_move(d, result_of(d, to), source_at(d, st, 1, type));
    }
}

// cvt.pack.sat.u8.s32.b32 d, a, b, c
static void lower_saturating_pack(Decoder *d, Statement *st)
{
    int narrow = take_among(st, MOD_U2, MOD_S4);
    ValueType part = type_at(d, st, 0);
    unsigned bits = narrow < 0 ? type_bits(part) : narrow < 2 ? 2 : 4;
    st->types_taken = (unsigned)low_bits(st->type_count);
    take(st, MOD_SAT);
    if (bits > 16 || bits < 2)
        refuse(d, "a type that the instruction does not have");
    Operand a = source_at(d, st, 1, TYPE_S32), b = source_at(d, st, 2, TYPE_S32);
    Operand c = bits < 16 ? source_at(d, st, 3, TYPE_U32) : NO_OPERAND;
    Instruction *in = emit_alu(d, ALU_SATURATING_PACK, TYPE_U32, result_at(d, st, 0), a, b, c);
    in->size = (uint8_t)bits;
    in->is_signed = narrow < 0 ? type_is_signed(part) : narrow % 2;
}

static Instruction *emit_conversion(Decoder *d, Statement *st, ValueType to, unsigned index)
{
    ValueType from = type_at(d, st, 1);
    if (type_is_pair(from) || from == TYPE_TF32)
        refuse(d, "a type that the instruction does not have");
    Instruction *in =
        emit_alu(d, ALU_CONVERT, to, NO_OPERAND, source_at(d, st, index, from), NO_OPERAND, NO_OPERAND);
    in->source_type = from;
    take_arithmetic_modifiers(st, in);
    int integral = take_among(st, MOD_RNI, MOD_RPI);
    if (integral >= 0) {
        in->rounding = (uint8_t)integral;
        in->flags |= FLAG_INTEGRAL;
    }
    return in;
}

// The first source becomes the upper half.
static void lower_convert_pair(Decoder *d, Statement *st, ValueType pair)
{
    ValueType half = pair == TYPE_F16X2 ? TYPE_F16 : TYPE_BF16;
    Statement again = *st;
    Operand halves[2];
    halves[1] = into_temporary(d, emit_conversion(d, st, half, 1));
    halves[0] = into_temporary(d, emit_conversion(d, &again, half, 2));
    st->arguments_taken |= again.arguments_taken;
    emit_pack(d, result_at(d, st, 0), pair, halves, 2);
}

static ValueType element_of(ValueType type)
{
    return type == TYPE_E4M3X2   ? TYPE_E4M3
           : type == TYPE_E5M2X2 ? TYPE_E5M2
           : type == TYPE_F16X2  ? TYPE_F16
                                 : TYPE_NONE;
}

// Between a pair of 8-bit floats and a pair of halves, or from two floats.
static void lower_convert_fp8(Decoder *d, Statement *st, ValueType to, ValueType from)
{
    bool is_split = from == TYPE_F32;
    if (!element_of(to) || !(is_split || element_of(from)))
        refuse(d, "a type that the instruction does not have");
    Instruction modified = {0};
    take_arithmetic_modifiers(st, &modified);
    Operand parts[2];
    for (unsigned i = 0; i < 2; i++) {
        Operand source = source_at(d, st, is_split ? 2 - i : 1, from);
        Instruction *in =
            emit_alu(d, ALU_CONVERT, element_of(to), NO_OPERAND, source, NO_OPERAND, NO_OPERAND);
        in->source_type = is_split ? from : element_of(from);
        in->offset = is_split ? 0 : i * type_bits(from) / 2;
        in->rounding = modified.rounding;
        in->flags = modified.flags;
        in->result_size = (uint8_t)(type_bits(to) / 16);
        parts[i] = into_temporary(d, in);
    }
    emit_pack(d, result_at(d, st, 0), to, parts, 2);
}

// Registers hold their values extended with zeros already.
static bool changes_nothing(const Instruction *in, unsigned source_bits)
{
    ValueType to = in->type, from = in->source_type;
    if (type_is_float(to) || type_is_float(from) || in->flags || source_bits != type_bits(from))
        return false;
    return type_bits(to) == source_bits ? in->result_size * 8U == source_bits || !type_is_signed(to)
                                        : type_bits(to) > source_bits && !type_is_signed(from);
}

void lower_convert(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    if (take(st, MOD_PACK)) {
        lower_saturating_pack(d, st);
        return;
    }
    ValueType to = type_at(d, st, 0);
    if (to >= TYPE_E4M3X2 || type_at(d, st, 1) >= TYPE_E4M3X2) {
        lower_convert_fp8(d, st, to, type_at(d, st, 1));
        return;
    }
    if (type_is_pair(to)) {
        lower_convert_pair(d, st, to);
        return;
    }
    const Argument *result = argument_at(d, st, 0), *source = argument_at(d, st, 1);
    Instruction *in = emit_conversion(d, st, to, 1);
    in->results[0] = result_of(d, result);
    in->result_size = (uint8_t)((result->bits + 7) / 8);
    in->size = (uint8_t)(source->bits / 8); // the register's, which may be wider than the type
    if (changes_nothing(in, source->bits))
        in->mode = ALU_MOVE;
}

unsigned take_comparison(Decoder *d, Statement *st)
{
    static const uint8_t of_unsigned[] = {IS_LESS, IS_LESS | IS_EQUAL, IS_GREATER, IS_GREATER | IS_EQUAL};
    int comparison = take_among(st, MOD_LT, MOD_HS);
    if (comparison < 0) {
        refuse(d, "a comparison is missing");
        return 0;
    }
    return comparison < MOD_LO - MOD_LT ? (unsigned)comparison + 1
                                        : of_unsigned[comparison - (MOD_LO - MOD_LT)];
}

// Gives the outcome and then, if it is wanted, its opposite or the outcome for the upper halves.
static void emit_comparison(Decoder *d, Statement *st, ValueType type, Operand *outcomes, unsigned count)
{
    Operand a = source_at(d, st, 1, type), b = source_at(d, st, 2, type);
    Instruction *in = emit_alu(d, ALU_COMPARE, type, NO_OPERAND, a, b, NO_OPERAND);
    in->comparison = (uint8_t)take_comparison(d, st);
    in->flags = take(st, MOD_FTZ) ? FLAG_FLUSH : 0;
    outcomes[0] = into_temporary(d, in);
    if (count == 2 && type_is_pair(type))
        outcomes[1] = in->results[1] = draft_register(&d->draft);
    else if (count == 2)
        outcomes[1] = negated(d, outcomes[0]);
    int combiner = take_among(st, MOD_AND, MOD_XOR);
    for (unsigned i = 0; combiner >= 0 && i < count; i++) {
        Operand other = source_at(d, st, 3, TYPE_PRED);
        outcomes[i] = into_temporary(
            d, emit_alu(d, ALU_AND + combiner, TYPE_PRED, NO_OPERAND, outcomes[i], other, NO_OPERAND));
    }
}

void lower_set_predicate(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Operand outcomes[2], first = result_at(d, st, 0), second = second_result(d, st);
    emit_comparison(d, st, type_at(d, st, 0), outcomes, second == NO_OPERAND ? 1 : 2);
    // A result that is also the guard is written last.
    if (second != NO_OPERAND && second != d->guard)
        emit_move(d, second, outcomes[1]);
    emit_move(d, first, outcomes[0]);
    if (second != NO_OPERAND && second == d->guard)
        emit_move(d, second, outcomes[1]);
}

static Instruction *emit_truth(Decoder *d, ValueType type, Operand outcome)
{
    uint64_t truth =
        type_is_float(type) ? number_as((Number){TOKEN_SINGLE, 0x3f800000}, type) : type_mask(type);
    return emit_alu(d, ALU_SELECT, type, NO_OPERAND, constant(d, truth), constant(d, 0), outcome);
}

void lower_set(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    ValueType to = type_at(d, st, 0), from = type_at(d, st, 1);
    Operand outcomes[2];
    emit_comparison(d, st, from, outcomes, type_is_pair(from) ? 2 : 1);
    if (!type_is_pair(from)) {
        emit_truth(d, to, outcomes[0])->results[0] = result_at(d, st, 0);
        return;
    }
    ValueType half = to == TYPE_F16X2 ? TYPE_F16 : to == TYPE_BF16X2 ? TYPE_BF16 : TYPE_U16;
    for (unsigned i = 0; i < 2; i++)
        outcomes[i] = into_temporary(d, emit_truth(d, half, outcomes[i]));
    emit_pack(d, result_at(d, st, 0), TYPE_U32, outcomes, 2);
}

static void emit_selection(Decoder *d, Statement *st, Operand predicate)
{
    ValueType type = type_at(d, st, 0);
    Operand a = source_at(d, st, 1, type), b = source_at(d, st, 2, type);
    emit_alu(d, ALU_SELECT, type, result_at(d, st, 0), a, b, predicate);
}

void lower_select(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    emit_selection(d, st, source_at(d, st, 3, TYPE_PRED));
}

void lower_select_by_sign(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    ValueType type = type_at(d, st, 1);
    Operand c = source_at(d, st, 3, type);
    Instruction *test = emit_alu(d, ALU_COMPARE, type, NO_OPERAND, c, constant(d, 0), NO_OPERAND);
    test->comparison = IS_GREATER | IS_EQUAL;
    test->flags = take(st, MOD_FTZ) ? FLAG_FLUSH : 0;
    emit_selection(d, st, into_temporary(d, test));
}
