// The grammar of a module. Bodies are only skimmed here.
#include "sim/ptx/read/module.h"

#include "sim/model/target.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SIGNATURE_BYTES = 4 * MAX_PARAMETER_BYTES };

// Variables are placed last, when the debug sections have named them and every symbol is known.
typedef struct {
    Symbol *symbol;
    Declaration declaration;
    bool is_initialised;
    Lexer initialiser;
} Pending;

typedef struct {
    Lexer lexer;
    PtxModule *module;
    Arena *arena;
    LIST(Pending) variables;
    LIST(Symbol *) functions;
    LIST(Declaration) formals;
} ModuleReader;

typedef struct {
    bool is_extern, is_exported;
} Linkage;

// file = ".file" count string string? ("," count "," count)?
static bool parse_file(ModuleReader *reader)
{
    Lexer *lexer = &reader->lexer;
    uint64_t number;
    if (!lexer_count(lexer, UINT32_MAX, &number))
        return false;
    if (lexer->kind != TOKEN_STRING)
        return lexer_fail(lexer, "expected a path");
    char *path = lexer_string(lexer, reader->arena);
    lexer_advance(lexer);
    if (lexer->kind == TOKEN_STRING) {
        const char *name = lexer_string(lexer, reader->arena);
        char *joined = name[0] == '/' ? sim_format("%s", name) : sim_format("%s/%s", path, name);
        path = arena_string(reader->arena, text_of(joined));
        free(joined);
        lexer_advance(lexer);
    }
    *table_slot(&reader->module->files, number, 0) = path;
    while (lexer_accept(lexer, ','))
        if (!lexer_expect(lexer, TOKEN_INTEGER))
            return false;
    return true;
}

// variables = specifiers variable ("," variable)* ";"
// variable = declarator ("=" initialiser)?
static bool parse_variables(ModuleReader *reader, Linkage linkage)
{
    Lexer *lexer = &reader->lexer;
    Declaration specifiers;
    if (!parse_specifiers(lexer, &specifiers))
        return false;
    if (specifiers.space != SPACE_GLOBAL && specifiers.space != SPACE_CONST &&
        specifiers.space != SPACE_SHARED)
        return lexer_fail(lexer, "only global, constant and shared variables can be outside a function");
    do {
        Pending *pending = LIST_ADD(reader->variables);
        pending->declaration = specifiers;
        if (!parse_declarator(lexer, &pending->declaration))
            return false;
        pending->symbol = variable_new(reader->module, &pending->declaration, linkage.is_extern);
        pending->symbol->is_exported = linkage.is_exported;
        Name *name = name_entry(&reader->module->symbols, reader->arena, pending->declaration.name);
        if (name->value && !linkage.is_extern && ((Symbol *)name->value)->is_defined)
            return lexer_fail(lexer, "the variable is defined twice");
        if (!name->value || !linkage.is_extern)
            name->value = pending->symbol;
        pending->is_initialised = lexer_accept(lexer, '=');
        pending->initialiser = *lexer;
        if (pending->is_initialised)
            return lexer_skim_statement(lexer);
    } while (lexer_accept(lexer, ','));
    return lexer_expect(lexer, ';');
}

// formals = ("(" (formal ("," formal)*)? ")")?
// formal = specifiers declarator
static bool parse_formals(ModuleReader *reader, Formals *formals)
{
    Lexer *lexer = &reader->lexer;
    *formals = (Formals){0};
    if (!lexer_accept(lexer, '(') || lexer_accept(lexer, ')'))
        return true;
    uint64_t bytes = 0;
    reader->formals.count = 0;
    do {
        Declaration *formal = LIST_ADD(reader->formals);
        if (!parse_specifiers(lexer, formal) || !parse_declarator(lexer, formal))
            return false;
        if (formal->space != SPACE_PARAM &&
            (formal->space != SPACE_GENERIC || formal->size > 8 || formal->is_array))
            return lexer_fail(lexer, "expected a parameter");
        bytes = align_up(bytes, formal->alignment) + formal->size;
        if (bytes > MAX_SIGNATURE_BYTES)
            return lexer_fail(lexer, "the parameters are too large");
    } while (lexer_accept(lexer, ','));
    formals->count = reader->formals.count;
    formals->items =
        arena_copy(reader->arena, reader->formals.items, formals->count * sizeof *formals->items);
    return lexer_expect(lexer, ')');
}

