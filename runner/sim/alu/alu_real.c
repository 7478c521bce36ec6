#include "sim/alu/alu_real.h"

static const Real not_a_number = {.kind = REAL_NAN};

static int length_of(UnsignedWide value)
{
    uint64_t high = (uint64_t)(value >> 64), low = (uint64_t)value;
    return high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0;
}

// The same non-zero number with a mantissa of `length` bits, which is no fewer than it has.
static Real widened(Real x, int length)
{
    int shift = length - length_of(x.mantissa);
    x.mantissa <<= shift;
    x.exponent -= shift;
    return x;
}

static UnsignedWide shift_sticky(UnsignedWide value, int count)
{
    if (count >= 128)
        return value != 0;
    return value >> count | (value >> count << count != value);
}

// The magnitude as a whole number of units of 2^exponent.
static UnsignedWide round_to_unit(Real x, int exponent, Rounding rounding)
{
    int dropped = exponent - x.exponent;
    if (dropped <= 0)
        return x.mantissa << -dropped;
    UnsignedWide quarters = dropped == 1 ? x.mantissa << 1 : shift_sticky(x.mantissa, dropped - 2);
    UnsignedWide whole = quarters >> 2;
    unsigned rest = quarters & 3;
    switch (rounding) {
    case ROUND_NEAREST_EVEN:
        return whole + (rest + (whole & 1) > 2);
    case ROUND_NEAREST_AWAY:
        return whole + (rest >= 2);
    case ROUND_DOWN:
        return whole + (rest && x.negative);
    case ROUND_UP:
        return whole + (rest && !x.negative);
    default:
        return whole;
    }
}

// The exponent of the smallest subnormal.
static int least_exponent(ValueType type)
{
    return 2 - (1 << (exponent_bits(type) - 1)) - (int)fraction_bits(type);
}

Real real_from_float(uint64_t bits, ValueType type)
{
    unsigned width = fraction_bits(type);
    uint64_t magnitude = bits & (float_sign(type) - 1);
    int field = (int)(magnitude >> width);
    Real x = {.negative = (bits & float_sign(type)) != 0};
    if (magnitude >= float_infinity(type)) {
        x.kind = magnitude == float_infinity(type) && type != TYPE_E4M3 ? REAL_INFINITE : REAL_NAN;
        return x;
    }
    x.mantissa = (magnitude & low_bits(width)) | (uint64_t)(field != 0) << width;
    x.exponent = least_exponent(type) + field - (field != 0);
    return x;
}

Real real_from_integer(Wide value)
{
    return (Real){.mantissa = (UnsignedWide)(value < 0 ? -value : value), .negative = value < 0};
}

uint64_t real_to_float(Real x, ValueType type, Rounding rounding, bool flush)
{
    if (x.kind == REAL_NAN)
        return float_sign(type) - 1;
    uint64_t sign = x.negative ? float_sign(type) : 0;
    if (x.kind == REAL_INFINITE)
        return sign | float_infinity(type);
    if (x.mantissa == 0)
        return sign;

    int width = (int)fraction_bits(type), least = least_exponent(type);
    int unit = x.exponent + length_of(x.mantissa) - 1 - width;
    if (unit < least) {
        // Tininess is judged after rounding, as if exponents had no lower bound.
        if (flush && (unit < least - 1 || !(round_to_unit(x, unit, rounding) >> (width + 1))))
            return sign;
        unit = least;
    }
    // The leading bit, and any carry out of it, adds to the exponent field.
    UnsignedWide magnitude = ((UnsignedWide)(unit - least) << width) + round_to_unit(x, unit, rounding);
    if (magnitude < float_infinity(type))
        return sign | (uint64_t)magnitude;
    bool stays_finite = rounding == ROUND_TO_ZERO || rounding == (x.negative ? ROUND_UP : ROUND_DOWN);
    return sign | (float_infinity(type) - stays_finite);
}

