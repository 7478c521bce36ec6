// A tensor core does not round after each product, as a chain of fused multiply-adds would. It takes a run of
// exact products and the sum so far, cuts each off at a fixed distance below the largest exponent among them,
// adds them exactly, and rounds once.
#include "sim/alu/alu_matrix.h"

#include "sim/alu/alu_real.h"
#include "sim/base/support.h"

#include <math.h>
#include <string.h>

enum {
    MAX_FACTOR_ELEMENTS = 512, // of A, and of mma.sync's B
    GROUP = 8,                 // columns that are computed together
    FACTOR_FRACTION_BITS = 10,
    SUM_FRACTION_BITS = 23,
    TERM_FRACTION_BITS = 25,
    FP8_TERM_FRACTION_BITS = 13,
    LOWEST_ALIGNMENT = -133,
    EXPONENT_OF_ZERO = -1000,
    EXPONENT_OF_SPECIAL = 4000, // infinity and NaN; a product with zero still stands out
};

typedef int32_t Ints __attribute__((vector_size(GROUP * sizeof(int32_t))));

// magnitude * 2^exponent, with a binary point that depends on the use. A subnormal is not normalised.
typedef struct {
    int32_t magnitude, exponent;
    int32_t sign; // 0 or -1
} Term;

typedef struct {
    Ints magnitude, exponent, sign;
} Terms;

// A special value has a magnitude of 0 if it is infinite.
ALWAYS_INLINE Term split(uint32_t bits, unsigned exponent_width, unsigned fraction_width, unsigned point)
{
    uint32_t top = (1U << exponent_width) - 1, field = bits >> fraction_width & top;
    uint32_t fraction = (bits & ((1U << fraction_width) - 1)) << (point - fraction_width);
    int32_t sign = -(int32_t)(bits >> (exponent_width + fraction_width) & 1), bias = (int32_t)top / 2;
    // e4m3 has no infinity, and one NaN.
    if (field == top && (exponent_width != 4 || (bits & 7) == 7))
        return (Term){(int32_t)fraction, EXPONENT_OF_SPECIAL, sign};
    if (!field)
        return (Term){(int32_t)fraction, fraction ? 1 - bias : EXPONENT_OF_ZERO, sign};
    return (Term){(int32_t)(fraction | 1U << point), (int32_t)field - bias, sign};
}

ALWAYS_INLINE Term split_factor(uint32_t bits, ElementType type)
{
    switch (type) {
    case ELEMENT_F16:
        return split(bits, 5, 10, FACTOR_FRACTION_BITS);
    case ELEMENT_BF16:
        return split(bits, 8, 7, FACTOR_FRACTION_BITS);
    case ELEMENT_TF32:
        return split(bits >> 13, 8, 10, FACTOR_FRACTION_BITS);
    case ELEMENT_E4M3:
        return split(bits, 4, 3, FACTOR_FRACTION_BITS);
    default:
        return split(bits, 5, 2, FACTOR_FRACTION_BITS);
    }
}

ALWAYS_INLINE Term split_sum(uint32_t bits, ElementType type)
{
    return type == ELEMENT_F16 ? split(bits, 5, 10, SUM_FRACTION_BITS)
                               : split(bits, 8, 23, SUM_FRACTION_BITS);
}

ALWAYS_INLINE void set_term(Terms *terms, unsigned column, Term term)
{
    terms->magnitude[column] = term.magnitude;
    terms->exponent[column] = term.exponent;
    terms->sign[column] = term.sign;
}

// One run of products, for one row and a group of columns.
typedef struct {
    const Term *a;
    const Terms *b;
    unsigned length;
    unsigned dropped_bits; // of TERM_FRACTION_BITS
    ElementType type;      // of the sum
    Terms sum;
} Run;

// Where a term is special, only signs, zeros and special values matter.
static double roughly(int32_t magnitude, int32_t exponent, int32_t sign)
{
    double size = exponent != EXPONENT_OF_SPECIAL ? magnitude != 0 : magnitude ? NAN : INFINITY;
    return sign ? -size : size;
}

static uint32_t special_result(const Run *run, unsigned column)
{
    double total = roughly(run->sum.magnitude[column], run->sum.exponent[column], run->sum.sign[column]);
    for (unsigned i = 0; i < run->length; i++)
        total += roughly(run->a[i].magnitude, run->a[i].exponent, run->a[i].sign) *
                 roughly(run->b[i].magnitude[column], run->b[i].exponent[column], run->b[i].sign[column]);
    Real real = {.kind = isnan(total) ? REAL_NAN : REAL_INFINITE, .negative = total < 0};
    return real_to_float(real, run->type == ELEMENT_F16 ? TYPE_F16 : TYPE_F32, ROUND_NEAREST_EVEN, false);
}

