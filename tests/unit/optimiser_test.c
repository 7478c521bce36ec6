// Random functions in the style of -G code must do the same optimised as they do plainly decoded.
#include "sim/alu/alu.h"
#include "sim/ptx/optimise/draft.h"
#include "sim/ptx/ptx.h"

#include <glib.h>
#include <inttypes.h>

enum { VARIABLES = 5, CELLS = 4, MAX_ROWS = 4096 };

typedef struct {
    GRand *random;
    GString *text;
    int next;        // the number of the next temporary or label
    int settled[64]; // temporaries that every path to here has written
    int settled_count;
    bool indexes_cells;
} Writer;

#define SAY(w, ...) g_string_append_printf((w)->text, __VA_ARGS__)

static int below(Writer *w, int limit)
{
    return g_rand_int_range(w->random, 0, limit);
}

static int write_value(Writer *w, int depth);

static int write_predicate(Writer *w, int depth)
{
    int a = write_value(w, depth), b = write_value(w, depth), p = w->next++;
    SAY(w, "setp.%s.s32 %%p%d, %%r%d, %%r%d;\n", below(w, 2) ? "lt" : "ne", p, a, b);
    for (int count = below(w, 3); count > 0; count--, p++)
        SAY(w, "not.pred %%p%d, %%p%d;\n", w->next++, p);
    return p;
}

static int write_address(Writer *w, int depth, bool in_cells)
{
    int index = write_value(w, depth), n = w->next;
    w->next += 4;
    SAY(w, "and.b32 %%r%d, %%r%d, %d; cvt.s64.s32 %%rd%d, %%r%d;\n", n, index, in_cells ? CELLS - 1 : -1, n,
        n);
    SAY(w, in_cells || below(w, 2) ? "shl.b64 %%rd%d, %%rd%d, 2;\n" : "mul.lo.s64 %%rd%d, %%rd%d, 68;\n",
        n + 1, n);
    SAY(w, "add.s64 %%rd%d, %s, %%rd%d;\n", n + 2, in_cells ? "%SP" : "%base", n + 1);
    SAY(w, "add.s64 %%rd%d, %%rd%d, %d;\n", n + 3, n + 2, in_cells ? 0 : 4 * below(w, 9) - 8);
    return n + 3;
}

static int write_leaf(Writer *w)
{
    static const char *const loads[] = {"u32", "u32", "u32", "s8"};
    int kind = below(w, 8), cell = below(w, CELLS);
    if (kind < 2 && w->settled_count > 0)
        return w->settled[below(w, w->settled_count)];
    if (kind < 5)
        SAY(w, "mov.b32 %%r%d, %%v%d;\n", w->next, below(w, VARIABLES));
    else if (kind < 7)
        SAY(w, "mov.u32 %%r%d, %d;\n", w->next, below(w, 9) - 2);
    else
        SAY(w, "ld.%s %%r%d, [%%SP+%d];\n", loads[cell], w->next, 4 * cell);
    return w->next++;
}

static int write_value(Writer *w, int depth)
{
    static const char *const operations[] = {"add.s32", "add.s32", "sub.s32", "mul.lo.s32",
                                             "shl.b32", "xor.b32", "rem.u32"};
    int kind = depth == 0 ? 0 : below(w, 10), a = kind < 3 ? write_leaf(w) : write_value(w, depth - 1);
    if (kind < 3)
        return a;
    int b =
        kind == 3 ? write_address(w, depth - 1, w->indexes_cells && below(w, 2)) : write_value(w, depth - 1);
    int p = kind == 4 ? write_predicate(w, depth - 1) : 0, r = w->next++;
    if (kind == 3)
        SAY(w, "ld.u32 %%r%d, [%%rd%d+0];\n", r, b);
    else if (kind == 4)
        SAY(w, "selp.b32 %%r%d, %%r%d, %%r%d, %%p%d;\n", r, a, b, p);
    else if (kind == 5)
        SAY(w,
            "{ .param .b32 x; .param .b32 y; st.param.b32 [x], %%r%d; call (y), g, (x); ld.param.b32 %%r%d, "
            "[y]; }\n",
            a, r);
    else
        SAY(w, "%s %%r%d, %%r%d, %%r%d;\n", operations[below(w, COUNT_OF(operations))], r, a, b);
    return r;
}

static void write_block(Writer *w, int depth);

static void write_choice(Writer *w, int depth)
{
    int p = write_predicate(w, 1), n = w->next++;
    SAY(w, "@%%p%d bra else%d; bra.uni then%d;\nthen%d:\n", p, n, n, n);
    write_block(w, depth - 1);
    SAY(w, "bra.uni end%d;\nelse%d:\n", n, n);
    write_block(w, depth - 1);
    SAY(w, "bra.uni end%d;\nend%d:\n", n, n);
}

