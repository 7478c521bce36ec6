// Variables in memory, and their initialisers.
#include "sim/ptx/read/module.h"

Symbol *variable_new(PtxModule *module, const Declaration *declaration, bool is_extern)
{
    Arena *arena = &module->program->arena;
    Symbol *symbol = ARENA_NEW(arena, Symbol);
    bool is_dynamic = declaration->space == SPACE_SHARED && declaration->is_unsized;
    symbol->name = arena_string(arena, declaration->name);
    symbol->is_defined = (!is_extern || is_dynamic) && !declaration->is_opaque;
    symbol->variable = ARENA_NEW(arena, PtxVariable);
    *symbol->variable = (PtxVariable){
        .symbol = symbol->name,
        .space = declaration->space,
        .size = declaration->size,
        .alignment = declaration->alignment,
        .is_dynamic = is_dynamic,
        .is_managed = declaration->is_managed,
    };
    return symbol;
}

uint8_t *variable_place(PtxModule *module, Symbol *symbol)
{
    PtxProgram *program = module->program;
    PtxVariable *variable = symbol->variable;
    const PtxType *entry = name_value(&module->debug.variables, text_of(symbol->name));
    variable->name = source_name(&program->arena, entry && entry->name ? entry->name : symbol->name);
    variable->type = entry ? entry->type : NULL;
    variable->where = declared_at(module, entry, NULL);
    if (variable->space == SPACE_CONST)
        *LIST_ADD(module->constants) = variable;
    return program->loader.place(program->loader.context, variable);
}

const Symbol *reserved_shared_variable(PtxModule *module)
{
    PtxProgram *program = module->program;
    if (!program->reserved_shared) {
        Declaration scratch = {.name = text_of("cooperative_groups_scratch"),
                               .space = SPACE_SHARED,
                               .size = 288,
                               .alignment = 16};
        program->reserved_shared = variable_new(module, &scratch, false);
        program->reserved_shared->variable->is_reserved = true;
        variable_place(module, program->reserved_shared);
    }
    return program->reserved_shared;
}

static void store(uint8_t *storage, unsigned size, uint64_t value)
{
    for (unsigned i = 0; storage && i < size; i++)
        storage[i] = (uint8_t)(value >> 8 * i);
}

// Gives false if a module that is yet to be read could change the address.
static bool relocate(PtxProgram *program, const Relocation *relocation)
{
    const Symbol *symbol = symbol_resolve(program, relocation->symbol);
    uint64_t address = symbol_address(program, symbol) + (uint64_t)relocation->addend;
    if (relocation->is_generic && symbol->variable)
        address += space_window(symbol->variable->space);
    store(relocation->storage, relocation->size, address >> relocation->shift);
    return symbol->is_defined;
}

void relocate_unresolved(PtxProgram *program)
{
    size_t kept = 0;
    for (size_t i = 0; i < program->unresolved.count; i++)
        if (!relocate(program, &program->unresolved.items[i]))
            program->unresolved.items[kept++] = program->unresolved.items[i];
    program->unresolved.count = kept;
}

// address = (name | "generic" "(" name ")") displacement
static bool parse_address(Lexer *lexer, PtxModule *module, Relocation relocation)
{
    Lexer bookmark = *lexer;
    relocation.is_generic = lexer_accept_name(lexer, "generic") && lexer_accept(lexer, '(');
    if (!relocation.is_generic)
        *lexer = bookmark;
    relocation.symbol = name_value(&module->symbols, lexer->text);
    if (!relocation.symbol)
        return lexer_fail(lexer, "unknown symbol");
    lexer_advance(lexer);
    if ((relocation.is_generic && !lexer_expect(lexer, ')')) ||
        !parse_displacement(lexer, &relocation.addend))
        return false;
    *LIST_ADD(module->program->unresolved) = relocation;
    return true;
}

// element = constant | address | mask "(" (constant | address) ")"
static bool parse_element(Lexer *lexer, PtxModule *module, ValueType type, Relocation place)
{
    Number number;
    if (lexer->kind == TOKEN_NAME)
        return parse_address(lexer, module, place);
    if (!parse_constant(lexer, &number))
        return false;
    if (number.bits == 0 || !lexer_accept(lexer, '(')) {
        store(place.storage, place.size, number_as(number, type));
        return true;
    }
    place.shift = (unsigned)__builtin_ctzll(number.bits);
    place.size = 1;
    if (lexer->kind == TOKEN_NAME)
        return parse_address(lexer, module, place) && lexer_expect(lexer, ')');
    if (!parse_constant(lexer, &number))
        return false;
    store(place.storage, place.size, number.bits >> place.shift);
    return lexer_expect(lexer, ')');
}

// initialiser = element | "{" (element ("," element)*)? "}"
bool parse_initialiser(Lexer *lexer, PtxModule *module, const Declaration *declaration, uint8_t *storage)
{
    unsigned size = (type_bits(declaration->type) + 7) / 8;
    bool is_list = lexer_accept(lexer, '{');
    if (is_list && lexer_accept(lexer, '}'))
        return true;
    uint64_t offset = 0;
    do {
        if (offset + size > declaration->size)
            return lexer_fail(lexer, "too many initial values");
        Relocation place = {.storage = storage ? storage + offset : NULL, .size = size};
        if (!parse_element(lexer, module, declaration->type, place))
            return false;
        offset += size;
    } while (is_list && lexer_accept(lexer, ','));
    return !is_list || lexer_expect(lexer, '}');
}