// total * 2^exponent. A half is rounded to nearest, and a float towards zero, except that it can overflow. A
// zero is always positive.
ALWAYS_INLINE uint32_t rounded(const Run *run, int64_t total, int exponent)
{
    if (!total)
        return 0;
    uint64_t magnitude = total < 0 ? -total : total;
    if (run->type == ELEMENT_F16) {
        uint32_t half = real_to_float((Real){magnitude, exponent, total < 0, REAL_FINITE}, TYPE_F16,
                                      ROUND_NEAREST_EVEN, false);
        return half == float_sign(TYPE_F16) ? 0 : half;
    }
    int spare = __builtin_clzll(magnitude), field = exponent + 63 - spare + 127;
    uint32_t sign = (uint32_t)(total < 0) << 31, significand = magnitude << spare >> 40;
    if (run->dropped_bits)
        significand &= ~0U << (run->dropped_bits - (TERM_FRACTION_BITS - SUM_FRACTION_BITS));
    if (field <= 0)
        return field > -SUM_FRACTION_BITS ? sign | significand >> (1 - field) : 0;
    return sign | (field < 255 ? ((uint32_t)(field - 1) << 23) + significand : 0x7f800000);
}

#define LARGER(a, b) ((a) ^ (((a) ^ (b)) & ((a) < (b))))

// The magnitudes, `distance` bits further down, with their signs. A distance of 31 leaves nothing.
#define ALIGNED(magnitude, distance, sign)                                                                   \
    ((((magnitude) >> (((distance) | ((distance) > 31)) & 31)) ^ (sign)) - (sign))

ALWAYS_INLINE void add_run(Run *run, uint64_t sums[GROUP])
{
    for (unsigned column = 0; column < GROUP; column++)
        set_term(&run->sum, column, split_sum(sums[column], run->type));
    Ints top = LARGER(run->sum.exponent, (Ints){0} + LOWEST_ALIGNMENT);
    for (unsigned i = 0; i < run->length; i++) {
        Ints exponent = run->b[i].exponent + run->a[i].exponent;
        top = LARGER(top, exponent);
    }
    // Sixteen terms and the sum could overflow one total.
    Ints unit = top + (int32_t)run->dropped_bits, distance = unit - run->sum.exponent;
    Ints totals[2] = {
        ALIGNED(run->sum.magnitude << (TERM_FRACTION_BITS - SUM_FRACTION_BITS), distance, run->sum.sign)};
    for (unsigned i = 0; i < run->length; i++) {
        Ints product = run->b[i].magnitude * run->a[i].magnitude
                       << (TERM_FRACTION_BITS - 2 * FACTOR_FRACTION_BITS);
        Ints sign = run->b[i].sign ^ run->a[i].sign;
        distance = unit - run->b[i].exponent - run->a[i].exponent;
        totals[i % 2] += ALIGNED(product, distance, sign);
    }
    for (unsigned column = 0; column < GROUP; column++)
        sums[column] = UNLIKELY(top[column] > EXPONENT_OF_SPECIAL / 2)
                           ? special_result(run, column)
                           : rounded(run, (int64_t)totals[0][column] + totals[1][column],
                                     unit[column] - TERM_FRACTION_BITS);
}

WIDE_VECTORS static void multiply_floats(const MatrixForm *form, const uint64_t *a, const uint64_t *b,
                                         uint64_t *sums)
{
    const Fragment *fragments = form->fragments;
    unsigned k = form->k;
    Term rows[MAX_FACTOR_ELEMENTS];
    for (unsigned i = 0; i < form->m * k; i++) {
        rows[i] = split_factor(a[i], fragments[ROLE_A].type);
        rows[i].sign ^= -(int32_t)(fragments[ROLE_A].is_negated != fragments[ROLE_B].is_negated);
    }
    Terms columns[MAX_MATRIX_DEPTH];
    bool is_fp8 = element_bytes(fragments[ROLE_A].type) == 1;
    Run run = {.length = form->family == FAMILY_WMMA && fragments[ROLE_A].type == ELEMENT_TF32 ? 4 : k,
               .dropped_bits = is_fp8 ? TERM_FRACTION_BITS - FP8_TERM_FRACTION_BITS : 0,
               .type = fragments[ROLE_D].type};
    for (unsigned first = 0; first < form->n; first += GROUP) {
        for (unsigned column = 0; column < GROUP; column++)
            for (unsigned i = 0; i < k; i++)
                set_term(&columns[i], column,
                         split_factor(b[(first + column) * k + i], fragments[ROLE_B].type));
        for (unsigned row = 0; row < form->m; row++)
            for (unsigned i = 0; i < k; i += run.length) {
                run.a = &rows[row * k + i];
                run.b = &columns[i];
                add_run(&run, &sums[row * form->n + first]);
            }
    }
}

