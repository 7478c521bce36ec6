// Real numbers in integer arithmetic, so that every format and rounding mode has one definition on every
// host.
#pragma once
#include "sim/alu/alu_parts.h"

typedef enum { REAL_FINITE, REAL_INFINITE, REAL_NAN } RealKind;

// mantissa * 2^exponent. An inexact result has bits to spare and its lowest one set, so it rounds as the
// exact one would.
typedef struct {
    UnsignedWide mantissa;
    int exponent;
    bool negative;
    uint8_t kind; // RealKind
} Real;

static inline bool real_is_zero(Real x)
{
    return x.kind == REAL_FINITE && x.mantissa == 0;
}

static inline unsigned fraction_bits(ValueType type)
{
    return type == TYPE_F64    ? 52
           : type == TYPE_F32  ? 23
           : type == TYPE_BF16 ? 7
           : type == TYPE_E4M3 ? 3
           : type == TYPE_E5M2 ? 2
                               : 10;
}

static inline unsigned exponent_bits(ValueType type)
{
    return type == TYPE_F64 ? 11 : type == TYPE_F16 || type == TYPE_E5M2 ? 5 : type == TYPE_E4M3 ? 4 : 8;
}

// TF32 is taken as 19 bits wide here.
static inline uint64_t float_sign(ValueType type)
{
    return UINT64_C(1) << (exponent_bits(type) + fraction_bits(type));
}

// E4M3 has none: what follows its largest number is its NaN.
static inline uint64_t float_infinity(ValueType type)
{
    return type == TYPE_E4M3 ? 0x7f : low_bits(exponent_bits(type)) << fraction_bits(type);
}

Real real_from_float(uint64_t bits, ValueType type);
Real real_from_integer(Wide value);

// A NaN has all bits set but the sign. With `flush`, a result too small to be normal is zero.
uint64_t real_to_float(Real x, ValueType type, Rounding rounding, bool flush);

// Beyond 2^65 either way, some number that is too.
Wide real_to_integer(Real x, Rounding rounding);

Real real_whole(Real x, Rounding rounding);
Real real_add(Real a, Real b, Rounding rounding);
Real real_multiply(Real a, Real b); // exact, for operands that came from floats
Real real_divide(Real a, Real b);
Real real_square_root(Real x);