// counts = (count ("," count)*)?
static bool parse_counts(Lexer *lexer, uint32_t counts[3])
{
    uint64_t product = 1, count;
    counts[0] = counts[1] = counts[2] = 1;
    for (unsigned i = 0; i < 3 && lexer->kind == TOKEN_INTEGER; i++, lexer_accept(lexer, ',')) {
        if (!lexer_count(lexer, UINT32_MAX / (product ? product : 1), &count))
            return false;
        product *= counts[i] = (uint32_t)count;
    }
    return true;
}

// tuning = (directive counts | ".pragma" string ";")*
static bool parse_tuning(Lexer *lexer, PtxFunction *tuning)
{
    while (lexer->kind == TOKEN_DOTTED) {
        if (lexer_accept_dotted(lexer, "pragma")) {
            if (!lexer_skim_statement(lexer))
                return false;
            continue;
        }
        TextSpan directive = lexer->text;
        uint32_t counts[3];
        lexer_advance(lexer);
        if (!parse_counts(lexer, counts))
            return false;
        if (text_is(directive, "maxntid") || text_is(directive, "reqntid"))
            tuning->max_threads = counts[0] * counts[1] * counts[2];
        else if (text_is(directive, "minnctapersm"))
            tuning->min_blocks = counts[0];
        else if (text_is(directive, "maxnreg"))
            tuning->max_registers = counts[0];
        else if (text_is(directive, "reqnctapercluster"))
            memcpy(tuning->cluster, counts, sizeof counts);
        else if (text_is(directive, "maxclusterrank"))
            tuning->max_cluster_blocks = counts[0];
        tuning->needs_cluster |= text_is(directive, "explicitcluster");
    }
    return true;
}

// The symbol that this name has had since its first declaration; NULL if it is a variable's.
static Symbol *function_symbol(ModuleReader *reader, TextSpan text)
{
    Name *name = name_entry(&reader->module->symbols, reader->arena, text);
    if (!name->value) {
        Symbol *symbol = ARENA_NEW(reader->arena, Symbol);
        symbol->name = arena_string(reader->arena, text);
        symbol->function = ARENA_NEW(reader->arena, PtxFunction);
        symbol->function->symbol = symbol->name;
        symbol->function->is_external = true;
        symbol->function->body = ARENA_NEW(reader->arena, PtxBody);
        symbol->function->body->module = reader->module;
        name->value = *LIST_ADD(reader->functions) = symbol;
    }
    return ((Symbol *)name->value)->function ? name->value : NULL;
}

// function = (".entry" | ".func" formals) name formals tuning (";" | "{" body "}")
static bool parse_function(ModuleReader *reader, Linkage linkage, bool is_kernel)
{
    Lexer *lexer = &reader->lexer;
    PtxBody body = {.module = reader->module};
    PtxFunction tuned = {.architecture = reader->module->architecture};
    TextSpan name;
    if ((!is_kernel && !parse_formals(reader, &body.results)) || !lexer_name(lexer, &name) ||
        !parse_formals(reader, &body.parameters) || !parse_tuning(lexer, &tuned))
        return false;
    Symbol *symbol = function_symbol(reader, name);
    bool defines = !lexer_accept(lexer, ';');
    if (!symbol || (symbol->is_defined && defines))
        return lexer_fail(lexer, "the name is defined twice");
    if (symbol->is_defined)
        return true;
    if (defines && !lexer_skim_block(lexer, &body.text))
        return false;
    symbol->is_defined = defines;
    symbol->is_exported = linkage.is_exported;
    PtxFunction *function = symbol->function;
    tuned.symbol = function->symbol;
    tuned.body = function->body;
    *function = tuned;
    *function->body = body;
    function->is_kernel = is_kernel;
    function->is_external = !defines;
    function->argument_count = is_kernel ? 0 : slots_for_all(body.parameters);
    function->result_count = slots_for_all(body.results);
    if (is_kernel && defines)
        *LIST_ADD(reader->module->kernels) = function;
    return true;
}

