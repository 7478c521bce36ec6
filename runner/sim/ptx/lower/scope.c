// The names within a body. Inline assembly opens scopes that shadow registers and repeat labels.
#include "sim/ptx/lower/decoder.h"

// The hardware's limit for one thread.
enum { MAX_LOCAL_BYTES = 512 * 1024 };
enum { MAX_REGISTERS = 1 << 21 };

#define NO_LOCAL_COPY UINT64_MAX

void open_scope(Decoder *d)
{
    *LIST_ADD(d->enclosing_scopes) = d->scope;
    d->scope = (uint32_t)d->enclosing_scopes.count; // scope 0 is the body, and scope N lies within item N - 1
}

void close_scope(Decoder *d)
{
    for (; d->bindings.count > 0; d->bindings.count--) {
        NameBinding *binding = d->bindings.items[d->bindings.count - 1];
        if (binding->scope != d->scope)
            break;
        binding->name->value = binding->shadowed;
    }
    d->scope = d->enclosing_scopes.items[d->scope - 1];
}

static NameBinding *bind_name(Decoder *d, BindingKind kind, const Declaration *declaration)
{
    NameBinding *binding = *LIST_ADD(d->bindings) = ARENA_NEW(&d->draft.scratch, NameBinding);
    Name *name = name_entry(&d->names, &d->draft.scratch, declaration->name);
    *binding = (NameBinding){
        .kind = kind, .declaration = *declaration, .scope = d->scope, .name = name, .shadowed = name->value};
    name->value = binding;
    return binding;
}

static Operand reserve_registers(Decoder *d, const Declaration *declaration)
{
    Draft *draft = &d->draft;
    uint32_t first = draft->register_count;
    bool is_parameter = declaration->space == SPACE_PARAM;
    draft->register_count += is_parameter ? slots_for(declaration) : declaration->vector_length;
    while (draft->register_types.count < draft->register_count)
        (void)LIST_ADD(draft->register_types);
    if (!is_parameter || (!declaration->is_array && declaration->vector_length == 1))
        memset(&draft->register_types.items[first], declaration->type, draft->register_count - first);
    return (Operand)first;
}

static uint64_t reserve_local(Decoder *d, const Declaration *declaration)
{
    uint64_t offset = align_up(d->draft.local_bytes, declaration->alignment);
    if (offset + declaration->size > MAX_LOCAL_BYTES) {
        refuse(d, "more local memory than a thread can have");
        return 0;
    }
    d->draft.local_bytes = offset + declaration->size;
    return offset;
}

static NameBinding *bind_slots(Decoder *d, const Declaration *declaration)
{
    NameBinding *binding =
        bind_name(d, declaration->space == SPACE_PARAM ? BOUND_SLOTS : BOUND_REGISTER, declaration);
    binding->first = reserve_registers(d, declaration);
    binding->offset = NO_LOCAL_COPY;
    return binding;
}

// Fields are stored one by one, and the padding between them is of no interest.
static void clear_aggregate(Decoder *d, const NameBinding *binding)
{
    if (binding->kind == BOUND_SLOTS && binding->declaration.is_array)
        for (uint32_t i = 0; i < slots_for(&binding->declaration); i++)
            emit_move(d, binding->first + (Operand)i, constant(d, 0));
}

void bind_formals(Decoder *d)
{
    PtxFunction *function = d->function;
    const PtxBody *body = function->body;
    for (size_t i = 0; i < body->parameters.count; i++) {
        if (function->is_kernel)
            bind_name(d, BOUND_KERNEL_PARAMETER, &body->parameters.items[i])->offset =
                function->parameters[i].offset;
        else
            bind_slots(d, &body->parameters.items[i]);
    }
    d->draft.argument_count = d->draft.register_count;
    d->draft.result_count = function->result_count;
    d->draft.results = ARENA_ARRAY(d->arena, Operand, function->result_count);
    for (uint32_t i = 0; i < function->result_count; i++)
        d->draft.results[i] = (Operand)(d->draft.argument_count + i);
    for (size_t i = 0; i < body->results.count; i++)
        clear_aggregate(d, bind_slots(d, &body->results.items[i]));
}

static Instruction *add_to_prologue(Decoder *d, Opcode op)
{
    Insertion *insertion = LIST_ADD(d->prologue);
    *insertion = (Insertion){ENTRY, instruction_new(op, d->function->where)};
    insertion->instruction.space = SPACE_LOCAL;
    return &insertion->instruction;
}

Operand shared_window_of(Decoder *d)
{
    if (d->shared_window == NO_OPERAND) {
        Instruction *in = add_to_prologue(d, OP_SPECIAL);
        in->mode = SPECIAL_SHARED_WINDOW;
        in->results[0] = d->shared_window = draft_register(&d->draft);
    }
    return d->shared_window;
}

