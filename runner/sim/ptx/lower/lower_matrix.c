// The tensor cores' instructions: mma, wmma, wgmma, ldmatrix, stmatrix and movmatrix.
#include "sim/ptx/lower/lower_matrix_statement.h"

// An instruction being put together. Reading an operand may emit others, so it is emitted last.
typedef struct {
    MatrixStatement st;
    Instruction in;
    MatrixForm form;
    Operand sources[3 * MAX_FRAGMENT_REGISTERS], results[MAX_FRAGMENT_REGISTERS];
} MatrixDraft;

static bool is_integer(ElementType type)
{
    return type == ELEMENT_S8 || type == ELEMENT_U8;
}

static bool is_fp8(ElementType type)
{
    return type == ELEMENT_E4M3 || type == ELEMENT_E5M2;
}

static bool can_multiply(ElementType a, ElementType b)
{
    return is_integer(a) ? is_integer(b)
           : is_fp8(a)   ? is_fp8(b)
                         : a == b && a != ELEMENT_F32 && a != ELEMENT_S32;
}

static bool can_accumulate(ElementType factor, ElementType sum)
{
    if (is_integer(factor) || factor == ELEMENT_F64)
        return sum == (is_integer(factor) ? ELEMENT_S32 : ELEMENT_F64);
    return sum == ELEMENT_F32 || (sum == ELEMENT_F16 && (factor == ELEMENT_F16 || is_fp8(factor)));
}

static void take_types(MatrixDraft *draft, const MatrixRole *roles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        require_form(&draft->st, take_element_type(&draft->st, &draft->form.fragments[roles[i]].type));
}

static void check_types(MatrixDraft *draft)
{
    const Fragment *fragments = draft->form.fragments;
    ElementType a = fragments[ROLE_A].type;
    draft->form.saturates = is_integer(a) && take_word(&draft->st, "satfinite");
    require_form(&draft->st, can_multiply(a, fragments[ROLE_B].type) &&
                                 can_accumulate(a, fragments[ROLE_C].type) &&
                                 can_accumulate(a, fragments[ROLE_D].type));
    static const char *const roundings[] = {"rn", "rz", "rm", "rp"};
    int rounding = a == ELEMENT_F64 ? take_word_among(&draft->st, roundings, COUNT_OF(roundings)) : -1;
    draft->form.rounding = rounding < 0 ? ROUND_NEAREST_EVEN : (uint8_t)rounding;
}

static void add_registers(MatrixDraft *draft, const Argument *data, unsigned count, ElementType type,
                          bool are_results)
{
    Decoder *d = draft->st.d;
    bool is_vector = data->kind == ARGUMENT_VECTOR;
    require_form(&draft->st, count == (is_vector ? data->count : 1));
    ValueType value_type = type == ELEMENT_F64 ? TYPE_F64 : type == ELEMENT_F32 ? TYPE_F32 : TYPE_U32;
    for (unsigned i = 0; i < count && !d->refusal; i++) {
        const Argument *item = is_vector ? &data->items[i] : data;
        if (are_results)
            draft->results[draft->form.result_count++] = result_of(d, item);
        else
            draft->sources[draft->form.source_count++] = source_of(d, item, value_type);
    }
}

static void add_fragment(MatrixDraft *draft, const Argument *data, MatrixRole role, bool is_result)
{
    enum { WMMA_HALF_REGISTERS = 8 }; // whatever the shape, so some of them are copies
    Fragment *fragment = &draft->form.fragments[role];
    bool has_copies = draft->form.family == FAMILY_WMMA && role <= ROLE_B && fragment->type == ELEMENT_F16;
    fragment->registers = has_copies ? WMMA_HALF_REGISTERS : distinct_registers(&draft->form, role);
    add_registers(draft, data, fragment->registers, fragment->type, is_result);
}

static void take_product_operands(MatrixDraft *draft)
{
    draft->in.mode = MATRIX_MULTIPLY;
    add_fragment(draft, take_argument(&draft->st), ROLE_D, true);
    for (MatrixRole role = ROLE_A; role <= ROLE_C; role++)
        add_fragment(draft, take_argument(&draft->st), role, false);
}

