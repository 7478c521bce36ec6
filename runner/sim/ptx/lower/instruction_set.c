// Every mnemonic that we know, and the grammar that most instructions share.
#include "sim/ptx/lower/decoder.h"

typedef struct {
    const char *name;
    Lowering *lower; // NULL if the instruction has no effect that a program could see
    unsigned variant;
} Mnemonic;

static const Mnemonic mnemonics[] = {
    {"add", lower_add, ALU_ADD},
    {"sub", lower_add, ALU_SUBTRACT},
    {"addc", lower_add_with_carry, ALU_ADD},
    {"subc", lower_add_with_carry, ALU_SUBTRACT},
    {"mul", lower_multiply, ALU_MULTIPLY},
    {"mad", lower_multiply, ALU_MULTIPLY_ADD},
    {"madc", lower_multiply_with_carry, 0},
    {"mul24", lower_multiply_24, ALU_MULTIPLY},
    {"mad24", lower_multiply_24, ALU_MULTIPLY_ADD},
    {"fma", lower_ternary, ALU_MULTIPLY_ADD},
    {"sad", lower_ternary, ALU_DISTANCE},
    {"fns", lower_ternary, ALU_FIND_NTH},
    {"div", lower_binary, ALU_DIVIDE},
    {"rem", lower_binary, ALU_REMAINDER},
    {"min", lower_binary, ALU_MINIMUM},
    {"max", lower_binary, ALU_MAXIMUM},
    {"and", lower_binary, ALU_AND},
    {"or", lower_binary, ALU_OR},
    {"xor", lower_binary, ALU_XOR},
    {"copysign", lower_binary, ALU_COPY_SIGN},
    {"bmsk", lower_binary, ALU_FIELD_MASK},
    {"szext", lower_binary, ALU_EXTEND},
    {"abs", lower_unary, ALU_ABSOLUTE},
    {"neg", lower_unary, ALU_NEGATE},
    {"brev", lower_unary, ALU_REVERSE},
    {"rcp", lower_unary, ALU_RECIPROCAL},
    {"sqrt", lower_unary, ALU_SQUARE_ROOT},
    {"rsqrt", lower_unary, ALU_RECIPROCAL_ROOT},
    {"sin", lower_unary, ALU_SINE},
    {"cos", lower_unary, ALU_COSINE},
    {"lg2", lower_unary, ALU_LOG2},
    {"ex2", lower_unary, ALU_EXP2},
    {"tanh", lower_unary, ALU_TANH},
    {"popc", lower_unary, ALU_POPULATION},
    {"clz", lower_unary, ALU_LEADING_ZEROS},
    {"bfind", lower_unary, ALU_FIND_TOP},
    {"dp4a", lower_dot, ALU_DOT_4},
    {"dp2a", lower_dot, ALU_DOT_2},
    {"not", lower_not, 0},
    {"cnot", lower_logical_not, 0},
    {"shl", lower_shift, ALU_SHIFT_LEFT},
    {"shr", lower_shift, ALU_SHIFT_RIGHT},
    {"shf", lower_funnel, 0},
    {"bfe", lower_field, ALU_FIELD_EXTRACT},
    {"bfi", lower_field, ALU_FIELD_INSERT},
    {"prmt", lower_permute, 0},
    {"lop3", lower_lookup, 0},
    {"testp", lower_classify, 0},

    {"mov", lower_move, 0},
    {"cvt", lower_convert, 0},
    {"setp", lower_set_predicate, 0},
    {"set", lower_set, 0},
    {"selp", lower_select, 0},
    {"slct", lower_select_by_sign, 0},

    {"vadd", lower_video, ALU_ADD},
    {"vsub", lower_video, ALU_SUBTRACT},
    {"vabsdiff", lower_video, ALU_DISTANCE},
    {"vmin", lower_video, ALU_MINIMUM},
    {"vmax", lower_video, ALU_MAXIMUM},
    {"vshl", lower_video, ALU_SHIFT_LEFT},
    {"vshr", lower_video, ALU_SHIFT_RIGHT},
    {"vset", lower_video, ALU_COMPARE},
    {"vadd2", lower_video_2, ALU_ADD},
    {"vsub2", lower_video_2, ALU_SUBTRACT},
    {"vavrg2", lower_video_2, ALU_AVERAGE},
    {"vabsdiff2", lower_video_2, ALU_DISTANCE},
    {"vmin2", lower_video_2, ALU_MINIMUM},
    {"vmax2", lower_video_2, ALU_MAXIMUM},
    {"vset2", lower_video_2, ALU_COMPARE},
    {"vadd4", lower_video_4, ALU_ADD},
    {"vsub4", lower_video_4, ALU_SUBTRACT},
    {"vavrg4", lower_video_4, ALU_AVERAGE},
    {"vabsdiff4", lower_video_4, ALU_DISTANCE},
    {"vmin4", lower_video_4, ALU_MINIMUM},
    {"vmax4", lower_video_4, ALU_MAXIMUM},
    {"vset4", lower_video_4, ALU_COMPARE},

    {"ld", lower_load, 0},
    {"ldu", lower_load, 0},
    {"st", lower_store, 0},
    {"atom", lower_atomic, true},
    {"red", lower_atomic, false},
    {"fence", lower_fence, 0},
    {"membar", lower_fence, FENCE_SEQUENTIAL},
    {"cvta", lower_convert_address, 0},
    {"isspacep", lower_is_space, 0},
    {"cp", lower_async_copy, 0},
    {"mbarrier", lower_mbarrier, 0},
    {"mapa", lower_map_address, 0},
    {"getctarank", lower_rank_of_address, 0},
    {"createpolicy", lower_policy, 0},
    {"prefetch", NULL, 0},
    {"prefetchu", NULL, 0},
    {"applypriority", NULL, 0},
    {"discard", NULL, 0},
    {"pmevent", NULL, 0},

    {"bra", lower_branch, 0},
    {"brx", lower_branch_table, 0},
    {"call", lower_call, 0},
    {"ret", lower_plain, OP_RETURN},
    {"exit", lower_plain, OP_EXIT},
    {"trap", lower_plain, OP_TRAP},
    {"brkpt", lower_plain, OP_TRAP},
    {"nanosleep", lower_sleep, 0},
    {"bar", lower_barrier, true},
    {"barrier", lower_barrier, false},
    {"shfl", lower_shuffle, 0},
    {"vote", lower_vote, 0},
    {"match", lower_match, 0},
    {"redux", lower_reduce, 0},
    {"elect", lower_elect, 0},
    {"setmaxnreg", lower_set_registers, 0},
    {"griddepcontrol", lower_grid_dependency, 0},
    {"activemask", lower_active_mask, 0},
};

