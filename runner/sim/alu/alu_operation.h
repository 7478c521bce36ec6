// The arithmetic that the decoder lowers PTX to, and its meaning for one lane.
#pragma once
#include "sim/base/instruction.h"

// Instruction.mode of an OP_ALU. Sources are a, b, c, d; `type` is that of the operands and the result.
typedef enum {
    ALU_MOVE,
    ALU_PACK,    // `count` sources of `size` bytes, lowest first
    ALU_UNPACK,  // into `count` results of `size` bytes
    ALU_INSERT,  // a, with `size` bytes of b at bit `offset`
    ALU_CONVERT, // a >> offset, from `source_type` to `type`; an integer is then extended to `result_size`
    ALU_SELECT,  // c ? a : b
    ALU_COMPARE, // by `comparison`; a pair of halves gives two results

    ALU_ADD,
    ALU_SUBTRACT,
    ALU_MULTIPLY,
    ALU_MULTIPLY_ADD, // fused
    ALU_DIVIDE,
    ALU_ABSOLUTE,
    ALU_NEGATE,
    ALU_MINIMUM,
    ALU_MAXIMUM,

    // Integers only.
    ALU_MULTIPLY_HIGH,
    ALU_MULTIPLY_WIDE, // a * b + c, with c and the result twice as wide
    ALU_MULTIPLY_24,
    ALU_REMAINDER,
    ALU_DISTANCE,  // |a - b| + c
    ALU_ADD_CARRY, // a + b + c; the second result is the carry
    ALU_DOT_4,     // a is of `source_type`, b of `type`
    ALU_DOT_2,
    ALU_SATURATING_PACK, // cvt.pack, with `size` bits to each of a and b
    ALU_AND,
    ALU_OR,
    ALU_XOR,
    ALU_LOOKUP, // lop3, with the truth table in d
    ALU_SHIFT_LEFT,
    ALU_SHIFT_RIGHT,
    ALU_FUNNEL_LEFT,
    ALU_FUNNEL_RIGHT,
    ALU_PERMUTE, // `comparison` is the PermuteMode
    ALU_FIELD_EXTRACT,
    ALU_FIELD_INSERT,
    ALU_FIELD_MASK,
    ALU_EXTEND, // szext
    ALU_REVERSE,
    ALU_POPULATION,
    ALU_LEADING_ZEROS,
    ALU_FIND_TOP,
    ALU_FIND_NTH,
    ALU_VIDEO,   // `video`, in `count` parts
    ALU_AVERAGE, // only within ALU_VIDEO

    // Floats only.
    ALU_RECIPROCAL,
    ALU_SQUARE_ROOT,
    ALU_RECIPROCAL_ROOT,
    ALU_SINE,
    ALU_COSINE,
    ALU_LOG2,
    ALU_EXP2,
    ALU_TANH,
    ALU_CLASSIFY, // `comparison` is a set of FloatClass
    ALU_COPY_SIGN,

    // Instruction.mode of an OP_ATOMIC is one of these, or add, minimum, maximum, and, or, xor.
    ALU_EXCHANGE,
    ALU_COMPARE_AND_SWAP,
    ALU_INCREMENT,
    ALU_DECREMENT,
} AluOperation;

// PTX's untyped .bN are unsigned here.
typedef enum {
    TYPE_NONE,
    TYPE_PRED,
    TYPE_U8,
    TYPE_U16,
    TYPE_U32,
    TYPE_U64,
    TYPE_S8,
    TYPE_S16,
    TYPE_S32,
    TYPE_S64,
    TYPE_F16,
    TYPE_BF16,
    TYPE_TF32,
    TYPE_F32,
    TYPE_F64,
    TYPE_F16X2,
    TYPE_BF16X2,
    // Only conversions have these. PTX names the pairs, and they are lowered to the first two.
    TYPE_E4M3,
    TYPE_E5M2,
    TYPE_E4M3X2,
    TYPE_E5M2X2,
} ValueType;

typedef enum { ROUND_NEAREST_EVEN, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP, ROUND_NEAREST_AWAY } Rounding;

// A comparison is the set of outcomes for which it holds.
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };

typedef enum {
    CLASS_ZERO = 1,
    CLASS_SUBNORMAL = 2,
    CLASS_NORMAL = 4,
    CLASS_INFINITE = 8,
    CLASS_NAN = 16
} FloatClass;

typedef enum {
    PERMUTE_FREE,
    PERMUTE_FORWARD,
    PERMUTE_BACKWARD,
    PERMUTE_REPLICATE_8,
    PERMUTE_CLAMP_LEFT,
    PERMUTE_CLAMP_RIGHT,
    PERMUTE_REPLICATE_16,
} PermuteMode;

typedef enum {
    FLAG_FLUSH = 1 << 0, // .ftz
    FLAG_SATURATE = 1 << 1,
    FLAG_APPROXIMATE = 1 << 2,
    FLAG_INTEGRAL = 1 << 3, // a conversion that rounds to a whole number
    FLAG_RELU = 1 << 4,
    FLAG_FINITE = 1 << 5,   // .satfinite
    FLAG_KEEP_NAN = 1 << 6, // min.NaN
    FLAG_HIGH = 1 << 7,     // of mul24 and dp2a
    FLAG_CLAMP = 1 << 8,    // a count is clamped, not wrapped
    FLAG_AS_SHIFT = 1 << 9, // bfind.shiftamt
} AluFlag;

static inline unsigned type_bits(ValueType type)
{
    static const uint8_t bits[] = {0,  1,  8,  16, 32, 64, 8, 16, 32, 64, 16,
                                   16, 32, 32, 64, 32, 32, 8, 8,  16, 16};
    return bits[type];
}

static inline bool type_is_signed(ValueType type)
{
    return type >= TYPE_S8 && type <= TYPE_S64;
}

static inline bool type_is_float(ValueType type)
{
    return type >= TYPE_F16;
}

static inline bool type_is_pair(ValueType type)
{
    return type == TYPE_F16X2 || type == TYPE_BF16X2;
}

static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint64_t type_mask(ValueType type)
{
    return low_bits(type_bits(type));
}

// The low `bits` (at least one) of a value, extended to 64.
static inline uint64_t extend_bits(uint64_t value, unsigned bits, bool is_signed)
{
    unsigned spare = (64 - bits) & 63;
    return is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

static inline uint64_t type_extend(uint64_t value, ValueType type)
{
    return extend_bits(value, type_bits(type), type_is_signed(type));
}

// The definition of every operation. Absent sources are 0.
void alu_evaluate(const Instruction *in, const uint64_t sources[MAX_SOURCES], uint64_t results[MAX_RESULTS]);

typedef enum { ALU_LANE_BY_LANE, ALU_PORTABLE, ALU_AVX2, ALU_AVX512 } AluLevel;

// The best that this processor runs. All levels give the same results.
AluLevel alu_best_level(void);
AluFunction *alu_function(const Instruction *in, AluLevel level);
