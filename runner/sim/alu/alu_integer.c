// Integer and bit operations for one lane.
#include "sim/alu/alu_parts.h"

#define NOT_FOUND UINT32_MAX

static uint64_t least_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t shift_count(const Instruction *in, uint64_t count)
{
    return in->flags & FLAG_CLAMP ? least_of(count, 32) : count & 31;
}

static unsigned bit_length(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static uint64_t lookup(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static uint64_t permute(PermuteMode mode, uint64_t bytes, uint64_t control)
{
    static const uint16_t selectors[][4] = {
        [PERMUTE_FORWARD] = {0x3210, 0x4321, 0x5432, 0x6543},
        [PERMUTE_BACKWARD] = {0x5670, 0x6701, 0x7012, 0x0123},
        [PERMUTE_REPLICATE_8] = {0x0000, 0x1111, 0x2222, 0x3333},
        [PERMUTE_CLAMP_LEFT] = {0x3210, 0x3211, 0x3222, 0x3333},
        [PERMUTE_CLAMP_RIGHT] = {0x0000, 0x1110, 0x2210, 0x3210},
        [PERMUTE_REPLICATE_16] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    uint64_t selector = mode == PERMUTE_FREE ? control : selectors[mode][control & 3], result = 0;
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = bytes >> (selector & 7) * 8 & 0xff;
        if (selector & 8)
            byte = byte & 0x80 ? 0xff : 0;
        result |= byte << i * 8;
    }
    return result;
}

// A position or length of a bit field.
static unsigned field_number(uint64_t value)
{
    return value & 0xff;
}

static uint64_t field_extract(ValueType type, uint64_t a, unsigned position, unsigned length)
{
    if (length == 0)
        return 0;
    uint64_t shifted = (uint64_t)(wide_value(a, type) >> least_of(position, 64));
    return extend_bits(shifted, least_of(length, 64), type_is_signed(type));
}

static uint64_t field_insert(uint64_t field, uint64_t base, unsigned position, unsigned length)
{
    if (position >= 64)
        return base;
    uint64_t mask = low_bits(length) << position;
    return (base & ~mask) | (field << position & mask);
}

static uint64_t reverse(uint64_t value, unsigned bits)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < bits; i++)
        result = result << 1 | (value >> i & 1);
    return result;
}

static uint64_t find_top(const Instruction *in, Wide value)
{
    unsigned length = bit_length((uint64_t)(value < 0 ? ~value : value));
    if (length == 0)
        return NOT_FOUND;
    return in->flags & FLAG_AS_SHIFT ? type_bits(in->type) - length : length - 1;
}

static uint64_t find_nth(uint64_t mask, uint64_t base, int64_t nth)
{
    if (nth == 0)
        return base < 32 && mask >> base & 1 ? base : NOT_FOUND;
    int64_t step = nth > 0 ? 1 : -1;
    for (int64_t bit = (uint32_t)base; bit >= 0 && bit < 32; bit += step)
        if (mask >> bit & 1 && (nth -= step) == 0)
            return (uint64_t)bit;
    return NOT_FOUND;
}

static uint64_t dot(const Instruction *in, unsigned parts, uint64_t a, uint64_t b, uint64_t sum)
{
    unsigned a_bits = 32 / parts;
    if (in->flags & FLAG_HIGH)
        b >>= 16;
    for (unsigned i = 0; i < parts; i++)
        sum += extend_bits(a >> i * a_bits, a_bits, type_is_signed(in->source_type)) *
               extend_bits(b >> i * 8, 8, type_is_signed(in->type));
    return sum;
}

static uint64_t saturating_pack(const Instruction *in, uint64_t a, uint64_t b, uint64_t c)
{
    unsigned bits = in->size;
    uint64_t high = (uint64_t)clamp_to_bits((int32_t)a, bits, in->is_signed) & low_bits(bits);
    uint64_t low = (uint64_t)clamp_to_bits((int32_t)b, bits, in->is_signed) & low_bits(bits);
    return (c << bits | high) << bits | low;
}

static uint64_t saturated(const Instruction *in, Wide value)
{
    if (in->flags & FLAG_SATURATE)
        value = clamp_to_bits(value, type_bits(in->type), type_is_signed(in->type));
    return (uint64_t)value;
}