static uint64_t converted(uint64_t bits, ValueType from, ValueType to)
{
    return alu_convert(&(Instruction){.type = to, .source_type = from}, bits);
}

// Where wmma's C and D differ in type, the sums are floats.
static void multiply_mixed(const MatrixForm *form, const uint64_t *a, const uint64_t *b, uint64_t *sums)
{
    MatrixForm floats = *form;
    floats.fragments[ROLE_D].type = ELEMENT_F32;
    for (unsigned i = 0; form->fragments[ROLE_C].type == ELEMENT_F16 && i < form->m * form->n; i++)
        sums[i] = converted(sums[i], TYPE_F16, TYPE_F32);
    multiply_floats(&floats, a, b, sums);
    for (unsigned i = 0; form->fragments[ROLE_D].type == ELEMENT_F16 && i < form->m * form->n; i++)
        sums[i] = converted(sums[i], TYPE_F32, TYPE_F16);
}

// Takes the low or the high two of each register's four elements.
static void widen_pairs(const MatrixForm *form, MatrixRole role, const uint64_t *from, unsigned pair,
                        uint64_t *to)
{
    ValueType type = form->fragments[role].type == ELEMENT_E4M3 ? TYPE_E4M3 : TYPE_E5M2;
    for (unsigned i = 0; i < matrix_size(form, role).lines * form->k / 2; i++)
        to[i] = converted(from[i / 2 * 4 + pair * 2 + i % 2], type, TYPE_F16);
}

// Hopper's mma.sync has no 8-bit floats. It makes two products of halves, and adds C afterwards.
static void multiply_as_halves(const MatrixForm *form, const uint64_t *a, const uint64_t *b, uint64_t *sums)
{
    MatrixForm halves = *form;
    halves.k /= 2;
    halves.fragments[ROLE_A].type = halves.fragments[ROLE_B].type = ELEMENT_F16;
    uint64_t wide_a[MAX_FACTOR_ELEMENTS], wide_b[MAX_FACTOR_ELEMENTS], products[MAX_FACTOR_ELEMENTS] = {0};
    for (unsigned pair = 0; pair < 2; pair++) {
        widen_pairs(form, ROLE_A, a, pair, wide_a);
        widen_pairs(form, ROLE_B, b, pair, wide_b);
        multiply_floats(&halves, wide_a, wide_b, products);
    }
    ValueType type = form->fragments[ROLE_D].type == ELEMENT_F16 ? TYPE_F16 : TYPE_F32;
    for (unsigned i = 0; i < form->m * form->n; i++)
        sums[i] = alu_float(&(Instruction){.mode = ALU_ADD}, type, products[i], sums[i], 0);
}

static int32_t integer_factor(uint64_t bits, ElementType type)
{
    return type == ELEMENT_S8 ? (int8_t)bits : (uint8_t)bits;
}

static uint64_t add_integers(const MatrixForm *form, const uint64_t *a, const uint64_t *b, uint64_t sum)
{
    int64_t total = (int32_t)sum;
    for (unsigned i = 0; i < form->k; i++)
        total += (int64_t)integer_factor(a[i], form->fragments[ROLE_A].type) *
                 integer_factor(b[i], form->fragments[ROLE_B].type);
    if (form->saturates)
        total = total < INT32_MIN ? INT32_MIN : total > INT32_MAX ? INT32_MAX : total;
    return (uint32_t)total;
}

// Doubles are a chain of fused multiply-adds.
static uint64_t add_doubles(const MatrixForm *form, const uint64_t *a, const uint64_t *b, uint64_t sum)
{
    Instruction fma = {.op = OP_ALU, .mode = ALU_MULTIPLY_ADD, .type = TYPE_F64, .rounding = form->rounding};
    for (unsigned i = 0; i < form->k; i++) {
        uint64_t sources[MAX_SOURCES] = {a[i], b[i], sum}, results[MAX_RESULTS];
        alu_evaluate(&fma, sources, results);
        sum = results[0];
    }
    return sum;
}

void alu_multiply_matrices(const MatrixForm *form, const uint64_t *a, const uint64_t *b, uint64_t *sums)
{
    ElementType type = form->fragments[ROLE_D].type;
    if (type != ELEMENT_S32 && type != ELEMENT_F64) {
        bool is_widened = form->family == FAMILY_MMA && element_bytes(form->fragments[ROLE_A].type) == 1;
        bool is_mixed = type != form->fragments[ROLE_C].type;
        (is_widened ? multiply_as_halves : is_mixed ? multiply_mixed : multiply_floats)(form, a, b, sums);
        return;
    }
    for (size_t row = 0; row < form->m; row++)
        for (size_t column = 0; column < form->n; column++, sums++)
            *sums = (type == ELEMENT_S32 ? add_integers : add_doubles)(form, a + row * form->k,
                                                                       b + column * form->k, *sums);
}