static bool take_is_column_major(MatrixStatement *st)
{
    static const char *const layouts[] = {"row", "col"};
    int layout = take_word_among(st, layouts, COUNT_OF(layouts));
    require_form(st, layout >= 0);
    return layout == 1;
}

static bool is_mma_shape(const MatrixForm *form)
{
    ElementType type = form->fragments[ROLE_A].type;
    unsigned depth = form->k * element_bytes(type);
    if (type == ELEMENT_F64)
        return form->m == 8 ? form->k == 4 : form->m == 16 && (form->k == 4 || form->k == 8 || form->k == 16);
    return form->m == 8 ? is_integer(type) && depth == 16 : form->m == 16 && (depth == 16 || depth == 32);
}

// mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 d, a, b, c
static void lower_mma(MatrixDraft *draft)
{
    MatrixStatement *st = &draft->st;
    draft->form.name = "mma.sync";
    take_shape(st, &draft->form);
    require_form(st, !take_is_column_major(st));
    require_form(st, take_is_column_major(st));
    take_types(draft, (MatrixRole[]){ROLE_D, ROLE_A, ROLE_B, ROLE_C}, 4);
    check_types(draft);
    require_form(st, draft->form.n == 8 && is_mma_shape(&draft->form));
    require_form(st, draft->form.fragments[ROLE_C].type == draft->form.fragments[ROLE_D].type);
    take_product_operands(draft);
}

static bool is_wmma_shape(const MatrixForm *form, ElementType type, MatrixRole role)
{
    unsigned m = form->m, n = form->n, k = form->k;
    if (type == ELEMENT_F64)
        return m == 8 && n == 8 && k == 4;
    if (m == 16 && n == 16 && k == 8)
        return type == (role <= ROLE_B ? ELEMENT_TF32 : ELEMENT_F32);
    bool has_type = role <= ROLE_B ? type == ELEMENT_F16 || type == ELEMENT_BF16 || is_integer(type)
                                   : type == ELEMENT_F16 || type == ELEMENT_F32 || type == ELEMENT_S32;
    return has_type && k == 16 && m * n == 256 && m >= 8 && n >= 8;
}

// wmma.mma.sync.aligned.row.col.m16n16k16.f32.bf16.bf16.f32 d, a, b, c; for halves, only D's and C's types
static void lower_wmma_multiply(MatrixDraft *draft)
{
    MatrixStatement *st = &draft->st;
    Fragment *fragments = draft->form.fragments;
    draft->form.name = "mma_sync";
    fragments[ROLE_A].is_transposed = take_is_column_major(st);
    fragments[ROLE_B].is_transposed = !take_is_column_major(st);
    take_types(draft, (MatrixRole[]){ROLE_D, ROLE_A}, 2);
    if (take_element_type(st, &fragments[ROLE_B].type)) {
        take_types(draft, (MatrixRole[]){ROLE_C}, 1);
    } else {
        fragments[ROLE_C].type = fragments[ROLE_A].type;
        fragments[ROLE_A].type = fragments[ROLE_B].type = ELEMENT_F16;
    }
    check_types(draft);
    require_form(st, is_wmma_shape(&draft->form, fragments[ROLE_A].type, ROLE_A));
    take_product_operands(draft);
}

static void take_address(MatrixDraft *draft)
{
    static const char *const spaces[] = {"global", "shared", "shared::cta"};
    int space = take_word_among(&draft->st, spaces, COUNT_OF(spaces));
    const Argument *address = take_argument(&draft->st);
    require_form(&draft->st, address->in_brackets);
    draft->in.space = space < 0 ? SPACE_GENERIC : space == 0 ? SPACE_GLOBAL : SPACE_SHARED;
    if (address->kind == ARGUMENT_ADDRESS_OF) {
        const NameBinding *binding = address->binding;
        const PtxVariable *variable = binding->kind == BOUND_SYMBOL ? binding->symbol->variable : NULL;
        require_form(&draft->st, variable);
        draft->in.space = variable ? variable->space : SPACE_GENERIC;
    }
    draft->in.sources[0] = source_of(draft->st.d, address, TYPE_U64);
    draft->in.offset = address->displacement;
}

