// How undefined bits travel through arithmetic.
#include "sim/alu/alu.h"
#include "sim/alu/alu_parts.h"

static uint64_t result_mask(const Instruction *in)
{
    switch ((AluOperation)in->mode) {
    case ALU_COMPARE:
    case ALU_CLASSIFY:
        return 1;
    case ALU_CONVERT:
        return type_is_float(in->type) ? type_mask(in->type) : low_bits(in->result_size * 8U);
    case ALU_MULTIPLY_WIDE:
        return low_bits(type_bits(in->type) * 2);
    case ALU_POPULATION:
    case ALU_LEADING_ZEROS:
    case ALU_FIND_TOP:
        return UINT32_MAX;
    default:
        return type_mask(in->type);
    }
}

// A carry can take an undefined bit to any place above it.
static uint64_t upward(uint64_t undefined)
{
    return undefined | -undefined;
}

// The other factor's defined low zeros move the undefined bits up, or out.
static uint64_t in_product(uint64_t undefined, uint64_t other, uint64_t other_undefined)
{
    uint64_t may_be_set = other | other_undefined;
    return may_be_set ? undefined << __builtin_ctzll(may_be_set) : 0;
}

static uint64_t in_multiply_add(ValueType type, const uint64_t v[MAX_SOURCES], const uint64_t u[MAX_SOURCES])
{
    return upward(in_product(type_extend(u[0], type), v[1], u[1]) |
                  in_product(type_extend(u[1], type), v[0], u[0]) | u[2]);
}

// Operations that only move bits do to the undefined ones what they do to values. Sources from `controls` on
// say where to.
static bool moved(const Instruction *in, unsigned controls, const uint64_t v[MAX_SOURCES],
                  const uint64_t u[MAX_SOURCES], uint64_t results[MAX_RESULTS])
{
    uint64_t sources[MAX_SOURCES];
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        if (i >= controls && u[i])
            return false;
        sources[i] = i < controls ? u[i] : v[i];
    }
    alu_evaluate(in, sources, results);
    return true;
}

// Tries every choice for the undefined bits; each bit of the result depends on just three.
static uint64_t in_lookup(const Instruction *in, const uint64_t v[MAX_SOURCES], const uint64_t u[MAX_SOURCES])
{
    uint64_t differs = 0, result = alu_integer(in, v);
    for (unsigned choice = 1; choice < 8; choice++) {
        uint64_t other[MAX_SOURCES] = {[3] = v[3]};
        for (unsigned i = 0; i < 3; i++)
            other[i] = choice >> i & 1 ? v[i] ^ u[i] : v[i];
        differs |= alu_integer(in, other) ^ result;
    }
    return differs;
}

static bool defined_bits_decide(const Instruction *in, const uint64_t v[MAX_SOURCES],
                                const uint64_t u[MAX_SOURCES])
{
    bool is_equality = !(in->comparison & IS_LESS) == !(in->comparison & IS_GREATER);
    return is_equality && (v[0] ^ v[1]) & ~(u[0] | u[1]);
}

// False if all of the result is undefined.
static bool trace_integer(const Instruction *in, const uint64_t v[MAX_SOURCES], const uint64_t u[MAX_SOURCES],
                          uint64_t results[MAX_RESULTS])
{
    switch ((AluOperation)in->mode) {
    case ALU_SHIFT_LEFT:
    case ALU_SHIFT_RIGHT:
    case ALU_FIELD_EXTRACT:
    case ALU_EXTEND:
    case ALU_REVERSE:
        return moved(in, 1, v, u, results);
    case ALU_FUNNEL_LEFT:
    case ALU_FUNNEL_RIGHT:
    case ALU_PERMUTE:
    case ALU_FIELD_INSERT:
        return moved(in, 2, v, u, results);
    case ALU_AND:
        results[0] = (u[0] | u[1]) & (v[0] | u[0]) & (v[1] | u[1]);
        return true;
    case ALU_OR:
        results[0] = (u[0] | u[1]) & (~v[0] | u[0]) & (~v[1] | u[1]);
        return true;
    case ALU_XOR:
        results[0] = u[0] | u[1];
        return true;
    case ALU_LOOKUP:
        results[0] = in_lookup(in, v, u);
        return !u[3];
    case ALU_ADD:
    case ALU_SUBTRACT:
    case ALU_NEGATE:
    case ALU_ADD_CARRY:
        results[0] = upward(u[0] | u[1] | u[2]) & result_mask(in);
        results[1] = 1;
        return !(in->flags & FLAG_SATURATE);
    case ALU_MULTIPLY:
    case ALU_MULTIPLY_ADD:
    case ALU_MULTIPLY_WIDE:
        results[0] = in_multiply_add(in->type, v, u) & result_mask(in);
        return true;
    case ALU_COMPARE:
        return defined_bits_decide(in, v, u);
    default:
        return false;
    }
}

// The two halves of a pair do not mix.
static void trace_pair(const Instruction *in, uint64_t any, uint64_t results[MAX_RESULTS])
{
    uint64_t low = (any & 0xffff) != 0, high = any >> 16 != 0;
    results[0] = in->mode == ALU_COMPARE ? low : (high << 16 | low) * 0xffff;
    results[1] = high;
}

static bool trace(const Instruction *in, const uint64_t v[MAX_SOURCES], const uint64_t u[MAX_SOURCES],
                  uint64_t results[MAX_RESULTS])
{
    switch ((AluOperation)in->mode) {
    case ALU_MOVE:
    case ALU_PACK:
    case ALU_UNPACK:
    case ALU_INSERT:
    case ALU_COPY_SIGN:
        return moved(in, MAX_SOURCES, v, u, results);
    case ALU_SELECT:
        results[0] = u[2] ? u[0] | u[1] | (v[0] ^ v[1]) : v[2] ? u[0] : u[1];
        return true;
    case ALU_CONVERT:
        if (type_is_float(in->type) || type_is_float(in->source_type) || in->flags & FLAG_SATURATE)
            return !(u[0] >> in->offset & type_mask(in->source_type));
        return moved(in, 1, v, u, results);
    default:
        if (type_is_pair(in->type)) {
            trace_pair(in, u[0] | u[1] | u[2], results);
            return true;
        }
        return !type_is_float(in->type) && trace_integer(in, v, u, results);
    }
}

void alu_undefined(const Instruction *in, const uint64_t values[MAX_SOURCES],
                   const uint64_t undefined[MAX_SOURCES], uint64_t results[MAX_RESULTS])
{
    uint64_t v[MAX_SOURCES] = {0}, u[MAX_SOURCES] = {0}, any = 0;
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        if (in->sources[i] == NO_OPERAND)
            continue;
        v[i] = values[i];
        u[i] = undefined[i] & (in->type == TYPE_PRED ? 1 : UINT64_MAX);
        any |= u[i];
    }
    memset(results, 0, MAX_RESULTS * sizeof *results);
    if (any && !trace(in, v, u, results))
        results[0] = result_mask(in);
}

bool alu_is_arithmetic(const Instruction *in)
{
    return in->mode >= ALU_ADD && (in->mode < ALU_AND || in->mode > ALU_EXTEND);
}
