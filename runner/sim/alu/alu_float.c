// Floating-point operations and conversions for one lane, with the GPU's treatment of NaNs and subnormals.
#include "sim/alu/alu_real.h"

enum { TF32_SHIFT = 13 }; // its 19 bits lie at the top of a word

static const Real one = {.mantissa = 1};

static uint64_t magnitude_of(uint64_t bits, ValueType type)
{
    return bits & (float_sign(type) - 1);
}

static FloatClass class_of(uint64_t bits, ValueType type)
{
    uint64_t magnitude = magnitude_of(bits, type);
    if (magnitude >= float_infinity(type))
        return magnitude == float_infinity(type) ? CLASS_INFINITE : CLASS_NAN;
    return magnitude == 0 ? CLASS_ZERO : magnitude >> fraction_bits(type) ? CLASS_NORMAL : CLASS_SUBNORMAL;
}

static bool is_nan(uint64_t bits, ValueType type)
{
    return magnitude_of(bits, type) > float_infinity(type);
}

static uint64_t flushed(uint64_t bits, ValueType type)
{
    return bits & float_infinity(type) ? bits : bits & float_sign(type);
}

// An integer that sorts as the float does; both zeros give 0.
static int64_t rank_of(uint64_t bits, ValueType type)
{
    int64_t magnitude = (int64_t)magnitude_of(bits, type);
    return bits & float_sign(type) ? -magnitude : magnitude;
}

static unsigned float_order(uint64_t a, uint64_t b, ValueType type)
{
    return is_nan(a, type) || is_nan(b, type) ? IS_UNORDERED : order_of(rank_of(a, type), rank_of(b, type));
}

static uint64_t nan_of(ValueType type, uint64_t a, uint64_t b, uint64_t c)
{
    return type == TYPE_F64 ? double_nan(b, c, a) : float_sign(type) - 1;
}

static uint64_t extreme(const Instruction *in, ValueType type, uint64_t a, uint64_t b)
{
    unsigned order = float_order(a, b, type);
    if (order == IS_UNORDERED) {
        if (in->flags & FLAG_KEEP_NAN || (is_nan(a, type) && is_nan(b, type)))
            return nan_of(type, a, b, 0);
        return is_nan(a, type) ? b : a;
    }
    if (order == IS_EQUAL) // -0 counts as less than +0
        return in->mode == ALU_MINIMUM ? a | b : a & b;
    return (order == IS_LESS) == (in->mode == ALU_MINIMUM) ? a : b;
}

// Applies .sat, .relu and .satfinite.
static uint64_t limited(const Instruction *in, ValueType type, uint64_t bits)
{
    if (is_nan(bits, type))
        return in->flags & FLAG_SATURATE ? 0 : bits;
    if (in->flags & (FLAG_SATURATE | FLAG_RELU) && bits & float_sign(type))
        return 0;
    if (in->flags & FLAG_SATURATE) {
        uint64_t most = low_bits(exponent_bits(type) - 1) << fraction_bits(type);
        return bits < most ? bits : most;
    }
    return bits - (in->flags & FLAG_FINITE && class_of(bits, type) == CLASS_INFINITE);
}

static Real through_double(AluOperation operation, Real x)
{
    double value = double_from_bits(real_to_float(x, TYPE_F64, ROUND_NEAREST_EVEN, false));
    value =
        operation == ALU_RECIPROCAL_ROOT ? 1 / __builtin_sqrt(value) : alu_transcendental(operation, value);
    return real_from_float(bits_of_double(value), TYPE_F64);
}

static Real arithmetic(const Instruction *in, Real a, Real b, Real c)
{
    switch ((AluOperation)in->mode) {
    case ALU_SUBTRACT:
        b.negative = !b.negative;
        return real_add(a, b, in->rounding);
    case ALU_ADD:
        return real_add(a, b, in->rounding);
    case ALU_MULTIPLY:
        return real_multiply(a, b);
    case ALU_MULTIPLY_ADD:
        return real_add(real_multiply(a, b), c, in->rounding);
    case ALU_DIVIDE:
        return real_divide(a, b);
    case ALU_RECIPROCAL:
        return real_divide(one, a);
    case ALU_SQUARE_ROOT:
        return real_square_root(a);
    default:
        return through_double(in->mode, a);
    }
}

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 see and give only the upper word.
static uint64_t coarse_double(const Instruction *in, uint64_t a)
{
    const uint64_t upper = ~low_bits(32);
    Real x = real_from_float(a & upper, TYPE_F64);
    return real_to_float(arithmetic(in, x, x, x), TYPE_F64, ROUND_NEAREST_EVEN, true) & upper;
}

