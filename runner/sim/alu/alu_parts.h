// What the ALU's files offer each other.
#pragma once
#include "sim/alu/alu_operation.h"

#include <string.h>

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

uint64_t alu_integer(const Instruction *in, const uint64_t sources[MAX_SOURCES]);
uint64_t alu_video(const Instruction *in, uint32_t a, uint32_t b, uint32_t c);

// `type` is no pair: it stands in for the instruction's.
uint64_t alu_float(const Instruction *in, ValueType type, uint64_t a, uint64_t b, uint64_t c);
uint64_t alu_convert(const Instruction *in, uint64_t a);

// Sine, cosine, log2, exp2 or tanh, well beyond single precision, and the same on every host.
double alu_transcendental(AluOperation operation, double x);

// NULL if the instruction is not a common one.
AluFunction *alu_vector_function(const Instruction *in, AluLevel level);

static inline Wide wide_value(uint64_t value, ValueType type)
{
    uint64_t extended = type_extend(value, type);
    return type_is_signed(type) ? (Wide)(int64_t)extended : (Wide)extended;
}

static inline Wide clamp_to_bits(Wide value, unsigned bits, bool is_signed)
{
    Wide most = low_bits(bits - is_signed), least = is_signed ? -most - 1 : 0;
    return value > most ? most : value < least ? least : value;
}

static inline unsigned order_of(Wide a, Wide b)
{
    return a < b ? IS_LESS : a > b ? IS_GREATER : IS_EQUAL;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t bits_of_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool double_bits_are_nan(uint64_t bits)
{
    return (int64_t)(bits & INT64_MAX) > INT64_C(0x7ff0000000000000);
}

#define SINGLE_NAN UINT32_C(0x7fffffff)

// Double precision, unlike the narrower types, passes an operand's NaN on.
static inline uint64_t double_nan(uint64_t first, uint64_t second, uint64_t third)
{
    uint64_t nan = double_bits_are_nan(third) ? third : UINT64_C(0xfff8000000000000);
    nan = double_bits_are_nan(second) ? second : nan;
    nan = double_bits_are_nan(first) ? first : nan;
    return nan | UINT64_C(0x0008000000000000);
}
