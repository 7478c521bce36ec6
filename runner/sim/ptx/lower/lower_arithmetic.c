// Arithmetic and logic.
#include "sim/ptx/lower/decoder.h"

void take_arithmetic_modifiers(Statement *st, Instruction *in)
{
    static const struct {
        Modifier modifier;
        AluFlag flag;
    } flags[] = {
        {MOD_FTZ, FLAG_FLUSH},        {MOD_SAT, FLAG_SATURATE},      {MOD_APPROX, FLAG_APPROXIMATE},
        {MOD_RELU, FLAG_RELU},        {MOD_KEEP_NAN, FLAG_KEEP_NAN}, {MOD_CLAMP, FLAG_CLAMP},
        {MOD_SATFINITE, FLAG_FINITE}, {MOD_SHIFTAMT, FLAG_AS_SHIFT},
    };
    int rounding = take_among(st, MOD_RN, MOD_RNA);
    in->rounding = (uint8_t)(rounding < 0 ? ROUND_NEAREST_EVEN : rounding);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (take(st, flags[i].modifier))
            in->flags |= flags[i].flag;
    take(st, MOD_FULL);
    take(st, MOD_WRAP);
}

static bool suits(AluOperation operation, ValueType type)
{
    if (operation >= ALU_RECIPROCAL)
        return type_is_float(type) && type != TYPE_TF32;
    return operation < ALU_MULTIPLY_HIGH ? type != TYPE_TF32 : !type_is_float(type);
}

// The first `typed` of `count` sources have the instruction's type, and the others 32 bits.
static Instruction *lower_operation(Decoder *d, Statement *st, AluOperation operation, unsigned count,
                                    unsigned typed)
{
    ValueType type = type_at(d, st, 0);
    if (!suits(operation, type))
        refuse(d, "a type that the instruction does not have");
    Operand sources[4] = {NO_OPERAND, NO_OPERAND, NO_OPERAND, NO_OPERAND};
    for (unsigned i = 0; i < count; i++)
        sources[i] = source_at(d, st, i + 1, i < typed ? type : TYPE_U32);
    Instruction *in = emit_alu(d, operation, type, result_at(d, st, 0), sources[0], sources[1], sources[2]);
    in->sources[3] = sources[3];
    take_arithmetic_modifiers(st, in);
    // The correctly rounded root and reciprocal are within any approximation's error, and quicker here.
    if ((operation == ALU_SQUARE_ROOT || operation == ALU_RECIPROCAL) && type == TYPE_F32)
        in->flags &= ~FLAG_APPROXIMATE;
    return in;
}

void lower_unary(Decoder *d, Statement *st, unsigned variant)
{
    lower_operation(d, st, variant, 1, 1);
}

void lower_binary(Decoder *d, Statement *st, unsigned variant)
{
    lower_operation(d, st, variant, 2, 2);
}

void lower_ternary(Decoder *d, Statement *st, unsigned variant)
{
    lower_operation(d, st, variant, 3, 3);
}

static Operand carry_flag(Decoder *d)
{
    if (d->carry == NO_OPERAND)
        d->carry = draft_register(&d->draft);
    return d->carry;
}

static void emit_carrying_sum(Decoder *d, Statement *st, Operand a, Operand b, Operand carry)
{
    Instruction *in = emit_alu(d, ALU_ADD_CARRY, type_at(d, st, 0), result_at(d, st, 0), a, b, carry);
    if (take(st, MOD_CC))
        in->results[1] = carry_flag(d);
}

// As on the hardware, subtraction adds the complement, and the flag then means that there was no borrow.
static void lower_carrying(Decoder *d, Statement *st, AluOperation operation, Operand carry)
{
    ValueType type = type_at(d, st, 0);
    Operand a = source_at(d, st, 1, type), b = source_at(d, st, 2, type);
    if (operation == ALU_SUBTRACT)
        b = into_temporary(
            d, emit_alu(d, ALU_XOR, type, NO_OPERAND, b, constant(d, type_mask(type)), NO_OPERAND));
    emit_carrying_sum(d, st, a, b, carry);
}

void lower_add(Decoder *d, Statement *st, unsigned variant)
{
    if (st->modifiers[MOD_CC])
        lower_carrying(d, st, variant, constant(d, variant == ALU_SUBTRACT));
    else
        lower_binary(d, st, variant);
}

void lower_add_with_carry(Decoder *d, Statement *st, unsigned variant)
{
    lower_carrying(d, st, variant, carry_flag(d));
}

static Instruction *emit_product(Decoder *d, Statement *st, AluOperation operation)
{
    ValueType type = type_at(d, st, 0);
    Operand a = source_at(d, st, 1, type), b = source_at(d, st, 2, type);
    return emit_alu(d, operation, type, NO_OPERAND, a, b, NO_OPERAND);
}

static AluOperation take_half(Statement *st)
{
    take(st, MOD_LO);
    return take(st, MOD_HI) ? ALU_MULTIPLY_HIGH : ALU_MULTIPLY;
}