static void write_loop(Writer *w, int depth)
{
    int n = w->next;
    w->next += 3;
    SAY(w, "mov.u32 %%r%d, 0;\ntop%d: mov.u32 %%r%d, %%r%d;\n", n, n, n + 1, n);
    SAY(w, "setp.lt.s32 %%p%d, %%r%d, %d; @!%%p%d bra end%d;\n", n, n + 1, below(w, 4), n, n);
    w->settled[w->settled_count++] = n + 1;
    write_block(w, depth - 1);
    SAY(w, "add.s32 %%r%d, %%r%d, 1; mov.u32 %%r%d, %%r%d; bra.uni top%d;\nend%d:\n", n + 2, n + 1, n, n + 2,
        n, n);
}

static void write_statement(Writer *w, int depth)
{
    SAY(w, ".loc 1 %d 1\n", w->next++);
    int kind = below(w, depth > 0 ? 10 : 7), value = write_value(w, 2), cell = below(w, CELLS);
    int other = kind == 2                ? write_predicate(w, 1)
                : kind == 4 || kind == 5 ? write_address(w, 1, w->indexes_cells && kind == 5)
                                         : 0;
    w->settled[w->settled_count++] = value;
    if (kind < 2)
        SAY(w, "mov.u32 %%v%d, %%r%d;\n", below(w, VARIABLES), value);
    else if (kind == 2)
        SAY(w, "@%%p%d mov.u32 %%v%d, %%r%d;\n", other, below(w, VARIABLES), value);
    else if (kind == 3)
        SAY(w, "st.%s [%%SP+%d], %%r%d;\n", cell == 3 || below(w, 20) == 0 ? "u8" : "u32", 4 * cell, value);
    else if (kind < 6)
        SAY(w, "st.u32 [%%rd%d], %%r%d;\n", other, value);
    else if (kind == 6)
        SAY(w, "mov.b32 %%r%d, %%v0; mov.b32 %%v0, %%v1; mov.b32 %%v1, %%r%d;\n", w->next, w->next),
            w->next++;
    else
        (kind == 7 ? write_loop : write_choice)(w, depth);
}

static void write_block(Writer *w, int depth)
{
    int settled = w->settled_count;
    for (int count = below(w, 4) + depth; count > 0; count--)
        write_statement(w, depth);
    w->settled_count = settled;
}

static char *write_function(GRand *random)
{
    Writer w = {.random = random,
                .text = g_string_new(""),
                .next = 1,
                .indexes_cells = !g_rand_int_range(random, 0, 3)};
    SAY(&w, ".version 8.0 .file 1 \"f\" .extern .func (.param .b32 r) g(.param .b32 a);\n"
            ".func (.param .b32 r) f(.param .b64 base, .param .b32 unused, .param .b32 n) {\n"
            ".local .align 4 .b8 depot[16]; .reg .b64 %%SP, %%SPL, %%base, %%rd<99999>; .reg .b32 %%v<9>, "
            "%%r<99999>;\n"
            ".reg .pred %%p<99999>; mov.u64 %%SPL, depot; cvta.local.u64 %%SP, %%SPL; ld.param.u64 %%base, "
            "[base];\n");
    for (int i = 0; i < VARIABLES; i++)
        if (below(&w, 16))
            SAY(&w, below(&w, 2) ? "ld.param.u32 %%v%d, [n];\n" : "mov.u32 %%v%d, 5;\n", i);
    for (int i = 0; i < CELLS; i++)
        if (below(&w, 16))
            SAY(&w, "st.%s [%%SP+%d], %%v%d;\n", i == 3 ? "u8" : "u32", 4 * i, i);
    write_block(&w, 3);
    SAY(&w, "st.param.b32 [r], %%v%d; ret; }", below(&w, VARIABLES));
    return g_string_free(w.text, false);
}

// One thread. All that it does to anything but its own frame goes into the trace.
typedef struct {
    const PtxFunction *function;
    uint64_t values[MAX_ROWS], undefined[MAX_ROWS];
    uint8_t local[16], local_defined[16];
    GString *trace;
} Machine;

static uint64_t value_of(const Machine *m, Operand operand)
{
    return is_register(operand)   ? m->values[operand]
           : is_constant(operand) ? m->function->constants[~operand].lane[0]
                                  : 0;
}

static uint64_t undefined_in(const Machine *m, Operand operand)
{
    return is_register(operand) ? m->undefined[operand] : 0;
}

static void set(Machine *m, Operand operand, uint64_t value, uint64_t undefined)
{
    m->values[operand] = value & ~undefined;
    m->undefined[operand] = undefined;
}

static void trace(Machine *m, const Instruction *in, uint64_t address, Operand value)
{
    g_string_append_printf(m->trace, "%d on line %u at %" PRIx64 ": %" PRIx64 "/%" PRIx64 "\n", in->op,
                           in->where->line, address, value_of(m, value), undefined_in(m, value));
}

