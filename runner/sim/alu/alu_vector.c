// The common instructions as branch-free loops over a warp, compiled once for each level of processor.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("tree-vectorize", "no-trapping-math", "fp-contract=off", "no-math-errno")
#define INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#else
#define INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#endif

#include "sim/alu/alu_parts.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

INLINE float f32(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE double f64(uint64_t bits)
{
    return double_from_bits(bits);
}

INLINE int64_t s32(uint64_t bits)
{
    return (int64_t)(bits << 32) >> 32;
}

INLINE uint64_t word(uint64_t bits)
{
    return bits & UINT32_MAX;
}

INLINE uint32_t of_f32(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int32_t)(bits & INT32_MAX) > 0x7f800000 ? SINGLE_NAN : bits;
}

INLINE uint64_t of_f64(double value, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t bits = bits_of_double(value), nan = double_nan(b, c, a);
    return double_bits_are_nan(bits) ? nan : bits;
}

// A double holds the quotient of two words closely enough to truncate it.
INLINE uint64_t quotient_s32(uint64_t a, uint64_t b)
{
    int32_t dividend = (int32_t)a, divisor = (int32_t)b;
    int32_t safe = (uint32_t)divisor + 1 < 2 ? 1 : divisor;
    uint32_t quotient = (uint32_t)(int32_t)((double)dividend / safe);
    return divisor == -1 ? -quotient : quotient;
}

INLINE uint64_t quotient_u32(uint64_t a, uint64_t b)
{
    return (uint32_t)((double)(uint32_t)a / ((uint32_t)b | ((uint32_t)b == 0)));
}

INLINE uint64_t truncated_s32(float value)
{
    float within = value >= -0x1p31F && value < 0x1p31F ? value : 0;
    uint32_t result = (uint32_t)(int32_t)within;
    return value >= 0x1p31F ? INT32_MAX : value < -0x1p31F ? (uint32_t)INT32_MIN : result;
}

INLINE uint64_t extreme_f32(uint64_t a, uint64_t b, uint64_t if_equal, bool a_wins)
{
    uint64_t ordered = f32(a) == f32(b) ? if_equal : a_wins ? a : b;
    return of_f32(f32(f32(b) != f32(b) ? a : ordered));
}

INLINE uint64_t f64_from_f32(uint64_t a)
{
    return bits_of_double(f32(a)) | (f32(a) != f32(a) ? UINT64_C(1) << 51 : 0);
}

// Unlike arithmetic, this keeps what it can of a NaN.
INLINE uint64_t f32_from_f64(uint64_t a)
{
    uint64_t nan = (a >> 63 << 31) | 0x7fc00000 | (a >> 29 & 0x3fffff), number = of_f32((float)f64(a));
    return double_bits_are_nan(a) ? nan : number;
}

// What varies among the instructions that share a loop. Each loop computes only the part that it uses.
typedef struct {
    uint64_t if_less, if_equal, if_greater, if_unordered;
    uint64_t shift, part_bits, part_mask;
    uint64_t source_mask, source_sign, mask, sign, result_mask;
} Shape;

INLINE uint64_t sign_bit(ValueType type)
{
    return type_is_signed(type) ? (type_mask(type) >> 1) + 1 : 0;
}

INLINE Shape shape_of(const Instruction *in)
{
    return (Shape){
        .if_less = !!(in->comparison & IS_LESS),
        .if_equal = !!(in->comparison & IS_EQUAL),
        .if_greater = !!(in->comparison & IS_GREATER),
        .if_unordered = !!(in->comparison & IS_UNORDERED),
        .shift = (uint64_t)in->offset & 63,
        .part_bits = in->size * 8U & 63,
        .part_mask = low_bits(in->size * 8U),
        .source_mask = type_mask(in->source_type),
        .source_sign = sign_bit(in->source_type),
        .mask = type_mask(in->type),
        .sign = sign_bit(in->type),
        .result_mask = low_bits(in->result_size * 8U),
    };
}

INLINE uint64_t converted(uint64_t a, Shape shape)
{
    uint64_t value = ((a >> shape.shift & shape.source_mask) ^ shape.source_sign) - shape.source_sign;
    return (((value & shape.mask) ^ shape.sign) - shape.sign) & shape.result_mask;
}

INLINE uint64_t compared(double a, double b, Shape shape)
{
    uint64_t outcome = a < b ? shape.if_less : shape.if_unordered;
    outcome = a == b ? shape.if_equal : outcome;
    return a > b ? shape.if_greater : outcome;
}