uint64_t local_copy_of(Decoder *d, const NameBinding *parameter)
{
    if (parameter->offset != NO_LOCAL_COPY)
        return parameter->offset;
    if ((uint32_t)parameter->first >= d->draft.argument_count) {
        refuse(d, "the address of a call's argument or result");
        return 0;
    }
    uint32_t slots = slots_for(&parameter->declaration);
    Declaration whole = {.size = (uint64_t)slots * 8,
                         .alignment = align_up(parameter->declaration.alignment, 8)};
    uint64_t offset = ((NameBinding *)parameter)->offset = reserve_local(d, &whole);
    *LIST_ADD(d->draft.locals) = (LocalExtent){offset, whole.size};
    Operand frame = add_to_prologue(d, OP_LOCAL_ADDRESS)->results[0] = draft_register(&d->draft);
    for (uint32_t i = 0; i < slots; i++) {
        Instruction *store = add_to_prologue(d, OP_STORE);
        store->sources[0] = frame;
        store->sources[1] = parameter->first + (Operand)i;
        store->offset = (int64_t)(offset + (uint64_t)i * 8);
        store->size = 8;
        store->count = 1;
    }
    return offset;
}

static bool bind_variable(Decoder *d, const Declaration *declaration)
{
    Symbol *symbol = variable_new(d->module, declaration, false);
    uint8_t *storage = variable_place(d->module, symbol);
    bind_name(d, BOUND_SYMBOL, declaration)->symbol = symbol;
    if (!lexer_accept(&d->lexer, '='))
        return true;
    bool parsed = parse_initialiser(&d->lexer, d->module, declaration, storage);
    relocate_unresolved(d->module->program);
    return parsed;
}

static bool bind_declared(Decoder *d, const Declaration *declaration)
{
    if (d->draft.register_count > MAX_REGISTERS)
        return lexer_fail(&d->lexer, "too many registers");
    switch (declaration->space) {
    case SPACE_GENERIC:
        if (declaration->range > 0)
            bind_name(d, BOUND_REGISTER_RANGE, declaration);
        else
            bind_slots(d, declaration);
        return true;
    case SPACE_PARAM:
        clear_aggregate(d, bind_slots(d, declaration));
        return true;
    case SPACE_LOCAL:
        bind_name(d, BOUND_LOCAL, declaration)->offset = reserve_local(d, declaration);
        return true;
    default:
        return bind_variable(d, declaration);
    }
}

// declaration = specifiers declarator ("," declarator)*
bool parse_body_declaration(Decoder *d)
{
    Declaration specifiers;
    if (!parse_specifiers(&d->lexer, &specifiers))
        return false;
    do {
        Declaration declaration = specifiers;
        if (!parse_declarator(&d->lexer, &declaration) || !bind_declared(d, &declaration))
            return false;
    } while (lexer_accept(&d->lexer, ','));
    return true;
}

// A register of a range gets its number when it is first named, since ranges can be vast.
static const NameBinding *register_in(Decoder *d, const NameBinding *range, uint64_t number)
{
    void **slot = table_slot(&d->ranged_registers, (uintptr_t)range, number);
    if (!*slot) {
        NameBinding *binding = *slot = arena_copy(&d->draft.scratch, range, sizeof *range);
        binding->kind = BOUND_REGISTER;
        binding->first = reserve_registers(d, &range->declaration);
    }
    return *slot;
}

static const NameBinding *find_in_range(Decoder *d, TextSpan name)
{
    enum { MAX_DIGITS = 10 };
    uint64_t number = 0, place = 1;
    for (unsigned digits = 1; digits < name.length && digits <= MAX_DIGITS; digits++, place *= 10) {
        unsigned digit = (unsigned)(name.start[name.length - digits] - '0');
        if (digit > 9)
            break;
        number += digit * place;
        const NameBinding *range = name_value(&d->names, (TextSpan){name.start, name.length - digits});
        while (range && (range->kind != BOUND_REGISTER_RANGE || number >= range->declaration.range))
            range = range->shadowed;
        if (range)
            return register_in(d, range, number);
    }
    return NULL;
}

const NameBinding *find_binding(Decoder *d, TextSpan name)
{
    const NameBinding *exact = name_value(&d->names, name), *ranged = find_in_range(d, name);
    while (exact && exact->kind == BOUND_REGISTER_RANGE)
        exact = exact->shadowed;
    if (exact || ranged)
        return !ranged || (exact && exact->scope >= ranged->scope) ? exact : ranged;
    const Symbol *symbol = text_is(name, "%reserved_smem_offset_1") ? reserved_shared_variable(d->module)
                                                                    : name_value(&d->module->symbols, name);
    if (!symbol)
        return NULL;
    NameBinding *binding = ARENA_NEW(&d->draft.scratch, NameBinding);
    *binding = (NameBinding){.kind = BOUND_SYMBOL, .symbol = symbol};
    return binding;
}

LabelUse use_label(Decoder *d, TextSpan name)
{
    return (LabelUse){name_entry(&d->names, &d->draft.scratch, name), d->scope};
}

CodeLabel *define_label(Decoder *d, TextSpan name)
{
    CodeLabel *label = ARENA_NEW(&d->draft.scratch, CodeLabel);
    label->position = (uint32_t)d->draft.code.count;
    *table_slot(&d->labels, (uintptr_t)use_label(d, name).name, d->scope) = label;
    return label;
}

const CodeLabel *find_label(Decoder *d, LabelUse use)
{
    for (uint32_t scope = use.scope;; scope = d->enclosing_scopes.items[scope - 1]) {
        const CodeLabel *label = table_get(&d->labels, (uintptr_t)use.name, scope);
        if (label || scope == 0)
            return label;
    }
}