static void run_arithmetic(Machine *m, const Instruction *in)
{
    uint64_t values[MAX_SOURCES], undefined[MAX_SOURCES], results[MAX_RESULTS],
        undefined_results[MAX_RESULTS];
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        values[i] = value_of(m, in->sources[i]);
        undefined[i] = undefined_in(m, in->sources[i]);
    }
    alu_evaluate(in, values, results);
    alu_undefined(in, values, undefined, undefined_results);
    set(m, in->results[0], results[0], undefined_results[0]);
}

static void run_access(Machine *m, const Instruction *in)
{
    uint64_t address = value_of(m, in->sources[0]) + (uint64_t)in->offset, at = address - LOCAL_WINDOW;
    if (at >= sizeof m->local) {
        trace(m, in, address, in->sources[1]);
        if (in->op == OP_LOAD)
            set(m, in->results[0], address % 7, 0);
        return;
    }
    uint64_t value = value_of(m, in->sources[1]), defined = ~undefined_in(m, in->sources[1]);
    if (in->op == OP_STORE) {
        memcpy(&m->local[at], &value, in->size);
        memcpy(&m->local_defined[at], &defined, in->size);
        return;
    }
    memcpy(&value, &m->local[at], in->size);
    memcpy(&defined, &m->local_defined[at], in->size);
    set(m, in->results[0], extend_bits(value, in->size * 8U, in->is_signed) & UINT32_MAX,
        extend_bits(~defined, in->size * 8U, in->is_signed) & UINT32_MAX);
}

// Ends at the return, or where an undefined value steers.
static void run(Machine *m)
{
    for (const Instruction *in = m->function->code, *next;; in = next) {
        next = in + 1;
        if (undefined_in(m, in->guard) ||
            ((in->op == OP_LOAD || in->op == OP_STORE) && undefined_in(m, in->sources[0]))) {
            g_string_append_printf(m->trace, "undefined on line %u\n", in->where->line);
            return;
        }
        if (in->guard != NO_OPERAND && !value_of(m, in->guard) != in->guard_negated)
            continue;
        switch (in->op) {
        case OP_ALU:
            run_arithmetic(m, in);
            break;
        case OP_UNDEFINED:
            set(m, in->results[0], 0, (uint64_t)in->offset);
            break;
        case OP_LOCAL_ADDRESS:
            set(m, in->results[0], (in->space == SPACE_GENERIC ? LOCAL_WINDOW : 0) + (uint64_t)in->offset, 0);
            break;
        case OP_LOAD:
        case OP_STORE:
            run_access(m, in);
            break;
        case OP_BRANCH:
            next = &m->function->code[in->target];
            break;
        case OP_CALL:
            trace(m, in, 0, in->call->arguments[0]);
            set(m, in->call->results[0], value_of(m, in->call->arguments[0]) / 2, 0);
            break;
        default:
            g_assert_cmpint(in->op, ==, OP_RETURN);
            trace(m, in, 0, m->function->results[0]);
            return;
        }
    }
}

typedef struct {
    uint64_t instructions, rows;
} Size;

static char *trace_of(const char *text, bool optimising, Size *size)
{
    PtxError error;
    PtxProgram *program = ptx_program_new((PtxLoader){0});
    ptx_program_set_optimising(program, optimising);
    PtxFunction *function = ptx_find_function(ptx_read(program, text, strlen(text), &error), "f");
    ptx_decode(function);
    g_assert_cmpuint(function->register_count, <=, MAX_ROWS);
    size->instructions += function->code_length;
    size->rows += function->register_count;
    GString *trace = g_string_new("");
    for (uint64_t n = 0; n < 3; n++) {
        g_autofree Machine *m = g_new0(Machine, 1);
        m->function = function;
        m->trace = trace;
        for (uint32_t i = 0; i < function->register_count; i++)
            m->values[i] = i == 0 ? UINT64_C(1) << 60 : i == 2 ? n * 3 : 0xbad;
        run(m);
    }
    ptx_program_free(program);
    return g_string_free(trace, false);
}

static void test_optimised_code_does_the_same(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    Size plain = {0}, optimised = {0};
    int rounds = g_test_thorough() ? 20000 : 500, undefined = 0;
    for (int round = 0; round < rounds; round++) {
        g_autofree char *text = write_function(random);
        g_autofree char *expected = trace_of(text, false, &plain), *got = trace_of(text, true, &optimised);
        if (strcmp(got, expected) != 0)
            g_error("%s\ngives\n%s\nand not\n%s", text, got, expected);
        undefined += strstr(expected, "undefined") != NULL;
    }
    g_assert_cmpint(undefined, >, rounds / 20);
    g_assert_cmpint(undefined, <, rounds / 2);
    g_assert_cmpuint(optimised.instructions * 2, <, plain.instructions);
    g_assert_cmpuint(optimised.rows * 10, <, plain.rows);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/optimiser/optimised-code-does-the-same", test_optimised_code_does_the_same);
    return g_test_run();
}
