// The vector loops against the lane-by-lane definition, and undefined bits against what really depends on
// them.
#include "sim/alu/alu.h"
#include "sim/alu/alu_operation.h"
#include "sim/ptx/optimise/draft.h"

#include <glib.h>

enum { ROWS = 6 };

static uint64_t random_word(GRand *random)
{
    return (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
}

static uint64_t random_value(GRand *random, unsigned bits)
{
    static const uint64_t edges[] = {
        0,
        1,
        2,
        31,
        32,
        64,
        UINT64_MAX,
        0x7fffffff,
        0x80000000,
        0x3f800000,
        0x7f800000,
        0xff800001,
        0x00800000,
        0x4f000000,
        0xcf000000,
        0x7ff0000000000000,
        0xfff0000000000001,
        0x7ff8000000000123,
        0x8000000000000000,
        0x3ff0000000000000,
        0x3810000000000000,
        0x47efffffffffffff,
    };
    uint64_t value =
        g_rand_boolean(random)
            ? edges[g_rand_int_range(random, 0, COUNT_OF(edges))]
            : random_word(random) >> (g_rand_boolean(random) ? 0 : g_rand_int_range(random, 0, 64));
    return value & low_bits(bits);
}

static unsigned source_bits(const Instruction *in, unsigned index)
{
    bool is_shift = in->mode == ALU_SHIFT_LEFT || in->mode == ALU_SHIFT_RIGHT;
    if (in->mode == ALU_CONVERT)
        return 64;
    if (index == 2 && (in->mode == ALU_SELECT || in->mode == ALU_ADD_CARRY))
        return 1;
    if (index == 2 && in->mode == ALU_MULTIPLY_WIDE)
        return 2 * type_bits(in->type);
    return is_shift && index == 1 ? 32 : type_bits(in->type);
}

static unsigned source_count(AluOperation operation)
{
    switch (operation) {
    case ALU_MOVE:
    case ALU_UNPACK:
    case ALU_CONVERT:
    case ALU_NEGATE:
    case ALU_ABSOLUTE:
    case ALU_RECIPROCAL:
    case ALU_SQUARE_ROOT:
        return 1;
    case ALU_SELECT:
    case ALU_MULTIPLY_ADD:
    case ALU_MULTIPLY_WIDE:
    case ALU_ADD_CARRY:
    case ALU_PERMUTE:
    case ALU_FUNNEL_LEFT:
    case ALU_FUNNEL_RIGHT:
    case ALU_FIELD_EXTRACT:
        return 3;
    case ALU_FIELD_INSERT:
    case ALU_LOOKUP:
        return 4;
    default:
        return 2;
    }
}

static bool is_well_formed(const Instruction *in)
{
    bool is_float = type_is_float(in->type);
    switch (in->mode) {
    case ALU_VIDEO:
    case ALU_AVERAGE:
    case ALU_SATURATING_PACK:
        return false;
    case ALU_INSERT:
        return in->type == TYPE_U64;
    case ALU_MULTIPLY_WIDE:
        return !is_float && type_bits(in->type) < 64;
    case ALU_CONVERT:
        return !type_is_pair(in->type);
    default:
        return in->mode >= ALU_RECIPROCAL ? is_float : in->mode < ALU_MULTIPLY_HIGH || !is_float;
    }
}

static Instruction random_instruction(GRand *random)
{
    static const ValueType types[] = {TYPE_U16, TYPE_U32, TYPE_U64, TYPE_S16,  TYPE_S32,
                                      TYPE_S64, TYPE_F32, TYPE_F64, TYPE_F16X2};
    Instruction in = instruction_new(OP_ALU, NULL);
    do {
        in.mode = g_rand_int_range(random, 0, 4) ? g_rand_int_range(random, 0, ALU_EXCHANGE)
                  : g_rand_boolean(random)       ? ALU_CONVERT
                                                 : ALU_COMPARE;
        in.type = types[g_rand_int_range(random, 0, COUNT_OF(types))];
    } while (!is_well_formed(&in));
    in.source_type = in.mode != ALU_CONVERT || g_rand_int_range(random, 0, 4)
                         ? types[g_rand_int_range(random, 0, 8)]
                         : TYPE_S8;
    in.comparison = g_rand_int_range(random, 1, type_is_float(in.type) ? 15 : 7);
    in.count = 2;
    in.size = type_bits(in.type) / 16;
    in.result_size = g_rand_boolean(random) ? 8 : type_bits(in.type) / 8;
    if (in.mode == ALU_INSERT || (in.mode == ALU_CONVERT && !g_rand_int_range(random, 0, 4)))
        in.offset = 8 * g_rand_int_range(random, 0, 5);
    if (in.mode == ALU_CONVERT && type_is_float(in.source_type) && !type_is_float(in.type)) {
        in.flags = FLAG_INTEGRAL;
        in.rounding = g_rand_int_range(random, ROUND_NEAREST_EVEN, ROUND_DOWN);
    }
    for (unsigned i = 0; i < source_count(in.mode); i++)
        in.sources[i] = (Operand)i;
    in.results[0] = g_rand_int_range(random, 0, ROWS - 1); // sometimes a source too
    if (in.mode == ALU_UNPACK || in.mode == ALU_ADD_CARRY)
        in.results[1] = ROWS - 1;
    return in;
}

static void test_every_level_agrees(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    for (int round = 0; round < 40000; round++) {
        Instruction in = random_instruction(random);
        AluFunction *definition = alu_function(&in, ALU_LANE_BY_LANE);
        if (alu_function(&in, ALU_PORTABLE) == definition)
            continue;
        g_hash_table_add(loops, (void *)alu_function(&in, ALU_PORTABLE));
        Row before[ROWS], expected[ROWS], got[ROWS];
        for (unsigned i = 0; i < ROWS * WARP_SIZE; i++)
            before[i / WARP_SIZE].lane[i % WARP_SIZE] = random_value(random, source_bits(&in, i / WARP_SIZE));
        LaneMask active = round % 2 ? UINT32_MAX : g_rand_int(random);
        definition(&in, memcpy(expected, before, sizeof before), NULL, active);
        for (AluLevel level = ALU_PORTABLE; level <= alu_best_level(); level++) {
            alu_function(&in, level)(&in, memcpy(got, before, sizeof before), NULL, active);
            if (memcmp(got, expected, sizeof got) != 0)
                g_error("operation %d on type %d from %d differs at level %d", in.mode, in.type,
                        in.source_type, level);
        }
    }
    g_assert_cmpuint(g_hash_table_size(loops), >=, 70);
}

// Whatever the undefined bits are set to, the bits said to be defined stay the same.
static void test_undefined_bits_are_never_lost(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 200000; round++) {
        Instruction in = random_instruction(random);
        uint64_t values[MAX_SOURCES] = {0}, others[MAX_SOURCES] = {0}, undefined[MAX_SOURCES] = {0};
        for (unsigned i = 0; i < source_count(in.mode); i++) {
            values[i] = random_value(random, source_bits(&in, i));
            undefined[i] =
                g_rand_boolean(random) ? 0 : random_value(random, source_bits(&in, i)) & random_word(random);
            others[i] = values[i] ^ (undefined[i] & random_word(random));
        }
        uint64_t first[MAX_RESULTS] = {0}, second[MAX_RESULTS] = {0}, said[MAX_RESULTS];
        alu_evaluate(&in, values, first);
        alu_evaluate(&in, others, second);
        alu_undefined(&in, values, undefined, said);
        for (unsigned i = 0; i < 2 && in.results[i] != NO_OPERAND; i++)
            if ((first[i] ^ second[i]) & ~said[i])
                g_error("operation %d on type %d hides an undefined bit", in.mode, in.type);
    }
}