#define COMPARISONS(X, name, type, a, b)                                                                     \
    X(name##_lt, ALU_COMPARE, type, IS_LESS, 2, (a) < (b))                                                   \
    X(name##_le, ALU_COMPARE, type, IS_LESS | IS_EQUAL, 2, (a) <= (b))                                       \
    X(name##_gt, ALU_COMPARE, type, IS_GREATER, 2, (a) > (b))                                                \
    X(name##_ge, ALU_COMPARE, type, IS_GREATER | IS_EQUAL, 2, (a) >= (b))

// X(name, operation, type, detail, number of sources, result); see key_of for the type and the detail.
#define COMMON_INSTRUCTIONS(X)                                                                               \
    X(move, ALU_MOVE, TYPE_NONE, 0, 1, a)                                                                    \
    X(select, ALU_SELECT, TYPE_NONE, 0, 3, c ? a : b)                                                        \
    X(bit_and, ALU_AND, TYPE_NONE, 0, 2, (a & b))                                                            \
    X(bit_or, ALU_OR, TYPE_NONE, 0, 2, a | b)                                                                \
    X(bit_xor, ALU_XOR, TYPE_NONE, 0, 2, a ^ b)                                                              \
    X(add_64, ALU_ADD, TYPE_U64, 0, 2, a + b)                                                                \
    X(subtract_64, ALU_SUBTRACT, TYPE_U64, 0, 2, a - b)                                                      \
    X(negate_32, ALU_NEGATE, TYPE_U32, 0, 1, word(-a))                                                       \
    X(absolute_s32, ALU_ABSOLUTE, TYPE_S32, 0, 1, s32(a) < 0 ? word(-a) : a)                                 \
    X(add_16, ALU_ADD, TYPE_U16, 0, 2, (a + b) % 0x10000)                                                    \
    X(multiply_64, ALU_MULTIPLY, TYPE_U64, 0, 2, (a * b))                                                    \
    X(multiply_add_64, ALU_MULTIPLY_ADD, TYPE_U64, 0, 3, c + a * b)                                          \
    X(multiply_wide_s32, ALU_MULTIPLY_WIDE, TYPE_S32, 0, 3, c + (uint64_t)(s32(a) * s32(b)))                 \
    X(multiply_wide_u32, ALU_MULTIPLY_WIDE, TYPE_U32, 0, 3, c + a * b)                                       \
    X(multiply_high_u32, ALU_MULTIPLY_HIGH, TYPE_U32, 0, 2, (a * b) >> 32)                                   \
    X(divide_s32, ALU_DIVIDE, TYPE_S32, 0, 2, word(quotient_s32(a, b) | -(uint64_t)(b == 0)))                \
    X(divide_u32, ALU_DIVIDE, TYPE_U32, 0, 2, word(quotient_u32(a, b) | -(uint64_t)(b == 0)))                \
    X(remainder_s32, ALU_REMAINDER, TYPE_S32, 0, 2,                                                          \
      word((a - b * quotient_s32(a, b)) | -(uint64_t)(b == 0)))                                              \
    X(remainder_u32, ALU_REMAINDER, TYPE_U32, 0, 2,                                                          \
      word((a - b * quotient_u32(a, b)) | -(uint64_t)(b == 0)))                                              \
    X(shift_left_64, ALU_SHIFT_LEFT, TYPE_U64, 0, 2, b < 64 ? a << (b & 63) : 0)                             \
    X(shift_right_u32, ALU_SHIFT_RIGHT, TYPE_U32, 0, 2, b < 64 ? a >> (b & 63) : 0)                          \
    X(shift_right_u64, ALU_SHIFT_RIGHT, TYPE_U64, 0, 2, b < 64 ? a >> (b & 63) : 0)                          \
    X(shift_right_s32, ALU_SHIFT_RIGHT, TYPE_S32, 0, 2, word((uint64_t)s32(a) >> (b < 32 ? b : 32)))         \
    X(equal, ALU_COMPARE, TYPE_NONE, IS_EQUAL, 2, a == b)                                                    \
    X(unequal, ALU_COMPARE, TYPE_NONE, IS_LESS | IS_GREATER, 2, a != b)                                      \
    COMPARISONS(X, s64, TYPE_S64, (int64_t)a, (int64_t)b)                                                    \
    COMPARISONS(X, unsigned, TYPE_U64, a, b)                                                                 \
    X(compare_f32, ALU_COMPARE, TYPE_F32, 0, 2, compared(f32(a), f32(b), shape))                             \
    X(compare_f64, ALU_COMPARE, TYPE_F64, 0, 2, compared(f64(a), f64(b), shape))                             \
    X(pack_2, ALU_PACK, TYPE_NONE, 2, 2, (a & shape.part_mask) | (b & shape.part_mask) << shape.part_bits)   \
    X(insert, ALU_INSERT, TYPE_U64, 0, 2, a ^ ((a ^ b << shape.shift) & shape.part_mask << shape.shift))     \
    X(convert_integer, ALU_CONVERT, TYPE_NONE, 0, 1, converted(a, shape))                                    \
    X(widen_f32, ALU_CONVERT, TYPE_F64, TYPE_F32, 1, f64_from_f32(a))                                        \
    X(narrow_f64, ALU_CONVERT, TYPE_F32, TYPE_F64, 1, f32_from_f64(a))                                       \
    X(f32_from_s32, ALU_CONVERT, TYPE_F32, TYPE_S32, 1, of_f32((float)(int32_t)a))                           \
    X(f32_from_u32, ALU_CONVERT, TYPE_F32, TYPE_U32, 1, of_f32((float)(uint32_t)a))                          \
    X(f64_from_s32, ALU_CONVERT, TYPE_F64, TYPE_S32, 1, bits_of_double((int32_t)a))                          \
    X(s32_from_f32, ALU_CONVERT, TYPE_S32, TYPE_F32, 1, truncated_s32(f32(a)))                               \
    X(divide_f32, ALU_DIVIDE, TYPE_F32, 0, 2, of_f32(f32(a) / f32(b)))                                       \
    X(reciprocal_f32, ALU_RECIPROCAL, TYPE_F32, 0, 1, of_f32(1 / f32(a)))                                    \
    X(square_root_f32, ALU_SQUARE_ROOT, TYPE_F32, 0, 1, of_f32(__builtin_sqrtf(f32(a))))                     \
    X(negate_f32, ALU_NEGATE, TYPE_F32, 0, 1, of_f32(-f32(a)))                                               \
    X(absolute_f32, ALU_ABSOLUTE, TYPE_F32, 0, 1, of_f32(__builtin_fabsf(f32(a))))                           \
    X(minimum_f32, ALU_MINIMUM, TYPE_F32, 0, 2, extreme_f32(a, b, a | b, f32(a) < f32(b)))                   \
    X(maximum_f32, ALU_MAXIMUM, TYPE_F32, 0, 2, extreme_f32(a, b, (a & b), f32(a) > f32(b)))                 \
    X(negate_f64, ALU_NEGATE, TYPE_F64, 0, 1, of_f64(-f64(a), a, 0, 0))                                      \
    X(absolute_f64, ALU_ABSOLUTE, TYPE_F64, 0, 1, of_f64(__builtin_fabs(f64(a)), a, 0, 0))                   \
    X(add_f64, ALU_ADD, TYPE_F64, 0, 2, of_f64(f64(a) + f64(b), a, b, 0))                                    \
    X(subtract_f64, ALU_SUBTRACT, TYPE_F64, 0, 2, of_f64(f64(a) - f64(b), a, b, 0))                          \
    X(multiply_f64, ALU_MULTIPLY, TYPE_F64, 0, 2, of_f64(f64(a) * f64(b), a, b, 0))                          \
    X(multiply_add_f64, ALU_MULTIPLY_ADD, TYPE_F64, 0, 3,                                                    \
      of_f64(__builtin_fma(f64(a), f64(b), f64(c)), a, b, c))                                                \
    X(divide_f64, ALU_DIVIDE, TYPE_F64, 0, 2, of_f64(f64(a) / f64(b), b, a, 0))                              \
    X(square_root_f64, ALU_SQUARE_ROOT, TYPE_F64, 0, 1, of_f64(__builtin_sqrt(f64(a)), a, 0, 0))

// These treat a row as 64 words, and throw away what they compute from each lane's high one. That spares them
// all widening and narrowing.
#define WORD_INSTRUCTIONS(X)                                                                                 \
    X(add_32, ALU_ADD, TYPE_U32, 0, 2, a + b)                                                                \
    X(subtract_32, ALU_SUBTRACT, TYPE_U32, 0, 2, a - b)                                                      \
    X(multiply_32, ALU_MULTIPLY, TYPE_U32, 0, 2, (a * b))                                                    \
    X(multiply_add_32, ALU_MULTIPLY_ADD, TYPE_U32, 0, 3, c + a * b)                                          \
    X(minimum_s32, ALU_MINIMUM, TYPE_S32, 0, 2, (int32_t)a < (int32_t)b ? a : b)                             \
    X(maximum_s32, ALU_MAXIMUM, TYPE_S32, 0, 2, (int32_t)a > (int32_t)b ? a : b)                             \
    X(minimum_u32, ALU_MINIMUM, TYPE_U32, 0, 2, a < b ? a : b)                                               \
    X(maximum_u32, ALU_MAXIMUM, TYPE_U32, 0, 2, a > b ? a : b)                                               \
    X(shift_left_32, ALU_SHIFT_LEFT, TYPE_U32, 0, 2, b < 32 ? a << (b & 31) : 0)                             \
    COMPARISONS(X, s32, TYPE_S32, (int32_t)a, (int32_t)b)                                                    \
    X(add_f32, ALU_ADD, TYPE_F32, 0, 2, of_f32(f32(a) + f32(b)))                                             \
    X(subtract_f32, ALU_SUBTRACT, TYPE_F32, 0, 2, of_f32(f32(a) - f32(b)))                                   \
    X(multiply_f32, ALU_MULTIPLY, TYPE_F32, 0, 2, of_f32(f32(a) * f32(b)))                                   \
    X(multiply_add_f32, ALU_MULTIPLY_ADD, TYPE_F32, 0, 3, of_f32(__builtin_fmaf(f32(a), f32(b), f32(c))))

#define EIGHT_BITS(n)                                                                                        \
    1U << (n), 2U << (n), 4U << (n), 8U << (n), 16U << (n), 32U << (n), 64U << (n), 128U << (n)
static const Row lane_bits = {{EIGHT_BITS(0), EIGHT_BITS(8), EIGHT_BITS(16), EIGHT_BITS(24)}};
static const Row low_words = {{[0 ... WARP_SIZE - 1] = UINT32_MAX}};

typedef uint32_t __attribute__((may_alias)) Word;

INLINE void keep_active(Row *out, const Row *values, LaneMask active)
{
    INDEPENDENT_LANES
    for (size_t i = 0; i < WARP_SIZE; i++)
        out->lane[i] ^= (out->lane[i] ^ values->lane[i]) & -(uint64_t)((lane_bits.lane[i] & active) != 0);
}

// Every lane is computed, whatever it holds; only the active ones are kept. The last argument fills `to`.
#define DEFINE_FUNCTION(name, source_count, ...)                                                             \
    static void name(const Instruction *in, Row *registers, const Row *constants, LaneMask active)           \
    {                                                                                                        \
        const Row *first = operand_row(in->sources[0], registers, constants);                                \
        const Row *second = (source_count) > 1 ? operand_row(in->sources[1], registers, constants) : first;  \
        const Row *third = (source_count) > 2 ? operand_row(in->sources[2], registers, constants) : first;   \
        Row all_lanes, *out = &registers[in->results[0]], *to = active == UINT32_MAX ? out : &all_lanes;     \
        __VA_ARGS__;                                                                                         \
        if (active != UINT32_MAX)                                                                            \
            keep_active(out, &all_lanes, active);                                                            \
    }

#define LANE_LOOP(result)                                                                                    \
    __attribute__((unused)) const Shape shape = shape_of(in);                                                \
    INDEPENDENT_LANES                                                                                        \
    for (size_t i = 0; i < WARP_SIZE; i++) {                                                                 \
        __attribute__((unused)) uint64_t a = first->lane[i], b = second->lane[i], c = third->lane[i];        \
        to->lane[i] = (result);                                                                              \
    }

#define WORD_LOOP(result)                                                                                    \
    INDEPENDENT_LANES                                                                                        \
    for (size_t i = 0; i < (size_t)2 * WARP_SIZE; i++) {                                                     \
        __attribute__((unused)) uint32_t a = ((const Word *)first)[i], b = ((const Word *)second)[i],        \
                                         c = ((const Word *)third)[i];                                       \
        ((Word *)to)[i] = (uint32_t)(result) & ((const Word *)&low_words)[i];                                \
    }

#define KEY(operation, type, detail)                                                                         \
    ((unsigned)(operation) << 16 | (unsigned)(type) << 8 | (unsigned)(detail))

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,fma")))
#define DEFINE(name, source_count, ...)                                                                      \
    DEFINE_FUNCTION(name##_portable, source_count, __VA_ARGS__)                                              \
    AVX2 DEFINE_FUNCTION(name##_avx2, source_count, __VA_ARGS__)                                             \
        __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,fma")))                                    \
        DEFINE_FUNCTION(name##_avx512, source_count, __VA_ARGS__)
#define CHOOSE(name, operation, type, detail, source_count, result)                                          \
    case KEY(operation, type, detail):                                                                       \
        return level == ALU_AVX512 ? name##_avx512 : level == ALU_AVX2 ? name##_avx2 : name##_portable;
#else
#define DEFINE(name, source_count, ...) DEFINE_FUNCTION(name##_portable, source_count, __VA_ARGS__)
#define CHOOSE(name, operation, type, detail, source_count, result)                                          \
    case KEY(operation, type, detail):                                                                       \
        return (void)level, name##_portable;
#endif

#define DEFINE_BY_LANES(name, operation, type, detail, source_count, result)                                 \
    DEFINE(name, source_count, LANE_LOOP(result))
#define DEFINE_BY_WORDS(name, operation, type, detail, source_count, result)                                 \
    DEFINE(name, source_count, WORD_LOOP(result))

COMMON_INSTRUCTIONS(DEFINE_BY_LANES)
WORD_INSTRUCTIONS(DEFINE_BY_WORDS)

#ifdef __x86_64__
// Every array index needs this, and compilers do not find the one instruction that does it.
AVX2 INLINE void index_rows(Row *to, const Row *indexes, const Row *strides, const Row *bases)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof(Row) / sizeof(__m256i); i++)
        ((__m256i *)to)[i] =
            _mm256_add_epi64(((const __m256i *)bases)[i],
                             _mm256_mul_epi32(((const __m256i *)indexes)[i], ((const __m256i *)strides)[i]));
}

AVX2 DEFINE_FUNCTION(index_avx2, 3, index_rows(to, first, second, third))
#endif

    AluLevel alu_best_level(void)
{
#ifdef __x86_64__
    __builtin_cpu_init(); // modules are read from constructors
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
        return ALU_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ALU_AVX2;
#endif
    return ALU_PORTABLE;
}

enum { NO_KEY = KEY(ALU_DECREMENT, TYPE_NONE, 0) };

static ValueType without_sign(ValueType type)
{
    return type_is_signed(type) ? type - TYPE_S8 + TYPE_U8 : type;
}

static unsigned conversion_key(const Instruction *in)
{
    ValueType to = in->type, from = in->source_type;
    if (!type_is_float(to) && !type_is_float(from))
        return in->flags ? NO_KEY : KEY(ALU_CONVERT, TYPE_NONE, 0);
    bool is_usual = type_is_float(to) ? !in->flags && in->rounding == ROUND_NEAREST_EVEN
                                      : in->flags == FLAG_INTEGRAL && in->rounding == ROUND_TO_ZERO &&
                                            in->result_size * 8U == type_bits(to);
    return is_usual && in->offset == 0 ? KEY(ALU_CONVERT, to, from) : NO_KEY;
}

static unsigned comparison_key(const Instruction *in)
{
    if (type_is_float(in->type))
        return KEY(ALU_COMPARE, in->type, 0);
    if (in->comparison == IS_EQUAL || in->comparison == (IS_LESS | IS_GREATER))
        return KEY(ALU_COMPARE, TYPE_NONE, in->comparison);
    return KEY(ALU_COMPARE, type_is_signed(in->type) ? in->type : TYPE_U64, in->comparison);
}

// Instructions that compute alike share a key: the type is as general as it can be, and the detail is the
// comparison, the number of parts or the type converted from.
static unsigned key_of(const Instruction *in)
{
    if (in->mode == ALU_CONVERT)
        return conversion_key(in);
    if (in->flags || in->rounding != ROUND_NEAREST_EVEN)
        return NO_KEY;
    switch ((AluOperation)in->mode) {
    case ALU_MOVE:
    case ALU_SELECT:
    case ALU_AND:
    case ALU_OR:
    case ALU_XOR:
        return KEY(in->mode, TYPE_NONE, 0);
    case ALU_ADD:
    case ALU_SUBTRACT:
    case ALU_NEGATE:
    case ALU_MULTIPLY:
    case ALU_MULTIPLY_ADD:
    case ALU_SHIFT_LEFT:
        return KEY(in->mode, without_sign(in->type), 0);
    case ALU_PACK:
        return KEY(ALU_PACK, TYPE_NONE, in->count);
    case ALU_COMPARE:
        return comparison_key(in);
    default:
        return KEY(in->mode, in->type, 0);
    }
}

AluFunction *alu_vector_function(const Instruction *in, AluLevel level)
{
    unsigned key = in->results[0] == NO_OPERAND ? NO_KEY : key_of(in);
#ifdef __x86_64__
    if (key == KEY(ALU_MULTIPLY_WIDE, TYPE_S32, 0) && level != ALU_PORTABLE)
        return index_avx2;
#endif
    switch (key) {
        COMMON_INSTRUCTIONS(CHOOSE)
        WORD_INSTRUCTIONS(CHOOSE)
    default:
        return NULL;
    }
}
