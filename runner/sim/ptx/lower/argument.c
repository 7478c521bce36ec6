// The operands of an instruction, as they are written.
#include "sim/base/tensor_map.h"
#include "sim/ptx/lower/decoder.h"

static int component_named(TextSpan word)
{
    static const char components[] = "xyzwrgba";
    const char *found = word.length == 1 ? memchr(components, word.start[0], sizeof components - 1) : NULL;
    return found ? (int)(found - components) % 4 : -1;
}

// special = name component?
static bool parse_special(Lexer *lexer, Argument *argument)
{
    static const struct {
        const char *name;
        Special special;
        uint8_t bits, shift;
    } specials[] = {
        {"%tid", SPECIAL_TID, 32, 0},
        {"%ntid", SPECIAL_NTID, 32, 0},
        {"%ctaid", SPECIAL_CTAID, 32, 0},
        {"%nctaid", SPECIAL_NCTAID, 32, 0},
        {"%clusterid", SPECIAL_CLUSTERID, 32, 0},
        {"%nclusterid", SPECIAL_NCLUSTERID, 32, 0},
        {"%cluster_ctaid", SPECIAL_CLUSTER_CTAID, 32, 0},
        {"%cluster_nctaid", SPECIAL_CLUSTER_NCTAID, 32, 0},
        {"%cluster_ctarank", SPECIAL_CLUSTER_CTARANK, 32, 0},
        {"%cluster_nctarank", SPECIAL_CLUSTER_NCTARANK, 32, 0},
        {"%is_explicit_cluster", SPECIAL_IS_EXPLICIT_CLUSTER, 1, 0},
        {"%laneid", SPECIAL_LANEID, 32, 0},
        {"%warpid", SPECIAL_WARPID, 32, 0},
        {"%nwarpid", SPECIAL_NWARPID, 32, 0},
        {"%smid", SPECIAL_SMID, 32, 0},
        {"%nsmid", SPECIAL_NSMID, 32, 0},
        {"%gridid", SPECIAL_GRIDID, 64, 0},
        {"%lanemask_eq", SPECIAL_LANEMASK_EQ, 32, 0},
        {"%lanemask_le", SPECIAL_LANEMASK_LE, 32, 0},
        {"%lanemask_lt", SPECIAL_LANEMASK_LT, 32, 0},
        {"%lanemask_ge", SPECIAL_LANEMASK_GE, 32, 0},
        {"%lanemask_gt", SPECIAL_LANEMASK_GT, 32, 0},
        {"%clock", SPECIAL_CLOCK, 32, 0},
        {"%clock_hi", SPECIAL_CLOCK64, 32, 32},
        {"%clock64", SPECIAL_CLOCK64, 64, 0},
        {"%globaltimer", SPECIAL_GLOBALTIMER, 64, 0},
        {"%globaltimer_lo", SPECIAL_GLOBALTIMER, 32, 0},
        {"%globaltimer_hi", SPECIAL_GLOBALTIMER, 32, 32},
        {"%envreg1", SPECIAL_ENVREG1, 32, 0},
        {"%envreg2", SPECIAL_ENVREG2, 32, 0},
        {"%dynamic_smem_size", SPECIAL_DYNAMIC_SMEM_SIZE, 32, 0},
        {"%total_smem_size", SPECIAL_TOTAL_SMEM_SIZE, 32, 0},
        {"%envreg", SPECIAL_ENVREG_OTHER, 32, 0},
    };
    size_t i = 0;
    while (i + 1 < COUNT_OF(specials) && !text_is(lexer->text, specials[i].name))
        i++;
    if (!text_starts(lexer->text, specials[i].name))
        return lexer_fail(lexer, "unknown name");
    lexer_advance(lexer);
    argument->kind = ARGUMENT_SPECIAL;
    argument->special = specials[i].special;
    argument->bits = specials[i].bits;
    argument->special_shift = specials[i].shift;
    if (argument->special >= SPECIAL_LANEID && argument->special < SPECIAL_CLUSTERID)
        return true;
    int component = lexer->kind == TOKEN_DOTTED ? component_named(lexer->text) : -1;
    if (component < 0 || component > 2)
        return lexer_fail(lexer, "expected .x, .y or .z");
    argument->special += component;
    return lexer_accept(lexer, TOKEN_DOTTED);
}