static const char *feature_of(TextSpan mnemonic)
{
    static const struct {
        const char *prefix, *feature;
    } features[] = {
        {"tex", "textures"},
        {"tld4", "textures"},
        {"txq", "textures"},
        {"istypep", "textures"},
        {"su", "surfaces"},
        {"tensormap", "changing a tensor map in a kernel"},
        {"multimem", "memory of several GPUs"},
        {"tcgen05", "the tensor cores of sm_100"},
        {"alloca", "alloca in device code"},
        {"stack", "alloca in device code"},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (text_starts(mnemonic, features[i].prefix))
            return features[i].feature;
    return "a PTX instruction";
}

#define SPELL_MODIFIER(name, spelling) {spelling, MOD_##name},
static const struct ModifierName {
    const char *spelling;
    Modifier modifier;
} modifier_names[] = {{"shared::cta", MOD_SHARED},
                      {"sync_restrict::shared::cluster", MOD_SYNC_RESTRICT},
                      {"param::entry", MOD_PARAM},
                      {"param::func", MOD_PARAM},
                      MODIFIERS(SPELL_MODIFIER)};

static void index_instruction_set(PtxProgram *program)
{
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++)
        name_entry(&program->mnemonics, &program->arena, text_of(mnemonics[i].name))->value =
            (void *)&mnemonics[i];
    for (size_t i = 0; i < COUNT_OF(modifier_names); i++)
        name_entry(&program->modifiers, &program->arena, text_of(modifier_names[i].spelling))->value =
            (void *)&modifier_names[i];
}

