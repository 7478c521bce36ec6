// The ALU's entry points, and the slow, obvious way to run an instruction: one lane after another.
#include "sim/alu/alu.h"
#include "sim/alu/alu_parts.h"

static void evaluate_pair(const Instruction *in, const uint64_t s[MAX_SOURCES], uint64_t results[MAX_RESULTS])
{
    ValueType half = in->type == TYPE_F16X2 ? TYPE_F16 : TYPE_BF16;
    uint64_t low = alu_float(in, half, s[0] & 0xffff, s[1] & 0xffff, s[2] & 0xffff);
    uint64_t high = alu_float(in, half, s[0] >> 16 & 0xffff, s[1] >> 16 & 0xffff, s[2] >> 16 & 0xffff);
    results[0] = in->mode == ALU_COMPARE ? low : high << 16 | low;
    results[1] = high;
}

void alu_evaluate(const Instruction *in, const uint64_t sources[MAX_SOURCES], uint64_t results[MAX_RESULTS])
{
    unsigned part = in->size * 8U;
    switch ((AluOperation)in->mode) {
    case ALU_MOVE:
        results[0] = sources[0];
        break;
    case ALU_PACK:
        results[0] = 0;
        for (unsigned i = 0; i < in->count; i++)
            results[0] |= (sources[i] & low_bits(part)) << i * part;
        break;
    case ALU_UNPACK:
        for (unsigned i = 0; i < in->count; i++)
            results[i] = sources[0] >> i * part & low_bits(part);
        break;
    case ALU_INSERT:
        results[0] = (sources[0] & ~(low_bits(part) << in->offset)) | (sources[1] & low_bits(part))
                                                                          << in->offset;
        break;
    case ALU_CONVERT:
        results[0] = alu_convert(in, sources[0] >> in->offset);
        break;
    case ALU_SELECT:
        results[0] = sources[2] ? sources[0] : sources[1];
        break;
    case ALU_ADD_CARRY: {
        UnsignedWide sum = (UnsignedWide)sources[0] + sources[1] + sources[2];
        results[0] = (uint64_t)sum & type_mask(in->type);
        results[1] = (uint64_t)(sum >> type_bits(in->type)) & 1;
        break;
    }
    default:
        if (type_is_pair(in->type))
            evaluate_pair(in, sources, results);
        else if (type_is_float(in->type))
            results[0] = alu_float(in, in->type, sources[0], sources[1], sources[2]);
        else
            results[0] = alu_integer(in, sources);
    }
}

static void run_lane_by_lane(const Instruction *in, Row *registers, const Row *constants, LaneMask active)
{
    static const Row absent;
    const Row *rows[MAX_SOURCES];
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        rows[i] = in->sources[i] == NO_OPERAND ? &absent : operand_row(in->sources[i], registers, constants);
    for (; active; active &= active - 1) {
        int lane = __builtin_ctz(active);
        uint64_t sources[MAX_SOURCES], results[MAX_RESULTS] = {0};
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            sources[i] = rows[i]->lane[lane];
        alu_evaluate(in, sources, results);
        for (unsigned i = 0; i < MAX_RESULTS; i++)
            if (in->results[i] != NO_OPERAND)
                registers[in->results[i]].lane[lane] = results[i];
    }
}

AluFunction *alu_function(const Instruction *in, AluLevel level)
{
    AluFunction *vector = level == ALU_LANE_BY_LANE ? NULL : alu_vector_function(in, level);
    return vector ? vector : run_lane_by_lane;
}

uint64_t alu_shared_atomic(const Instruction *in, uint64_t old, uint64_t b, uint64_t c)
{
    uint64_t mask = type_mask(in->type);
    uint64_t sources[MAX_SOURCES] = {old & mask, b & mask}, results[MAX_RESULTS] = {0};
    switch ((AluOperation)in->mode) {
    case ALU_EXCHANGE:
        return sources[1];
    case ALU_COMPARE_AND_SWAP:
        return sources[0] == sources[1] ? c & mask : sources[0];
    case ALU_INCREMENT:
        return sources[0] >= sources[1] ? 0 : sources[0] + 1;
    case ALU_DECREMENT:
        return sources[0] == 0 || sources[0] > sources[1] ? sources[1] : sources[0] - 1;
    default:
        alu_evaluate(in, sources, results);
        return results[0];
    }
}

// Global memory has adders of its own, which flush single precision and pass a double's NaN on untouched.
uint64_t alu_atomic(const Instruction *in, uint64_t old, uint64_t b, uint64_t c)
{
    if (in->type == TYPE_F64 && (double_bits_are_nan(b) || double_bits_are_nan(old)))
        return double_bits_are_nan(b) ? b : old;
    if (in->type != TYPE_F32)
        return alu_shared_atomic(in, old, b, c);
    Instruction flushing = {.mode = in->mode, .flags = FLAG_FLUSH};
    return alu_float(&flushing, TYPE_F32, old & UINT32_MAX, b & UINT32_MAX, 0);
}

bool alu_atomic_rounds(const Instruction *in)
{
    return type_is_float(in->type);
}

bool alu_atomic_is_exchange(const Instruction *in)
{
    return in->mode == ALU_EXCHANGE;
}

bool alu_atomic_is_compare_and_swap(const Instruction *in)
{
    return in->mode == ALU_COMPARE_AND_SWAP;
}
