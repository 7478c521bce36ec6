// The video instructions, which work on the bytes and halves of a word.
#include "sim/alu/alu_parts.h"

static int64_t combine(const Instruction *in, AluOperation operation, int64_t a, int64_t b)
{
    int64_t count = in->flags & FLAG_CLAMP ? (b > 32 ? 32 : b & 63) : b & 31;
    switch (operation) {
    case ALU_ADD:
        return a + b;
    case ALU_SUBTRACT:
        return a - b;
    case ALU_AVERAGE:
        return (a + b + (a + b >= 0)) >> 1;
    case ALU_DISTANCE:
        return a < b ? b - a : a - b;
    case ALU_MINIMUM:
        return a < b ? a : b;
    case ALU_MAXIMUM:
        return a > b ? a : b;
    case ALU_SHIFT_LEFT:
        return (int64_t)extend_bits((uint64_t)a << count, 34, true);
    case ALU_SHIFT_RIGHT:
        return a >> count;
    case ALU_COMPARE:
        return (order_of(a, b) & in->comparison) != 0;
    default:
        return a;
    }
}

static int64_t primary(const Instruction *in, int64_t a, int64_t b, unsigned result_bits)
{
    int64_t result = combine(in, in->video.operation, a, b);
    // Whatever the manual says, the GPU lets an unsigned word wrap upward.
    bool wraps = result_bits == 32 && !type_is_signed(in->type) && result > 0;
    if (in->flags & FLAG_SATURATE && !wraps)
        return (int64_t)clamp_to_bits(result, result_bits, type_is_signed(in->type));
    return result;
}

static int64_t part_of(uint64_t word, unsigned index, unsigned bits, ValueType type)
{
    return (int64_t)extend_bits(word >> (index * bits & 63), bits, type_is_signed(type));
}

static uint32_t merge(uint32_t word, int64_t part, unsigned index, unsigned bits)
{
    uint64_t mask = low_bits(bits) << index * bits;
    return (word & ~mask) | ((uint64_t)part << index * bits & mask);
}

// In the scalar forms each selector is two hexadecimal digits: the part's size in bytes, then its index.
static uint32_t scalar(const Instruction *in, uint32_t a, uint32_t b, uint32_t c)
{
    const VideoForm *form = &in->video;
    unsigned result_bits = (form->part_mask >> 4) * 8U;
    int64_t result =
        primary(in, part_of(a, form->a_parts & 15, (form->a_parts >> 4) * 8U, in->source_type),
                part_of(b, form->b_parts & 15, (form->b_parts >> 4) * 8U, form->b_type), result_bits);
    result = combine(in, form->secondary, result, (int64_t)type_extend(c, in->type));
    return merge(c, result, form->part_mask & 15, result_bits);
}

uint64_t alu_video(const Instruction *in, uint32_t a, uint32_t b, uint32_t c)
{
    if (in->count == 1)
        return scalar(in, a, b, c);
    const VideoForm *form = &in->video;
    uint64_t both = (uint64_t)b << 32 | a;
    unsigned bits = 32 / in->count;
    for (unsigned i = 0; i < in->count; i++) {
        if (!(form->part_mask >> i & 1))
            continue;
        int64_t part = primary(in, part_of(both, form->a_parts >> 4 * i & 15, bits, in->source_type),
                               part_of(both, form->b_parts >> 4 * i & 15, bits, form->b_type), bits);
        c = form->secondary == ALU_ADD ? c + (uint32_t)part : merge(c, part, i, bits);
    }
    return c;
}