static const char strange_form[] = "a form of the PTX instruction";

// modifiers = (type | modifier | cache hint)*
static void parse_modifiers(Decoder *d, Statement *st)
{
    for (Lexer *lexer = &d->lexer; lexer->kind == TOKEN_DOTTED; lexer_advance(lexer)) {
        ValueType type = type_named(lexer->text);
        const struct ModifierName *name =
            type ? NULL : name_value(&d->module->program->modifiers, lexer->text);
        if (type != TYPE_NONE && st->type_count < MAX_TYPES)
            st->types[st->type_count++] = type;
        else if (name)
            st->modifiers[name->modifier] = true;
        else if (!text_starts(lexer->text, "L1::") && !text_starts(lexer->text, "L2::"))
            refuse(d, strange_form);
    }
    st->modifiers[MOD_SHARED] |= st->modifiers[MOD_SHARED_CLUSTER];
}

// arguments = (argument ("|" argument)? ("," argument)*)?
static bool parse_arguments(Decoder *d, Statement *st)
{
    Lexer *lexer = &d->lexer;
    if (lexer->kind == ';')
        return true;
    if (!parse_argument(d, &st->arguments[st->argument_count++]))
        return false;
    st->has_second = lexer_accept(lexer, '|');
    if (st->has_second && !parse_argument(d, &st->second))
        return false;
    while (st->argument_count < MAX_ARGUMENTS && lexer_accept(lexer, ','))
        if (!parse_argument(d, &st->arguments[st->argument_count++]))
            return false;
    st->argument_count -= take(st, MOD_CACHE_HINT); // the policy comes last
    return true;
}

static bool is_wholly_taken(const Statement *st)
{
    return !memchr(st->modifiers, true, sizeof st->modifiers) && !st->has_second &&
           st->types_taken == low_bits(st->type_count) && st->arguments_taken == low_bits(st->argument_count);
}

static void skip_to_semicolon(Lexer *lexer)
{
    while (lexer->kind != ';' && lexer->kind != TOKEN_END)
        lexer_advance(lexer);
}

// instruction = mnemonic modifiers arguments
void decode_instruction(Decoder *d, TextSpan name)
{
    PtxProgram *program = d->module->program;
    if (program->mnemonics.used == 0)
        index_instruction_set(program);
    const Mnemonic *mnemonic = name_value(&program->mnemonics, name);
    if (!mnemonic) {
        if (!decode_matrix_instruction(d, name))
            refuse(d, feature_of(name));
        return;
    }
    Lowering *lower = mnemonic->lower;
    if (!lower) {
        skip_to_semicolon(&d->lexer);
        return;
    }
    Statement st = {0};
    if (lower != lower_policy)
        parse_modifiers(d, &st);
    bool has_own_grammar =
        lower == lower_branch || lower == lower_branch_table || lower == lower_call || lower == lower_policy;
    if (d->refusal || (!has_own_grammar && !parse_arguments(d, &st)))
        return;
    lower(d, &st, mnemonic->variant);
    if (!is_wholly_taken(&st))
        refuse(d, strange_form);
}

// A cache policy changes nothing that we model, so any value will do for one.
void lower_policy(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    while (d->lexer.kind == TOKEN_DOTTED)
        lexer_advance(&d->lexer);
    if (parse_argument(d, &st->arguments[st->argument_count++]))
        emit_move(d, result_at(d, st, 0), constant(d, 0));
    skip_to_semicolon(&d->lexer);
}