static uint64_t undefined_result(AluOperation operation, ValueType type, uint64_t undefined_a, uint64_t b)
{
    Instruction in = instruction_new(OP_ALU, NULL);
    uint64_t values[MAX_SOURCES] = {0x1234, b, 8}, undefined[MAX_SOURCES] = {undefined_a},
             results[MAX_RESULTS];
    in.mode = operation;
    in.type = in.source_type = type;
    in.result_size = 8;
    in.comparison = operation == ALU_COMPARE ? IS_EQUAL : 0;
    in.sources[0] = in.sources[1] = in.sources[2] = 0;
    alu_undefined(&in, values, undefined, results);
    return results[0];
}

static void test_padding_beside_a_field_is_harmless(void)
{
    g_assert_cmphex(undefined_result(ALU_AND, TYPE_U32, 0xffffff00, 0x1ff), ==, 0x100);
    g_assert_cmphex(undefined_result(ALU_OR, TYPE_U32, 0xff00, 0xf000), ==, 0x0f00);
    g_assert_cmphex(undefined_result(ALU_SHIFT_LEFT, TYPE_U32, 0xff000000, 8), ==, 0);
    g_assert_cmphex(undefined_result(ALU_SHIFT_RIGHT, TYPE_S32, 0x80000000, 4), ==, 0xf8000000);
    g_assert_cmphex(undefined_result(ALU_FIELD_EXTRACT, TYPE_U32, 0xffff00ff, 8), ==, 0);
    g_assert_cmphex(undefined_result(ALU_CONVERT, TYPE_S8, 0xff00, 0), ==, 0);
    g_assert_cmphex(undefined_result(ALU_ADD, TYPE_U32, 0x100, 1), ==, 0xffffff00);
    g_assert_cmphex(undefined_result(ALU_COMPARE, TYPE_U32, 0xff00, 0x35), ==, 0);
    g_assert_cmphex(undefined_result(ALU_COMPARE, TYPE_U32, 0xff00, 0x34), ==, 1);
    g_assert_cmphex(undefined_result(ALU_MULTIPLY, TYPE_U32, 0xffffffff, 0), ==, 0);
    // It could be a NaN.
    g_assert_cmphex(undefined_result(ALU_MULTIPLY, TYPE_F32, 0xffffffff, 0), ==, 0xffffffff);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/alu/every-level-agrees", test_every_level_agrees);
    g_test_add_func("/alu/undefined-bits-are-never-lost", test_undefined_bits_are_never_lost);
    g_test_add_func("/alu/padding-beside-a-field-is-harmless", test_padding_beside_a_field_is_harmless);
    return g_test_run();
}
