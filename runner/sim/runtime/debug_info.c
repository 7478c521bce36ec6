#include "sim/runtime/debug_info.h"

#include "sim/model/sites.h"

#include <dwarf.h>
#include <fcntl.h>
#include <libiberty/demangle.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

typedef struct {
    uintptr_t low, high, bias;
    Dwarf_Die die;
} FunctionRange;

typedef struct {
    uintptr_t bias, low, high;
    const char *path;
} LoadedObject;

static LoadedObject libdw, libelf;

static struct {
    LIST(LoadedObject) objects; // the executable, and the libraries that were built with it
    size_t indexed;             // of those
    bool is_skipped;
    LIST(FunctionRange) functions;
    LIST(StaticVariable) static_variables;
} program;

static bool holds(const LoadedObject *object, uintptr_t address)
{
    return address >= object->low && address < object->high;
}

bool address_is_in_program(uintptr_t address)
{
    for (size_t i = 0; i < program.objects.count; i++)
        if (holds(&program.objects.items[i], address))
            return true;
    return false;
}

bool address_is_in_debug_reader(uintptr_t address)
{
    return holds(&libdw, address) || holds(&libelf, address);
}

void debug_info_skip(void)
{
    program.is_skipped = true;
}

bool debug_info_is_skipped(void)
{
    return program.is_skipped;
}

static bool has_static_storage(Dwarf_Die *variable)
{
    Dwarf_Attribute location;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    return dwarf_attr(variable, DW_AT_location, &location) &&
           dwarf_getlocation(&location, &operations, &count) == 0 && count == 1 &&
           (operations->atom == DW_OP_addr || operations->atom == DW_OP_addrx);
}

// The linker leaves the functions that it has dropped at address 0.
static void index_function(Dwarf_Die *function, uintptr_t bias)
{
    Dwarf_Addr base = 0, low = 0, high = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &low, &high)) > 0;)
        if (low)
            *LIST_ADD(program.functions) = (FunctionRange){low + bias, high + bias, bias, *function};
}

// The members of a class are defined outside it, unless the class is local to a function, as a lambda is.
static void index_children(Dwarf_Die *parent, uintptr_t bias, bool is_in_function)
{
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram)
            index_function(&die, bias);
        if (tag == DW_TAG_variable && has_static_storage(&die))
            *LIST_ADD(program.static_variables) = (StaticVariable){die, bias};
        if (tag == DW_TAG_subprogram || tag == DW_TAG_namespace || is_in_function)
            index_children(&die, bias, tag != DW_TAG_namespace);
    }
}

// libdw's own search by address needs .debug_aranges, which clang omits, and misses local classes.
static void index_object(const LoadedObject *object)
{
    int file = object->path ? open(object->path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    Dwarf *dwarf = dwarf_begin(file, DWARF_C_READ);
    Dwarf_Die unit_die;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &unit_die, NULL) == 0;)
        index_children(&unit_die, object->bias, false);
    close(file);
}

static void index_program(void)
{
    while (!program.is_skipped && program.indexed < program.objects.count)
        index_object(&program.objects.items[program.indexed++]);
}

StaticVariable *debug_info_static_variable(size_t index)
{
    index_program();
    return index < program.static_variables.count ? &program.static_variables.items[index] : NULL;
}

static bool find_inner_scope(Dwarf_Die *outer, Dwarf_Addr address, Dwarf_Die *inner)
{
    for (int end = dwarf_child(outer, inner); !end; end = dwarf_siblingof(inner, inner)) {
        int tag = dwarf_tag(inner);
        if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
            dwarf_haspc(inner, address) > 0)
            return true;
    }
    return false;
}

// Gives the row of the line table, or NULL.
static Dwarf_Line *find_scopes(uintptr_t return_address, ScopeChain *chain)
{
    Dwarf_Addr address = return_address - 1;
    chain->count = 0;
    chain->line = 0;
    if (address_is_in_program(return_address))
        index_program();
    for (size_t i = 0; i < program.functions.count && !chain->count; i++) {
        const FunctionRange *function = &program.functions.items[i];
        if (address >= function->low && address < function->high) {
            chain->scopes[chain->count++] = function->die;
            address -= function->bias;
        }
    }
    Dwarf_Die unit;
    if (!chain->count || !dwarf_diecu(&chain->scopes[0], &unit, NULL, NULL))
        return NULL;
    while (chain->count < COUNT_OF(chain->scopes) &&
           find_inner_scope(&chain->scopes[chain->count - 1], address, &chain->scopes[chain->count]))
        chain->count++;
    Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
    dwarf_lineno(row, &chain->line);
    return row;
}

