#include "sim/ptx/read/declaration.h"

#define MAX_VARIABLE_BYTES (UINT64_C(1) << 40)
enum { MAX_ALIGNMENT = 1 << 20 };

ValueType type_named(TextSpan word)
{
    static const struct {
        char word[7];
        uint8_t type;
    } types[] = {
        {"b32", TYPE_U32},       {"b64", TYPE_U64},       {"u32", TYPE_U32},     {"u64", TYPE_U64},
        {"s32", TYPE_S32},       {"s64", TYPE_S64},       {"pred", TYPE_PRED},   {"f32", TYPE_F32},
        {"f64", TYPE_F64},       {"b8", TYPE_U8},         {"b16", TYPE_U16},     {"u8", TYPE_U8},
        {"u16", TYPE_U16},       {"s8", TYPE_S8},         {"s16", TYPE_S16},     {"f16", TYPE_F16},
        {"bf16", TYPE_BF16},     {"tf32", TYPE_TF32},     {"f16x2", TYPE_F16X2}, {"bf16x2", TYPE_BF16X2},
        {"e4m3x2", TYPE_E4M3X2}, {"e5m2x2", TYPE_E5M2X2},
    };
    char padded[sizeof types->word] = {0};
    if (word.length >= sizeof padded)
        return TYPE_NONE;
    memcpy(padded, word.start, word.length);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (memcmp(types[i].word, padded, sizeof padded) == 0)
            return types[i].type;
    return TYPE_NONE;
}

static bool space_named(const Lexer *lexer, Space *space)
{
    static const char *const words[] = {
        [SPACE_GENERIC] = "reg", [SPACE_GLOBAL] = "global", [SPACE_SHARED] = "shared",
        [SPACE_LOCAL] = "local", [SPACE_CONST] = "const",   [SPACE_PARAM] = "param",
    };
    for (size_t i = 0; lexer->kind == TOKEN_DOTTED && i < COUNT_OF(words); i++) {
        if (text_is(lexer->text, words[i])) {
            *space = (Space)i;
            return true;
        }
    }
    return false;
}

bool starts_declaration(const Lexer *lexer)
{
    Space space;
    return space_named(lexer, &space);
}

static bool parse_alignment(Lexer *lexer, uint64_t *alignment)
{
    return lexer_count(lexer, MAX_ALIGNMENT, alignment) &&
           (__builtin_popcountll(*alignment) == 1 ||
            lexer_fail(lexer, "an alignment must be a power of two"));
}

// pointer = ".ptr" space? (".align" count)?
// It describes what a parameter points to, not the parameter.
static bool parse_pointer(Lexer *lexer)
{
    uint64_t alignment;
    if (starts_declaration(lexer))
        lexer_advance(lexer);
    return !lexer_accept_dotted(lexer, "align") || parse_alignment(lexer, &alignment);
}

// specifier = type | ".v2" | ".v4" | ".align" count | ".attribute" "(" ".managed" ")" | pointer | opaque type
static bool parse_specifier(Lexer *lexer, Declaration *declaration)
{
    if (lexer_accept_dotted(lexer, "align"))
        return parse_alignment(lexer, &declaration->alignment);
    if (lexer_accept_dotted(lexer, "ptr"))
        return parse_pointer(lexer);
    if (lexer_accept_dotted(lexer, "attribute")) {
        declaration->is_managed = true;
        return lexer_expect(lexer, '(') && lexer_accept_dotted(lexer, "managed") && lexer_expect(lexer, ')');
    }
    TextSpan word = lexer->text;
    if (text_is(word, "v2") || text_is(word, "v4")) {
        declaration->vector_length = (uint32_t)(word.start[1] - '0');
    } else if (text_is(word, "texref") || text_is(word, "samplerref") || text_is(word, "surfref")) {
        declaration->is_opaque = true;
        declaration->type = TYPE_U64;
    } else if (text_is(word, "b128")) {
        declaration->vector_length = 2;
        declaration->type = TYPE_U64;
    } else if ((declaration->type = type_named(word)) == TYPE_NONE) {
        return false;
    }
    return lexer_accept(lexer, TOKEN_DOTTED);
}

// specifiers = space specifier+
bool parse_specifiers(Lexer *lexer, Declaration *declaration)
{
    *declaration = (Declaration){.vector_length = 1};
    if (!space_named(lexer, &declaration->space))
        return lexer_fail(lexer, "expected a declaration");
    for (lexer_advance(lexer); lexer->kind == TOKEN_DOTTED;)
        if (!parse_specifier(lexer, declaration))
            return lexer_fail(lexer, "unknown type or attribute");
    if (declaration->type == TYPE_NONE)
        return lexer_fail(lexer, "expected a type");
    declaration->size = (uint64_t)(type_bits(declaration->type) + 7) / 8 * declaration->vector_length;
    if (declaration->alignment == 0)
        declaration->alignment = declaration->size;
    return true;
}

// declarator = name ("<" count ">" | ("[" count? "]")*)
bool parse_declarator(Lexer *lexer, Declaration *declaration)
{
    if (!lexer_name(lexer, &declaration->name))
        return false;
    if (lexer_accept(lexer, '<'))
        return lexer_count(lexer, UINT32_MAX, &declaration->range) && lexer_expect(lexer, '>');
    while (lexer_accept(lexer, '[')) {
        uint64_t length = 0;
        declaration->is_array = true;
        declaration->is_unsized |= lexer->kind == ']';
        uint64_t most = MAX_VARIABLE_BYTES / (declaration->size ? declaration->size : 1);
        if ((lexer->kind != ']' && !lexer_count(lexer, most, &length)) || !lexer_expect(lexer, ']'))
            return false;
        declaration->size *= length;
    }
    return declaration->space != SPACE_PARAM || declaration->size <= MAX_PARAMETER_BYTES ||
           lexer_fail(lexer, "the parameter is too large");
}

uint64_t number_as(Number number, ValueType type)
{
    ValueType from = number.kind == TOKEN_SINGLE   ? TYPE_F32
                     : number.kind == TOKEN_DOUBLE ? TYPE_F64
                                                   : TYPE_S64;
    if (type == TYPE_PRED)
        return number.bits != 0;
    if (from == TYPE_F64 && !type_is_float(type) && type_bits(type) == 32)
        type = TYPE_F32;
    if (from == type || from == TYPE_S64 || !type_is_float(type) || type_is_pair(type))
        return number.bits & type_mask(type);
    Instruction conversion = {.mode = ALU_CONVERT, .type = type, .source_type = from};
    uint64_t sources[MAX_SOURCES] = {number.bits}, results[MAX_RESULTS];
    alu_evaluate(&conversion, sources, results);
    return results[0];
}