// Makes the product the result, or adds the last operand to it.
static void finish_product(Decoder *d, Statement *st, Instruction *product, bool adds)
{
    if (!adds) {
        product->results[0] = result_at(d, st, 0);
        return;
    }
    ValueType type = product->type;
    Operand value = into_temporary(d, product), addend = source_at(d, st, 3, type);
    if (st->modifiers[MOD_CC])
        emit_carrying_sum(d, st, value, addend, constant(d, 0));
    else
        take_arithmetic_modifiers(st,
                                  emit_alu(d, ALU_ADD, type, result_at(d, st, 0), value, addend, NO_OPERAND));
}

void lower_multiply(Decoder *d, Statement *st, unsigned variant)
{
    ValueType type = type_at(d, st, 0);
    bool adds = variant == ALU_MULTIPLY_ADD;
    if (type_is_float(type)) {
        lower_operation(d, st, variant, 2 + adds, 3);
    } else if (type_bits(type) < 64 && take(st, MOD_WIDE)) {
        Operand addend =
            adds ? source_at(d, st, 3, type_bits(type) == 32 ? TYPE_U64 : TYPE_U32) : constant(d, 0);
        Instruction *in = emit_product(d, st, ALU_MULTIPLY_WIDE);
        in->sources[2] = addend;
        finish_product(d, st, in, false);
    } else {
        finish_product(d, st, emit_product(d, st, take_half(st)), adds);
    }
}

void lower_multiply_with_carry(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Operand product = into_temporary(d, emit_product(d, st, take_half(st)));
    emit_carrying_sum(d, st, product, source_at(d, st, 3, type_at(d, st, 0)), carry_flag(d));
}

void lower_multiply_24(Decoder *d, Statement *st, unsigned variant)
{
    Instruction *in = emit_product(d, st, ALU_MULTIPLY_24);
    in->flags = take_half(st) == ALU_MULTIPLY_HIGH ? FLAG_HIGH : 0;
    finish_product(d, st, in, variant == ALU_MULTIPLY_ADD);
}

void lower_dot(Decoder *d, Statement *st, unsigned variant)
{
    Instruction *in = lower_operation(d, st, variant, 3, 0);
    in->source_type = in->type;
    in->type = type_is_signed(type_at(d, st, 1)) ? TYPE_S32 : TYPE_U32;
    in->flags = take_half(st) == ALU_MULTIPLY_HIGH ? FLAG_HIGH : 0;
}

void lower_not(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Instruction *in = lower_operation(d, st, ALU_XOR, 1, 1);
    in->sources[1] = constant(d, type_mask(in->type));
}

void lower_logical_not(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Instruction *in = lower_operation(d, st, ALU_COMPARE, 1, 1);
    in->sources[1] = constant(d, 0);
    in->comparison = IS_EQUAL;
}

void lower_shift(Decoder *d, Statement *st, unsigned variant)
{
    lower_operation(d, st, variant, 2, 1);
}

void lower_funnel(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    lower_operation(d, st, take_among(st, MOD_LEFT, MOD_RIGHT) == 0 ? ALU_FUNNEL_LEFT : ALU_FUNNEL_RIGHT, 3,
                    0);
}

void lower_field(Decoder *d, Statement *st, unsigned variant)
{
    unsigned values = variant == ALU_FIELD_INSERT ? 2 : 1;
    lower_operation(d, st, variant, values + 2, values);
}

void lower_permute(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    lower_operation(d, st, ALU_PERMUTE, 3, 0)->comparison =
        (uint8_t)(PERMUTE_FORWARD + take_among(st, MOD_F4E, MOD_RC16));
}

// lop3.and and lop3.or also give a predicate: whether the result is not zero, combined with a last operand.
void lower_lookup(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Operand value = lower_operation(d, st, ALU_LOOKUP, 4, 0)->results[0];
    int combiner = take_among(st, MOD_AND, MOD_OR);
    if (combiner < 0)
        return;
    Instruction *test = emit_alu(d, ALU_COMPARE, TYPE_U32, NO_OPERAND, value, constant(d, 0), NO_OPERAND);
    test->comparison = IS_LESS | IS_GREATER;
    Operand is_set = into_temporary(d, test), other = source_at(d, st, 5, TYPE_PRED);
    emit_alu(d, ALU_AND + combiner, TYPE_PRED, second_result(d, st), is_set, other, NO_OPERAND);
}

void lower_classify(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    enum { FINITE = CLASS_ZERO | CLASS_SUBNORMAL | CLASS_NORMAL };
    // PTX counts zero as normal.
    static const uint8_t classes[] = {
        FINITE,         CLASS_INFINITE, FINITE | CLASS_INFINITE, CLASS_NAN, CLASS_ZERO | CLASS_NORMAL,
        CLASS_SUBNORMAL};
    int test = take_among(st, MOD_FINITE, MOD_SUBNORMAL);
    lower_operation(d, st, ALU_CLASSIFY, 1, 1)->comparison = test < 0 ? 0 : classes[test];
}