void debug_info_scopes(uintptr_t return_address, ScopeChain *chain)
{
    find_scopes(return_address, chain);
}

static const char *text_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static const char *function_name(Dwarf_Die *function)
{
    const char *symbol = text_attribute(function, DW_AT_linkage_name);
    const char *name = symbol ? cplus_demangle_v3(symbol, 0) : NULL;
    return name ? name : dwarf_diename(function);
}

static SourceLine *line_new(Dwarf_Die *unit, const char *file, int number, Dwarf_Die *function)
{
    const char *folder = file[0] == '/' ? NULL : text_attribute(unit, DW_AT_comp_dir);
    SourceLine *line = sim_zeroed(sizeof *line);
    line->file = folder ? sim_format("%s/%s", folder, file) : file;
    line->function = function_name(function);
    line->line = (uint32_t)number;
    return line;
}

// The innermost line, and after it the line of each inlined call that holds it.
static const SourceLine *read_lines(uintptr_t return_address)
{
    ScopeChain chain;
    Dwarf_Die unit;
    Dwarf_Files *files = NULL;
    Dwarf_Line *row = find_scopes(return_address, &chain);
    if (!row || dwarf_getsrcfiles(dwarf_diecu(&chain.scopes[0], &unit, NULL, NULL), &files, NULL) != 0)
        return NULL;
    const SourceLine *innermost = NULL, **tail = &innermost;
    const char *file = dwarf_linesrc(row, NULL, NULL);
    int number = chain.line;
    for (Dwarf_Die *scope = &chain.scopes[chain.count]; scope-- != chain.scopes;) {
        if (dwarf_tag(scope) == DW_TAG_lexical_block)
            continue;
        // The launch stubs are nvcc's, though they lie in no toolkit folder.
        if (file && number > 0 && !strstr(file, ".cudafe1.")) {
            SourceLine *line = line_new(&unit, file, number, scope);
            *tail = line;
            tail = &line->inlined_at;
        }
        file = dwarf_filesrc(files, number_attribute(scope, DW_AT_call_file), NULL, NULL);
        number = (int)number_attribute(scope, DW_AT_call_line);
    }
    return innermost;
}

static const SourceLine *find_line(uintptr_t return_address)
{
    static Table known;
    const SourceLine *line = table_get(&known, return_address, 0);
    if (!line)
        *table_slot(&known, return_address, 0) = (void *)(line = read_lines(return_address));
    return line;
}

typedef struct {
    uintptr_t address;
    LoadedObject found;
} ObjectSearch;

static int note_object(struct dl_phdr_info *details, size_t size, void *data)
{
    (void)size;
    ObjectSearch *search = data;
    LoadedObject object = {.bias = details->dlpi_addr, .low = UINTPTR_MAX, .path = details->dlpi_name};
    for (int i = 0; i < details->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &details->dlpi_phdr[i];
        uintptr_t low = object.bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && low < object.low)
            object.low = low;
        if (segment->p_type == PT_LOAD && low + segment->p_memsz > object.high)
            object.high = low + segment->p_memsz;
    }
    if (holds(&object, search->address))
        search->found = object;
    return search->found.high != 0;
}

static LoadedObject object_holding(uintptr_t address)
{
    ObjectSearch search = {.address = address};
    dl_iterate_phdr(note_object, &search);
    return search.found;
}

void debug_info_add_object(uintptr_t address)
{
    if (address_is_in_program(address))
        return;
    LoadedObject object = object_holding(address);
    // The executable has no name here. The path is resolved before the program changes folder.
    object.path =
        realpath(object.path && *object.path ? object.path : (const char *)getauxval(AT_EXECFN), NULL);
    *LIST_ADD(program.objects) = object;
}

void debug_info_start(void)
{
    debug_info_add_object(getauxval(AT_ENTRY));
    libdw = object_holding((uintptr_t)dwarf_begin);
    libelf = object_holding((uintptr_t)elf_begin);
    sites_set_host_line_finder(find_line);
}
