// Programs, and the names that their modules share.
#include "sim/ptx/read/module.h"

#include <stdlib.h>

// Function pointers lie beside the windows, where no memory is.
#define FUNCTION_WINDOW UINT64_C(0x2f0400000000)
enum { FUNCTION_SPACING = 16 };

PtxProgram *ptx_program_new(PtxLoader loader)
{
    PtxProgram *program = sim_zeroed(sizeof *program);
    program->loader = loader;
    program->optimising = true;
    return program;
}

void ptx_program_set_optimising(PtxProgram *program, bool optimising)
{
    program->optimising = optimising;
}

static void module_free(PtxModule *module)
{
    table_free(&module->symbols, NULL);
    table_free(&module->files, NULL);
    free(module->kernels.items);
    free(module->constants.items);
    debug_free(&module->debug);
}

void ptx_program_free(PtxProgram *program)
{
    for (size_t i = 0; i < program->modules.count; i++)
        module_free(program->modules.items[i]);
    free(program->modules.items);
    free(program->address_taken.items);
    free(program->unresolved.items);
    table_free(&program->exports, NULL);
    table_free(&program->mnemonics, NULL);
    table_free(&program->modifiers, NULL);
    arena_free(&program->arena);
    free(program);
}

const Symbol *symbol_resolve(const PtxProgram *program, const Symbol *symbol)
{
    const Symbol *exported = symbol->is_defined ? NULL : name_value(&program->exports, text_of(symbol->name));
    return exported && !exported->function == !symbol->function ? exported : symbol;
}

uint64_t symbol_address(PtxProgram *program, const Symbol *symbol)
{
    if (symbol->variable)
        return symbol->variable->address;
    PtxBody *body = symbol->function->body;
    if (body->address == 0) {
        body->address = FUNCTION_WINDOW + program->address_taken.count * FUNCTION_SPACING;
        *LIST_ADD(program->address_taken) = symbol->function;
    }
    return body->address;
}

uint64_t space_window(Space space)
{
    return space == SPACE_SHARED  ? SHARED_WINDOW
           : space == SPACE_LOCAL ? LOCAL_WINDOW
           : space == SPACE_PARAM ? PARAM_WINDOW
                                  : 0;
}

uint32_t slots_for_all(Formals formals)
{
    uint32_t count = 0;
    for (size_t i = 0; i < formals.count; i++)
        count += slots_for(&formals.items[i]);
    return count;
}

static const Symbol *find_definition(const PtxModule *module, const char *name)
{
    static const Symbol none;
    const Symbol *symbol = name_value(&module->symbols, text_of(name));
    if (symbol)
        symbol = symbol_resolve(module->program, symbol);
    return symbol && (symbol->is_defined || symbol->function) ? symbol : &none;
}

PtxFunction *ptx_find_function(const PtxModule *module, const char *symbol)
{
    return find_definition(module, symbol)->function;
}

PtxVariable *ptx_find_variable(const PtxModule *module, const char *symbol)
{
    return find_definition(module, symbol)->variable;
}

PtxFunction *ptx_kernel(const PtxModule *module, size_t index)
{
    return index < module->kernels.count ? module->kernels.items[index] : NULL;
}

PtxFunction *ptx_address_taken(const PtxProgram *program, size_t index)
{
    return index < program->address_taken.count ? program->address_taken.items[index] : NULL;
}

PtxFunction *ptx_function_at(const PtxProgram *program, uint64_t address)
{
    uint64_t offset = address - FUNCTION_WINDOW;
    return offset % FUNCTION_SPACING == 0 ? ptx_address_taken(program, offset / FUNCTION_SPACING) : NULL;
}
