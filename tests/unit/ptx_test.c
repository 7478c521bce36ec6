// The reader and the decoder, on nvcc's own output and on text written to be awkward.
#include "../fuzz/exercise.h"

#include <glib.h>

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"
#define KERNEL(body)                                                                                         \
    HEADER ".entry k(.param .u64 in) { .reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .pred %p<9>; ld.param.u64 "   \
           "%rd0, [in];" body "}"

static Arena storage;

static void *place(void *context, PtxVariable *variable)
{
    (void)context;
    void *bytes = variable->space == SPACE_SHARED ? NULL : arena_zeroed(&storage, variable->size);
    variable->address = (uintptr_t)bytes;
    return bytes;
}

static PtxProgram *program;

static PtxModule *read_text(const char *text)
{
    PtxError error = {0};
    PtxModule *module = ptx_read(program, arena_string(&storage, text_of(text)), strlen(text), &error);
    g_assert_cmpstr(error.message, ==, "");
    return module;
}

static char *seed(const char *name)
{
    g_autofree char *path = g_build_filename("tests/fuzz/seeds", name, NULL);
    char *text;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static PtxModule *read_seed(const char *name)
{
    g_autofree char *text = seed(name);
    return read_text(text);
}

static PtxFunction *first_kernel(const PtxModule *module)
{
    PtxFunction *kernel = ptx_kernel(module, 0);
    ptx_decode(kernel);
    return kernel;
}

// The first such instruction that accesses no parameter, or NULL.
static const Instruction *find(const PtxFunction *function, Opcode op)
{
    for (uint32_t i = 0; i < function->code_length; i++)
        if (function->code[i].op == op && function->code[i].space != SPACE_PARAM)
            return &function->code[i];
    return NULL;
}

static uint64_t word_of(const PtxModule *module, const char *symbol, size_t index)
{
    return ((const uint64_t *)(uintptr_t)ptx_find_variable(module, symbol)->address)[index];
}

static void assert_element(const PtxType *type, bool in_array, int64_t offset, size_t size,
                           const char *expected)
{
    char text[40];
    ptx_spell_element(type, in_array, offset, size, text, sizeof text);
    g_assert_cmpstr(text, ==, expected);
}

static void assert_value(const PtxType *type, int64_t offset, size_t size, uint64_t bits,
                         const char *expected)
{
    char text[40];
    ptx_spell_value(type, true, offset, size, bits, text, sizeof text);
    g_assert_cmpstr(text, ==, expected);
}

static void test_source_names(void)
{
    PtxFunction *kernel = first_kernel(read_seed("sample.ptx"));
    g_assert_cmpstr(kernel->name, ==, "step");
    g_assert_cmpuint(kernel->where->line, ==, 12);
    g_assert_cmpuint(kernel->max_threads, ==, 64);
    g_assert_cmpstr(kernel->parameters[2].name, ==, "flags");
    g_assert_cmpuint(kernel->parameters[2].offset, ==, 16);
    g_assert_cmpuint(kernel->parameter_bytes, ==, 24);
    g_assert_null(kernel->parameters[1].pointee);

    g_assert_cmpuint(kernel->shared_count, ==, 2);
    const PtxVariable *tile = kernel->shared[0], *cells = kernel->shared[1];
    g_assert_cmpstr(tile->name, ==, "tile");
    g_assert_cmpuint(tile->where->line, ==, 14);
    g_assert_cmpstr(cells->name, ==, "cells");
    g_assert_true(cells->is_dynamic);
    assert_element(tile->type, false, (3 * 17 + 16) * 4, 4, "[3][16]");
    assert_element(tile->type, false, -4, 4, "[-1][16]");
    assert_element(cells->type, false, 20, 4, "[5]");
    assert_element(cells->type, true, 20, 4, "[5]");
}

static void test_members_and_values(void)
{
    const PtxType *particle = ptx_kernel(read_seed("sample.ptx"), 0)->parameters[0].pointee;
    assert_element(particle, true, 2 * 40 + 8, 4, "[2].y");
    assert_element(particle, true, 40, 2, "[1].id");
    assert_element(particle, true, 12, 4, "[0].count");
    assert_element(particle, true, 24, 8, "[0].history[1]");
    assert_element(particle, true, 0, 16, "[0]");
    assert_element(NULL, true, 8, 4, "");
    assert_value(particle, 4, 4, 0x3dcccccd, "0.1");
    assert_value(particle, 4, 4, 0x4b800001, "16777218");
    assert_value(particle, 0, 2, 0xffff, "-1");
    assert_value(particle, 16, 8, 0xc004000000000000, "-2.5");
    assert_value(particle, 32, 1, 1, "true");
    assert_value(NULL, 0, 4, 7, "7");
    const PtxType single = {.tag = TAG_BASE, .encoding = ENCODING_FLOAT, .size = sizeof(float)};
    assert_value(&single, 8, 8, 0x3f000000c0200000, "{-2.5, 0.5}");
}

static void test_inlined_lines(void)
{
    const PtxFunction *kernel = first_kernel(read_seed("sample.ptx"));
    g_autoptr(GString) paths = g_string_new("");
    for (const Instruction *in = kernel->code; in < kernel->code + kernel->code_length; in++)
        for (const SourceLine *at = in->where; in->op == OP_STORE && in->where->line == 9 && at;
             at = at->inlined_at)
            g_string_append_printf(paths, "%s:%u ", at->function, at->line);
    g_assert_cmpstr(paths->str, ==, "inner:9 outer:10 step:16 ");

    const SourceLine *where = find(first_kernel(read_seed("forms.ptx")), OP_ATOMIC)->where;
    g_assert_cmpstr(where->file, ==, "formsé.cu");
    g_assert_cmpstr(where->function, ==, "f");
    g_assert_cmpuint(where->inlined_at->line, ==, 3);
}

static void test_initialisers_across_modules(void)
{
    const PtxModule *user = read_seed("forms.ptx");
    g_assert_true(ptx_find_function(user, "elsewhere")->is_external);
    const PtxModule *library =
        read_text(HEADER ".visible .func (.param .b32 r) elsewhere(.param .b64 a) { ret; }");
    g_assert_true(ptx_function_at(program, word_of(user, "pointers", 0)) ==
                  ptx_find_function(library, "elsewhere"));
    g_assert_null(ptx_function_at(program, word_of(user, "pointers", 0) + 1));
    uint64_t table = ptx_find_variable(user, "table")->address;
    g_assert_cmphex(word_of(user, "pointers", 1), ==, table + 8);
    g_assert_cmphex(*(const uint16_t *)(uintptr_t)ptx_find_variable(user, "packed")->address, ==,
                    table & 0xffff);
    g_assert_cmphex(word_of(user, "table", 0), ==, 0xc4fa00003fc00000);
    g_assert_null(find(first_kernel(user), OP_UNSUPPORTED));
}

static void assert_refused(const char *text, unsigned line, const char *message)
{
    PtxError error;
    g_assert_null(ptx_read(program, text, strlen(text), &error));
    g_assert_cmpstr(error.message, ==, message);
    g_assert_cmpuint(error.line, ==, line);
}

static void test_errors_have_positions(void)
{
    assert_refused("", 1, "expected .version at the end of the PTX");
    assert_refused(HEADER "\n.global .u33 x;", 5, "unknown type or attribute at `u33`");
    assert_refused(HEADER ".global .u8 x[1] = {1,\n2};", 5, "too many initial values at `2`");
    assert_refused(HEADER ".global .u64 x = y;", 4, "unknown symbol at `y`");
    assert_refused(HEADER ".global .u8 x[99999999][99999999];", 4, "the number is too large at `99999999`");
    assert_refused(HEADER ".entry k()\n{ {\n}", 5, "this brace is never closed at `{`");
    g_autofree char *opening = g_strnfill(100000, '(');
    g_autofree char *deep = g_strconcat(HEADER ".global .u32 x = ", opening, ";", NULL);
    assert_refused(deep, 4, "the expression is nested too deeply at `(`");
}

static void assert_unsupported(const char *text, const char *spelling)
{
    g_assert_cmpstr(find(first_kernel(read_text(text)), OP_UNSUPPORTED)->spelling, ==, spelling);
}

static void test_nothing_is_misread(void)
{
    assert_unsupported(KERNEL("tex.1d.v4.f32.s32 {%r0, %r1, %r2, %r3}, [%rd0, {%r4}];"),
                       "tex.1d.v4.f32.s32 (textures)");
    assert_unsupported(KERNEL("mma.sync.aligned.m8n8k4 {%r0};"),
                       "mma.sync.aligned.m8n8k4 (a form of the tensor cores' instructions)");
    assert_unsupported(KERNEL("fence.acq_rel.grid;"), "fence.acq_rel.grid (a form of the PTX instruction)");
    assert_unsupported(KERNEL("add.acquire.u32 %r0, 1, 2;"),
                       "add.acquire.u32 (a form of the PTX instruction)");
    assert_unsupported(KERNEL("add.u32 %r0, 1, 2, 3;"), "add.u32 (a form of the PTX instruction)");
    assert_unsupported(KERNEL("mov.u32 %r9, 1;"), "mov.u32 (unknown name at `%r9`)");
    assert_unsupported(KERNEL("{ inner: } bra inner;"), "bra (no such label)");
}

static unsigned flow_of(const char *text, Opcode op)
{
    return find(first_kernel(read_text(text)), op)->flow;
}

static void test_where_values_flow(void)
{
    g_assert_cmpuint(flow_of(KERNEL("atom.add.u32 %r0, [%rd0], 1;"), OP_ATOMIC), ==, 0);
    g_assert_cmpuint(flow_of(KERNEL("ld.u32 %r0, [%rd0]; add.u32 %r1, %r0, 1; st.u32 [%rd0], %r1;"), OP_LOAD),
                     ==, FLOW_ESCAPES);
    g_assert_cmpuint(
        flow_of(KERNEL("top: ld.u32 %r0, [%rd0]; setp.eq.u32 %p0, %r0, 0; @%p0 bra top;"), OP_LOAD), ==,
        FLOW_BRANCH | FLOW_LOOP_EXIT);
    // It chooses within a counted loop.
    g_assert_cmpuint(flow_of(KERNEL("mov.u32 %r1, 0; top: ld.u32 %r0, [%rd0]; setp.eq.u32 %p0, %r0, 0; @%p0 "
                                    "bra next; st.u32 [%rd0], 1;"
                                    "next: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 9; @%p1 bra top;"),
                             OP_LOAD),
                     ==, FLOW_BRANCH);
    // It chooses whether a flag is set that ends the loop.
    g_assert_cmpuint(flow_of(KERNEL("mov.pred %p1, 0; top: @%p1 bra out; ld.u32 %r0, [%rd0]; setp.eq.u32 "
                                    "%p0, %r0, 0; @%p0 bra next;"
                                    "mov.pred %p1, 1; next: bra top; out:"),
                             OP_LOAD),
                     ==, FLOW_BRANCH | FLOW_LOOP_EXIT);
    PtxFunction *helper = ptx_find_function(read_seed("sample.ptx"), "__uAtomicAdd");
    ptx_decode(helper);
    g_assert_cmpuint(find(helper, OP_ATOMIC)->flow, ==, FLOW_RETURNED);
}

static void test_fat_binaries(void)
{
    struct {
        uint32_t header[4];
        struct {
            uint32_t header[16];
            char text[8];
        } entries[3];
    } image = {
        {0xba55ed50, 0x100001, sizeof image.entries},
        {{{2, 64, 8, [7] = 80}, "cubin"}, {{1, 64, 8, [7] = 90}, "newer"}, {{1, 64, 8, [7] = 80}, "ours"}}};
    PtxError error;
    size_t length;
    g_assert_cmpstr(ptx_from_fat_image(&image, sizeof image, &length, &error), ==, "ours");
    g_assert_cmpuint(length, ==, 4);
    for (size_t size = 0; size < sizeof image; size++)
        g_assert_null(ptx_from_fat_image(&image, size, &length, &error));
    g_assert_cmpstr(error.message, ==, "the fat binary is damaged");
    image.entries[1].header[10] = image.entries[2].header[10] = 0x8000;
    g_assert_null(ptx_from_fat_image(&image, sizeof image, &length, &error));
    g_assert_nonnull(strstr(error.message, "--no-compress"));
}

static void mutate(GRand *random, GString *text)
{
    gssize at = g_rand_int_range(random, 0, (int)text->len),
           length = MIN(g_rand_int_range(random, 1, 20), (gssize)text->len - at);
    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        g_string_erase(text, at, length);
        break;
    case 1:
        g_string_insert_len(text, g_rand_int_range(random, 0, (int)text->len), text->str + at, length);
        break;
    case 2:
        text->str[at] = (char)g_rand_int(random);
        break;
    default: // a changed number leaves the grammar whole, and so reaches further
        at += (gssize)strcspn(text->str + at, "0123456789");
        if (at < (gssize)text->len)
            text->str[at] = (char)g_rand_int_range(random, '0', '9' + 1);
    }
}

