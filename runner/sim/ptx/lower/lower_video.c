// The video instructions, whose operands carry selectors such as .b0 or .h10.
#include "sim/ptx/lower/decoder.h"

static const char strange_selector[] = "an operand selector that we cannot read";

// The digits of a selector, as a hexadecimal number.
static unsigned selector_digits(Decoder *d, TextSpan selector, unsigned limit)
{
    unsigned digits = 0;
    if (selector.length < 2 || selector.length > 5)
        refuse(d, strange_selector);
    for (size_t i = 1; i < selector.length && !d->refusal; i++) {
        unsigned digit = (unsigned)(selector.start[i] - '0');
        if (digit >= limit)
            refuse(d, strange_selector);
        digits = digits << 4 | digit;
    }
    return digits;
}

// The size of the part in bytes, then its index.
static uint8_t scalar_part(Decoder *d, TextSpan selector)
{
    if (selector.length == 0)
        return 0x40;
    unsigned bytes = selector.start[0] == 'h' ? 2 : 1;
    return (uint8_t)(bytes << 4 | (selector_digits(d, selector, 4 / bytes) & 15));
}

static uint16_t simd_parts(Decoder *d, TextSpan selector, unsigned count, unsigned otherwise)
{
    return (uint16_t)(selector.length ? selector_digits(d, selector, 2 * count) : otherwise);
}

static uint8_t simd_mask(Decoder *d, TextSpan selector, unsigned count)
{
    unsigned mask = selector.length ? 0 : 15, digits = simd_parts(d, selector, count / 2, 0);
    for (size_t i = 1; i < selector.length; i++, digits >>= 4)
        mask |= 1U << (digits & 15);
    return (uint8_t)mask;
}

static ValueType word_type(Decoder *d, Statement *st, unsigned index)
{
    return type_is_signed(type_at(d, st, index)) ? TYPE_S32 : TYPE_U32;
}

static void lower_parts(Decoder *d, Statement *st, AluOperation operation, unsigned count)
{
    static const AluOperation secondaries[] = {ALU_MOVE, ALU_ADD, ALU_MINIMUM, ALU_MAXIMUM};
    const Argument *to = argument_at(d, st, 0), *a = argument_at(d, st, 1), *b = argument_at(d, st, 2);
    unsigned first_source_type = operation != ALU_COMPARE; // vset names no type for its result
    Operand first = source_of(d, a, TYPE_U32), second = source_of(d, b, TYPE_U32);
    Operand third = st->argument_count > 3 ? source_at(d, st, 3, TYPE_U32) : constant(d, 0);
    ValueType type = first_source_type ? word_type(d, st, 0) : TYPE_U32;
    Instruction *in = emit_alu(d, ALU_VIDEO, type, result_of(d, to), first, second, third);
    in->count = (uint8_t)count;
    in->source_type = word_type(d, st, first_source_type);
    in->comparison = operation == ALU_COMPARE ? (uint8_t)take_comparison(d, st) : 0;
    take_arithmetic_modifiers(st, in);
    in->video = (VideoForm){
        .a_parts = count == 1 ? scalar_part(d, a->selector)
                              : simd_parts(d, a->selector, count, count == 2 ? 0x10 : 0x3210),
        .b_parts = count == 1 ? scalar_part(d, b->selector)
                              : simd_parts(d, b->selector, count, count == 2 ? 0x32 : 0x7654),
        .part_mask = count == 1 ? scalar_part(d, to->selector) : simd_mask(d, to->selector, count),
        .operation = operation,
        .secondary = secondaries[take_among(st, MOD_ADD, MOD_MAX) + 1],
        .b_type = word_type(d, st, first_source_type + 1),
    };
}

void lower_video(Decoder *d, Statement *st, unsigned variant)
{
    lower_parts(d, st, variant, 1);
}

void lower_video_2(Decoder *d, Statement *st, unsigned variant)
{
    lower_parts(d, st, variant, 2);
}

void lower_video_4(Decoder *d, Statement *st, unsigned variant)
{
    lower_parts(d, st, variant, 4);
}