// alias = ".alias" name "," name ";"
static bool parse_alias(ModuleReader *reader)
{
    Lexer *lexer = &reader->lexer;
    TextSpan alias, original;
    if (!lexer_name(lexer, &alias) || !lexer_expect(lexer, ',') || !lexer_name(lexer, &original))
        return false;
    Symbol *symbol = name_value(&reader->module->symbols, original);
    if (!symbol)
        return lexer_fail(lexer, "unknown symbol");
    name_entry(&reader->module->symbols, reader->arena, alias)->value = symbol;
    return lexer_expect(lexer, ';');
}

// definition = (".extern" | ".visible" | ".weak" | ".common")? (function | variables)
static bool parse_definition(ModuleReader *reader)
{
    Lexer *lexer = &reader->lexer;
    Linkage linkage = {.is_extern = lexer_accept_dotted(lexer, "extern")};
    linkage.is_exported = lexer_accept_dotted(lexer, "visible") || lexer_accept_dotted(lexer, "weak") ||
                          lexer_accept_dotted(lexer, "common");
    if (lexer_accept_dotted(lexer, "entry"))
        return parse_function(reader, linkage, true);
    if (lexer_accept_dotted(lexer, "func"))
        return parse_function(reader, linkage, false);
    return parse_variables(reader, linkage);
}

// target = ".target" name ("," name)*
static bool parse_target(ModuleReader *reader)
{
    Lexer *lexer = &reader->lexer;
    PtxModule *module = reader->module;
    do {
        TextSpan name;
        if (!lexer_name(lexer, &name))
            return false;
        for (size_t i = 3; text_starts(name, "sm_") && i < name.length && i < 6 && isdigit(name.start[i]);
             i++)
            module->architecture = (i > 3 ? module->architecture * 10 : 0) + (unsigned)(name.start[i] - '0');
    } while (lexer_accept(lexer, ','));
    module->program->has_clusters |= module->architecture >= HOPPER_ARCHITECTURE;
    if (module->program->loader.note_target)
        module->program->loader.note_target(module->architecture);
    return true;
}

// item = target | ".address_size" "64" | ".pragma" ... ";" | file | section | alias |
// definition
static bool parse_item(ModuleReader *reader)
{
    Lexer *lexer = &reader->lexer;
    if (lexer_accept_dotted(lexer, "target"))
        return parse_target(reader);
    if (lexer_accept_dotted(lexer, "address_size"))
        return lexer->bits == 64 ? lexer_expect(lexer, TOKEN_INTEGER)
                                 : lexer_fail(lexer, "addresses must have 64 bits");
    if (lexer_accept_dotted(lexer, "pragma"))
        return lexer_skim_statement(lexer);
    if (lexer_accept_dotted(lexer, "file"))
        return parse_file(reader);
    if (lexer_accept_dotted(lexer, "section"))
        return debug_parse_section(&reader->module->debug, reader->arena, lexer);
    if (lexer_accept_dotted(lexer, "alias"))
        return parse_alias(reader);
    return parse_definition(reader);
}

// module = ".version" number item*
static bool parse_module(ModuleReader *reader)
{
    Lexer *lexer = &reader->lexer;
    if (!lexer_accept_dotted(lexer, "version"))
        return lexer_fail(lexer, "expected .version");
    if (!lexer_expect(lexer, TOKEN_DOUBLE))
        return false;
    while (lexer->kind != TOKEN_END)
        if (!parse_item(reader))
            return false;
    return true;
}

const SourceLine *declared_at(PtxModule *module, const PtxType *entry, const char *function)
{
    const char *file = entry && entry->line ? table_get(&module->files, entry->file, 0) : NULL;
    if (!file)
        return NULL;
    SourceLine *where = ARENA_NEW(&module->program->arena, SourceLine);
    *where = (SourceLine){.file = file, .function = function, .line = entry->line};
    return where;
}