static void test_mutations(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree char *sample = seed("sample.ptx"), *forms = seed("forms.ptx");
    unsigned read = 0;
    for (int round = 0; round < 1500; round++) {
        g_autoptr(GString) text = g_string_new(round % 3 ? forms : sample);
        for (int count = g_rand_int_range(random, 1, 5); count > 0; count--)
            mutate(random, text);
        read += exercise(text->str, text->len);
    }
    g_assert_cmpuint(read, >, 500);
    g_assert_cmpuint(read, <, 1500);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ptx/source-names", test_source_names);
    g_test_add_func("/ptx/members-and-values", test_members_and_values);
    g_test_add_func("/ptx/inlined-lines", test_inlined_lines);
    g_test_add_func("/ptx/initialisers-across-modules", test_initialisers_across_modules);
    g_test_add_func("/ptx/errors-have-positions", test_errors_have_positions);
    g_test_add_func("/ptx/nothing-is-misread", test_nothing_is_misread);
    g_test_add_func("/ptx/where-values-flow", test_where_values_flow);
    g_test_add_func("/ptx/fat-binaries", test_fat_binaries);
    g_test_add_func("/ptx/mutations", test_mutations);
    program = ptx_program_new((PtxLoader){.place = place});
    int status = g_test_run();
    ptx_program_free(program);
    arena_free(&storage);
    return status;
}