Real real_whole(Real x, Rounding rounding)
{
    if (x.kind == REAL_FINITE && x.exponent < 0) {
        x.mantissa = round_to_unit(x, 0, rounding);
        x.exponent = 0;
    }
    return x;
}

Wide real_to_integer(Real x, Rounding rounding)
{
    bool huge = x.kind != REAL_FINITE || x.exponent > 65;
    Wide magnitude = huge ? (Wide)1 << 66 : (Wide)round_to_unit(x, 0, rounding);
    return x.negative ? -magnitude : magnitude;
}

static Real add_nonzero(Real a, Real b, Rounding rounding)
{
    // A product has at most 106 bits, so bits are lost only when the sum cannot cancel by more than one.
    a = widened(a, 125);
    b = widened(b, 125);
    bool a_leads = a.exponent > b.exponent || (a.exponent == b.exponent && a.mantissa >= b.mantissa);
    Real sum = a_leads ? a : b, other = a_leads ? b : a;
    UnsignedWide term = shift_sticky(other.mantissa, sum.exponent - other.exponent);
    sum.mantissa = a.negative == b.negative ? sum.mantissa + term : sum.mantissa - term;
    if (sum.mantissa == 0)
        sum.negative = rounding == ROUND_DOWN;
    return sum;
}

Real real_add(Real a, Real b, Rounding rounding)
{
    if (a.kind == REAL_NAN || b.kind == REAL_NAN)
        return not_a_number;
    if (a.kind == REAL_INFINITE)
        return b.kind == REAL_INFINITE && a.negative != b.negative ? not_a_number : a;
    if (b.kind == REAL_INFINITE)
        return b;
    if (a.mantissa == 0 && b.mantissa == 0)
        return (Real){.negative = a.negative == b.negative ? a.negative : rounding == ROUND_DOWN};
    if (a.mantissa == 0 || b.mantissa == 0)
        return a.mantissa ? a : b;
    return add_nonzero(a, b, rounding);
}

Real real_multiply(Real a, Real b)
{
    bool negative = a.negative != b.negative;
    if (a.kind == REAL_NAN || b.kind == REAL_NAN)
        return not_a_number;
    if (a.kind == REAL_INFINITE || b.kind == REAL_INFINITE)
        return real_is_zero(a) || real_is_zero(b) ? not_a_number
                                                  : (Real){.kind = REAL_INFINITE, .negative = negative};
    return (Real){
        .mantissa = a.mantissa * b.mantissa, .exponent = a.exponent + b.exponent, .negative = negative};
}

Real real_divide(Real a, Real b)
{
    bool negative = a.negative != b.negative;
    if (a.kind == REAL_NAN || b.kind == REAL_NAN || (a.kind == REAL_INFINITE && b.kind == REAL_INFINITE) ||
        (real_is_zero(a) && real_is_zero(b)))
        return not_a_number;
    if (a.kind == REAL_INFINITE || real_is_zero(b))
        return (Real){.kind = REAL_INFINITE, .negative = negative};
    if (b.kind == REAL_INFINITE || real_is_zero(a))
        return (Real){.negative = negative};
    a = widened(a, 124);
    b = widened(b, 62);
    UnsignedWide quotient = a.mantissa / b.mantissa;
    return (Real){.mantissa = quotient | (quotient * b.mantissa != a.mantissa),
                  .exponent = a.exponent - b.exponent,
                  .negative = negative};
}

Real real_square_root(Real x)
{
    if (real_is_zero(x))
        return x;
    if (x.kind == REAL_NAN || x.negative)
        return not_a_number;
    if (x.kind == REAL_INFINITE)
        return x;
    x = widened(x, 120);
    if (x.exponent & 1)
        x = widened(x, 121);
    // Newton's method, from above; the host's root only shortens the way.
    UnsignedWide root = (uint64_t)__builtin_sqrt((double)x.mantissa) + 1024;
    while (root * root > x.mantissa)
        root = (root + x.mantissa / root) / 2;
    return (Real){.mantissa = root | (root * root != x.mantissa), .exponent = x.exponent / 2};
}