// wmma.load.a.sync.aligned.row.m16n16k16.f16 r, [p], stride and wmma.store.d... [p], r, stride
static void lower_wmma_move(MatrixDraft *draft, bool loads)
{
    static const char *const roles[ROLE_COUNT] = {"a", "b", "c", "d"};
    MatrixStatement *st = &draft->st;
    MatrixForm *form = &draft->form;
    int role = take_word_among(st, roles, ROLE_COUNT);
    require_form(st, role >= 0 && loads == (role != ROLE_D));
    form->name = loads ? "load_matrix_sync" : "store_matrix_sync";
    form->moved = role < 0 ? ROLE_A : (MatrixRole)role;
    Fragment *fragment = &form->fragments[form->moved];
    fragment->is_transposed = take_is_column_major(st) != (form->moved == ROLE_B);
    take_types(draft, &form->moved, 1);
    require_form(st, is_wmma_shape(form, fragment->type, form->moved));
    draft->in.mode = loads ? MATRIX_LOAD_TILE : MATRIX_STORE_TILE;
    if (!loads)
        take_address(draft);
    add_fragment(draft, take_argument(st), form->moved, loads);
    if (loads)
        take_address(draft);
    MatrixSize size = matrix_size(form, form->moved);
    draft->in.sources[1] = st->arguments_taken < st->argument_count
                               ? take_source(st, TYPE_U32)
                               : constant(st->d, fragment->is_transposed ? size.lines : size.length);
}

static void lower_wmma(MatrixDraft *draft)
{
    MatrixStatement *st = &draft->st;
    draft->form.family = FAMILY_WMMA;
    take_shape(st, &draft->form);
    if (take_word(st, "mma")) {
        lower_wmma_multiply(draft);
        return;
    }
    bool loads = take_word(st, "load");
    require_form(st, loads || take_word(st, "store"));
    lower_wmma_move(draft, loads);
}

static void take_square_of_halves(MatrixDraft *draft)
{
    require_form(&draft->st, take_word(&draft->st, "m8n8") && take_word(&draft->st, "b16"));
    draft->form.fragments[ROLE_A].is_transposed = take_word(&draft->st, "trans");
}

// ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 r, [p] and stmatrix... [p], r
static void lower_rows(MatrixDraft *draft, bool loads)
{
    static const char *const counts[] = {"x1", "x2", "x4"};
    int log_count = take_word_among(&draft->st, counts, COUNT_OF(counts));
    require_form(&draft->st, log_count >= 0);
    take_square_of_halves(draft);
    draft->form.name = loads ? "ldmatrix" : "stmatrix";
    draft->in.mode = loads ? MATRIX_LOAD_ROWS : MATRIX_STORE_ROWS;
    draft->in.count = log_count < 0 ? 1 : 1U << log_count;
    if (!loads)
        take_address(draft);
    add_registers(draft, take_argument(&draft->st), draft->in.count, ELEMENT_F16, loads);
    if (loads)
        take_address(draft);
}

static void lower_ldmatrix(MatrixDraft *draft)
{
    lower_rows(draft, true);
}

static void lower_stmatrix(MatrixDraft *draft)
{
    lower_rows(draft, false);
}

// movmatrix.sync.aligned.m8n8.trans.b16 d, a
static void lower_movmatrix(MatrixDraft *draft)
{
    take_square_of_halves(draft);
    draft->form.name = "movmatrix";
    draft->in.mode = MATRIX_TRANSPOSE;
    add_registers(draft, take_argument(&draft->st), 1, ELEMENT_F16, true);
    add_registers(draft, take_argument(&draft->st), 1, ELEMENT_F16, false);
}

// Whether the next argument is `set`, as opposed to `clear`.
static bool take_flag(MatrixStatement *st, int64_t set, int64_t clear)
{
    int64_t value = take_integer(st);
    require_form(st, value == set || value == clear);
    return value == set;
}

// wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 d, a, b, scale-d, scale-a, scale-b, trans-a, trans-b
static void lower_async_multiply(MatrixDraft *draft)
{
    MatrixStatement *st = &draft->st;
    MatrixForm *form = &draft->form;
    Fragment *a = &form->fragments[ROLE_A], *b = &form->fragments[ROLE_B];
    take_shape(st, form);
    take_types(draft, (MatrixRole[]){ROLE_D, ROLE_A, ROLE_B}, 3);
    form->fragments[ROLE_C].type = form->fragments[ROLE_D].type;
    check_types(draft);
    require_form(st, form->m == 64 && form->n % 8 == 0 && form->n <= MAX_MATRIX_COLUMNS &&
                         form->k * element_bytes(a->type) == 32 && a->type != ELEMENT_F64);
    form->family = FAMILY_WGMMA;
    form->m /= WARPGROUP_WARPS;
    const Argument *sums = take_argument(st), *factor = take_argument(st);
    add_fragment(draft, sums, ROLE_D, true);
    if (factor->kind == ARGUMENT_VECTOR)
        add_fragment(draft, factor, ROLE_A, false);
    else
        draft->in.sources[0] = source_of(st->d, factor, TYPE_U64);
    add_fragment(draft, sums, ROLE_C, false);
    draft->in.sources[1] = take_source(st, TYPE_U64);
    draft->in.sources[2] = take_source(st, TYPE_PRED);
    if (is_integer(a->type))
        return;
    a->is_negated = take_flag(st, -1, 1);
    b->is_negated = take_flag(st, -1, 1);
    if (element_bytes(a->type) != 2)
        return;
    a->is_transposed = !a->registers && take_flag(st, 1, 0);
    b->is_transposed = take_flag(st, 1, 0);
}

static void lower_wgmma(MatrixDraft *draft)
{
    static const char *const verbs[] = {"mma_async", "fence", "commit_group", "wait_group"};
    static const char *const names[] = {"wgmma.mma_async", "wgmma.fence", "wgmma.commit_group",
                                        "wgmma.wait_group"};
    int verb = take_word_among(&draft->st, verbs, COUNT_OF(verbs));
    require_form(&draft->st, verb >= 0);
    if (verb < 0)
        return;
    draft->form.name = names[verb];
    draft->in.mode = (uint8_t)(MATRIX_ASYNC_MULTIPLY + verb);
    if (draft->in.mode == MATRIX_ASYNC_MULTIPLY)
        lower_async_multiply(draft);
    else if (draft->in.mode == MATRIX_ASYNC_WAIT)
        draft->in.target = (uint32_t)take_integer(&draft->st);
}

static void emit_matrix(MatrixDraft *draft)
{
    Decoder *d = draft->st.d;
    MatrixForm *form = &draft->form;
    form->sources = arena_copy(d->arena, draft->sources, form->source_count * sizeof(Operand));
    form->results = arena_copy(d->arena, draft->results, form->result_count * sizeof(Operand));
    draft->in.matrix = arena_copy(d->arena, form, sizeof *form);
    draft->in.guard = d->guard;
    draft->in.guard_negated = d->guard_negated;
    *emit(d, OP_MATRIX) = draft->in;
}

bool decode_matrix_instruction(Decoder *d, TextSpan name)
{
    static const struct {
        const char *name;
        void (*lower)(MatrixDraft *draft);
    } mnemonics[] = {{"mma", lower_mma},           {"wmma", lower_wmma},
                     {"wgmma", lower_wgmma},       {"ldmatrix", lower_ldmatrix},
                     {"stmatrix", lower_stmatrix}, {"movmatrix", lower_movmatrix}};
    size_t i = 0;
    while (i < COUNT_OF(mnemonics) && !text_is(name, mnemonics[i].name))
        i++;
    if (i == COUNT_OF(mnemonics))
        return false;
    MatrixDraft draft = {.st.d = d, .in = instruction_new(OP_MATRIX, d->function->where)};
    MatrixStatement *st = &draft.st;
    if (!parse_matrix_statement(st))
        return true;
    take_word(st, "sync");
    take_word(st, "aligned");
    mnemonics[i].lower(&draft);
    require_form(st, !st->word_count && st->arguments_taken == st->argument_count);
    if (!d->refusal)
        emit_matrix(&draft);
    return true;
}