// The result may have stray bits above its width.
static uint64_t compute(const Instruction *in, const uint64_t s[MAX_SOURCES])
{
    ValueType type = in->type;
    unsigned bits = type_bits(type);
    bool is_signed = type_is_signed(type);
    Wide a = wide_value(s[0], type), b = wide_value(s[1], type);
    switch ((AluOperation)in->mode) {
    case ALU_COMPARE:
        return (order_of(a, b) & in->comparison) != 0;
    case ALU_ADD:
        return saturated(in, a + b);
    case ALU_SUBTRACT:
        return saturated(in, a - b);
    case ALU_MULTIPLY:
        return s[0] * s[1];
    case ALU_MULTIPLY_ADD:
        return s[0] * s[1] + s[2];
    case ALU_MULTIPLY_HIGH:
        return (uint64_t)((UnsignedWide)a * (UnsignedWide)b >> bits);
    case ALU_MULTIPLY_WIDE:
        return (uint64_t)a * (uint64_t)b + s[2];
    case ALU_MULTIPLY_24:
        return extend_bits(s[0], 24, is_signed) * extend_bits(s[1], 24, is_signed) >>
               (in->flags & FLAG_HIGH ? 16 : 0);
    case ALU_DIVIDE:
        return b ? (uint64_t)(a / b) : UINT64_MAX;
    case ALU_REMAINDER:
        return b ? (uint64_t)(a % b) : UINT64_MAX;
    case ALU_ABSOLUTE:
        return (uint64_t)(a < 0 ? -a : a);
    case ALU_NEGATE:
        return -s[0];
    case ALU_MINIMUM:
        return a < b ? s[0] : s[1];
    case ALU_MAXIMUM:
        return a > b ? s[0] : s[1];
    case ALU_DISTANCE:
        return (uint64_t)(a < b ? b - a : a - b) + s[2];
    case ALU_DOT_4:
        return dot(in, 4, s[0], s[1], s[2]);
    case ALU_DOT_2:
        return dot(in, 2, s[0], s[1], s[2]);
    case ALU_SATURATING_PACK:
        return saturating_pack(in, s[0], s[1], s[2]);
    case ALU_AND:
        return s[0] & s[1];
    case ALU_OR:
        return s[0] | s[1];
    case ALU_XOR:
        return s[0] ^ s[1];
    case ALU_LOOKUP:
        return lookup(s[0], s[1], s[2], s[3]);
    case ALU_SHIFT_LEFT:
        return s[1] < 64 ? s[0] << s[1] : 0;
    case ALU_SHIFT_RIGHT:
        return (uint64_t)(a >> least_of(s[1], 64));
    case ALU_FUNNEL_LEFT:
        return (s[1] << 32 | s[0]) << shift_count(in, s[2]) >> 32;
    case ALU_FUNNEL_RIGHT:
        return (s[1] << 32 | s[0]) >> shift_count(in, s[2]);
    case ALU_PERMUTE:
        return permute(in->comparison, s[1] << 32 | s[0], s[2]);
    case ALU_FIELD_EXTRACT:
        return field_extract(type, s[0], field_number(s[1]), field_number(s[2]));
    case ALU_FIELD_INSERT:
        return field_insert(s[0], s[1], field_number(s[2]), field_number(s[3]));
    case ALU_FIELD_MASK:
        return low_bits(shift_count(in, s[1])) << shift_count(in, s[0]);
    case ALU_EXTEND:
        return field_extract(type, s[0], 0, shift_count(in, s[1]));
    case ALU_REVERSE:
        return reverse(s[0], bits);
    case ALU_POPULATION:
        return (uint64_t)__builtin_popcountll(s[0]);
    case ALU_LEADING_ZEROS:
        return bits - bit_length(s[0] & low_bits(bits));
    case ALU_FIND_TOP:
        return find_top(in, a);
    case ALU_FIND_NTH:
        return find_nth(s[0], s[1], (int32_t)s[2]);
    case ALU_VIDEO:
        return alu_video(in, s[0], s[1], s[2]);
    default:
        return 0;
    }
}

uint64_t alu_integer(const Instruction *in, const uint64_t sources[MAX_SOURCES])
{
    return compute(in, sources) & low_bits(type_bits(in->type) << (in->mode == ALU_MULTIPLY_WIDE));
}