// register = name (component | selector)?
static bool parse_register(Decoder *d, const NameBinding *binding, Argument *argument)
{
    Lexer *lexer = &d->lexer;
    unsigned length = binding->declaration.vector_length;
    argument->kind = ARGUMENT_REGISTER;
    argument->operand = binding->first;
    argument->bits = type_bits(binding->declaration.type);
    if (lexer->kind == TOKEN_DOTTED) {
        int component = component_named(lexer->text);
        if (length == 1)
            argument->selector = lexer->text;
        else if (component >= 0 && (unsigned)component < length)
            argument->operand += component;
        else
            return lexer_fail(lexer, "no such component");
        lexer_advance(lexer);
    } else if (length > 1) {
        Argument *items = ARENA_ARRAY(&d->draft.scratch, Argument, length);
        for (unsigned i = 0; i < length; i++, argument->operand++)
            items[i] = *argument;
        *argument = (Argument){.kind = ARGUMENT_VECTOR, .items = items, .count = length};
    }
    return true;
}

// scalar = "_" | constant | "!"? register | special | name displacement
static bool parse_scalar(Decoder *d, Argument *argument)
{
    Lexer *lexer = &d->lexer;
    *argument = (Argument){.is_negated = lexer_accept(lexer, '!')};
    if (lexer->kind != TOKEN_NAME || text_is(lexer->text, "WARP_SZ")) {
        argument->kind = ARGUMENT_NUMBER;
        bool parsed = parse_constant(lexer, &argument->number);
        if (argument->is_negated)
            argument->number.bits = !argument->number.bits;
        return parsed;
    }
    if (lexer_accept_name(lexer, "_"))
        return true;
    const NameBinding *binding = find_binding(d, lexer->text);
    if (!binding)
        return parse_special(lexer, argument);
    lexer_advance(lexer);
    if (binding->kind == BOUND_REGISTER)
        return parse_register(d, binding, argument);
    argument->kind = ARGUMENT_ADDRESS_OF;
    argument->binding = binding;
    return parse_displacement(lexer, &argument->displacement);
}

// items = scalar ("," scalar)* "}"
static bool parse_items(Decoder *d, Argument *argument, unsigned most)
{
    Argument items[MAX_TENSOR_RANK];
    unsigned count = 0;
    do {
        if (count == most)
            return lexer_fail(&d->lexer, "the vector is too long");
        if (!parse_scalar(d, &items[count++]))
            return false;
    } while (lexer_accept(&d->lexer, ','));
    argument->items = arena_copy(&d->draft.scratch, items, count * sizeof *items);
    argument->count = count;
    return lexer_expect(&d->lexer, '}');
}

// vector = "{" items
static bool parse_vector(Decoder *d, Argument *argument)
{
    *argument = (Argument){.kind = ARGUMENT_VECTOR};
    if (!parse_items(d, argument, MAX_RESULTS))
        return false;
    if (argument->count == 1)
        *argument = argument->items[0];
    return true;
}

// argument = vector | "[" scalar displacement ("," "{" items)? "]" | scalar
bool parse_argument(Decoder *d, Argument *argument)
{
    Lexer *lexer = &d->lexer;
    if (lexer_accept(lexer, '{'))
        return parse_vector(d, argument);
    if (!lexer_accept(lexer, '['))
        return parse_scalar(d, argument);
    if (!parse_scalar(d, argument) ||
        (argument->kind == ARGUMENT_REGISTER && !parse_displacement(lexer, &argument->displacement)))
        return false;
    argument->in_brackets = true;
    if (lexer_accept(lexer, ',') && (!lexer_expect(lexer, '{') || !parse_items(d, argument, MAX_TENSOR_RANK)))
        return false;
    return lexer_expect(lexer, ']');
}