static void describe_parameters(ModuleReader *reader, PtxFunction *kernel)
{
    Formals formals = kernel->body->parameters;
    PtxParameter *parameters = ARENA_ARRAY(reader->arena, PtxParameter, formals.count);
    const PtxType *entry = kernel->body->debug ? kernel->body->debug->child : NULL;
    for (size_t i = 0; i < formals.count; i++) {
        parameters[i].offset = align_up(kernel->parameter_bytes, formals.items[i].alignment);
        parameters[i].size = formals.items[i].size;
        kernel->parameter_bytes = parameters[i].offset + parameters[i].size;
        while (entry && entry->tag != TAG_PARAMETER)
            entry = entry->sibling;
        if (entry) {
            parameters[i].name = entry->name;
            parameters[i].pointee = debug_pointee(entry->type);
            entry = entry->sibling;
        }
    }
    kernel->parameters = parameters;
    kernel->parameter_count = formals.count;
}

static void describe_function(ModuleReader *reader, PtxFunction *function)
{
    static const SourceLine nowhere;
    const PtxType *entry = name_value(&reader->module->debug.functions, text_of(function->symbol));
    function->body->debug = entry;
    function->name = source_name(reader->arena, entry && entry->name ? entry->name : function->symbol);
    function->where = declared_at(reader->module, entry, function->name);
    if (!function->where)
        function->where = &nowhere;
    if (function->is_kernel)
        describe_parameters(reader, function);
}

static bool place_variable(ModuleReader *reader, Pending *pending)
{
    if (!pending->symbol->is_defined)
        return true;
    uint8_t *storage = variable_place(reader->module, pending->symbol);
    if (!pending->is_initialised)
        return true;
    reader->lexer = pending->initialiser;
    return parse_initialiser(&reader->lexer, reader->module, &pending->declaration, storage) &&
           lexer_expect(&reader->lexer, ';');
}

static void export(PtxProgram *program, Symbol *symbol)
{
    if (!symbol->is_defined || !symbol->is_exported)
        return;
    Name *name = name_entry(&program->exports, &program->arena, text_of(symbol->name));
    if (!name->value)
        name->value = symbol;
}

static bool link_module(ModuleReader *reader)
{
    PtxProgram *program = reader->module->program;
    debug_read_entries(&reader->module->debug, reader->arena);
    for (size_t i = 0; i < reader->functions.count; i++)
        describe_function(reader, reader->functions.items[i]->function);
    for (size_t i = 0; i < reader->variables.count; i++)
        if (!place_variable(reader, &reader->variables.items[i]))
            return false;
    for (size_t i = 0; i < reader->functions.count; i++)
        export(program, reader->functions.items[i]);
    for (size_t i = 0; i < reader->variables.count; i++)
        export(program, reader->variables.items[i].symbol);
    relocate_unresolved(program);
    return true;
}

static void explain(const Lexer *lexer, const char *text, PtxError *error)
{
    TextSpan token = lexer->problem_at;
    error->line = 1;
    for (const char *at = text; at < token.start; at++)
        error->line += *at == '\n';
    if (token.start == lexer->end)
        snprintf(error->message, sizeof error->message, "%s at the end of the PTX", lexer->problem);
    else
        snprintf(error->message, sizeof error->message, "%s at `%.*s`", lexer->problem,
                 token.length < 60 ? (int)token.length : 60, token.start);
}

PtxModule *ptx_read(PtxProgram *program, const char *text, size_t length, PtxError *error)
{
    ModuleReader reader = {.lexer = lexer_open((TextSpan){text, length}), .arena = &program->arena};
    reader.module = *LIST_ADD(program->modules) = ARENA_NEW(reader.arena, PtxModule);
    reader.module->program = program;
    size_t unresolved = program->unresolved.count;
    bool read = parse_module(&reader) && link_module(&reader);
    if (!read) {
        program->unresolved.count = unresolved;
        explain(&reader.lexer, text, error);
    }
    free(reader.variables.items);
    free(reader.functions.items);
    free(reader.formals.items);
    return read ? reader.module : NULL;
}