// div.approx multiplies by a reciprocal, which is zero where it would be subnormal.
static uint64_t approximate_divisor(uint64_t b)
{
    const uint64_t two_to_126 = 0x7e800000;
    bool overlarge = !is_nan(b, TYPE_F32) && magnitude_of(b, TYPE_F32) > two_to_126;
    return overlarge ? (b & float_sign(TYPE_F32)) | float_infinity(TYPE_F32) : b;
}

uint64_t alu_float(const Instruction *in, ValueType type, uint64_t a, uint64_t b, uint64_t c)
{
    bool flush = in->flags & FLAG_FLUSH;
    if (flush) {
        a = flushed(a, type);
        b = flushed(b, type);
        c = flushed(c, type);
    }
    switch ((AluOperation)in->mode) {
    case ALU_COMPARE:
        return (float_order(a, b, type) & in->comparison) != 0;
    case ALU_CLASSIFY:
        return (class_of(a, type) & in->comparison) != 0;
    case ALU_COPY_SIGN:
        return (a & float_sign(type)) | magnitude_of(b, type);
    case ALU_ABSOLUTE:
        return is_nan(a, type) ? nan_of(type, a, 0, 0) : magnitude_of(a, type);
    case ALU_NEGATE:
        return is_nan(a, type) ? nan_of(type, a, 0, 0) : a ^ float_sign(type);
    case ALU_MINIMUM:
    case ALU_MAXIMUM:
        return extreme(in, type, a, b);
    default:
        break;
    }
    if (in->flags & FLAG_APPROXIMATE && type == TYPE_F64 && flush)
        return coarse_double(in, a);
    if (in->flags & FLAG_APPROXIMATE && in->mode == ALU_DIVIDE)
        b = approximate_divisor(b);
    Real exact = arithmetic(in, real_from_float(a, type), real_from_float(b, type), real_from_float(c, type));
    if (exact.kind == REAL_NAN && in->mode == ALU_DIVIDE)
        return nan_of(type, b, a, 0);
    return limited(in, type,
                   exact.kind == REAL_NAN ? nan_of(type, a, b, c)
                                          : real_to_float(exact, type, in->rounding, flush));
}

static uint64_t converted_nan(uint64_t a, ValueType from, ValueType to)
{
    if (from == TYPE_BF16 && to == TYPE_F32)
        return a << 16;
    if (from != TYPE_F64 && to != TYPE_F64)
        return float_sign(to) - 1;
    uint64_t fraction = a << (64 - fraction_bits(from)) | UINT64_C(1) << 63;
    return (a & float_sign(from) ? float_sign(to) : 0) | float_infinity(to) |
           fraction >> (64 - fraction_bits(to));
}

static uint64_t to_float(const Instruction *in, uint64_t a)
{
    ValueType from = in->source_type, to = in->type;
    Real x = type_is_float(from) ? real_from_float(a, from) : real_from_integer(wide_value(a, from));
    if (x.kind == REAL_NAN && to == TYPE_E4M3)
        return float_infinity(to);
    if (in->flags & FLAG_INTEGRAL)
        x = real_whole(x, in->rounding);
    uint64_t bits = x.kind == REAL_NAN
                        ? converted_nan(a, from, to)
                        : real_to_float(x, to, in->rounding, in->flags & FLAG_FLUSH && to == TYPE_F32);
    return limited(in, to, bits) << (to == TYPE_TF32 ? TF32_SHIFT : 0);
}

static Wide to_integer(const Instruction *in, uint64_t a)
{
    ValueType from = in->source_type, to = in->type;
    unsigned bits = type_bits(to);
    if (!type_is_float(from))
        return in->flags & FLAG_SATURATE ? clamp_to_bits(wide_value(a, from), bits, type_is_signed(to))
                                         : wide_value(a, from);
    if (is_nan(a, from))
        return from == TYPE_F64 || bits == 64 ? (Wide)1 << (bits - 1) : 0;
    return clamp_to_bits(real_to_integer(real_from_float(a, from), in->rounding), bits, type_is_signed(to));
}

uint64_t alu_convert(const Instruction *in, uint64_t a)
{
    a &= type_mask(in->source_type);
    if (in->flags & FLAG_FLUSH && in->source_type == TYPE_F32)
        a = is_nan(a, TYPE_F32) ? SINGLE_NAN : flushed(a, TYPE_F32);
    if (in->type == TYPE_TF32 && in->rounding == ROUND_NEAREST_AWAY && is_nan(a, TYPE_F32))
        return ((a >> TF32_SHIFT) - !!(in->flags & FLAG_FINITE)) << TF32_SHIFT; // just cut short
    if (type_is_float(in->type))
        return to_float(in, a);
    return type_extend((uint64_t)to_integer(in, a), in->type) & low_bits(in->result_size * 8U);
}
