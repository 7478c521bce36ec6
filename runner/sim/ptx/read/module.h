// The reader's own view of programs, modules and functions.
#pragma once
#include "sim/ptx/read/debug.h"
#include "sim/ptx/read/declaration.h"

// A name at module scope. One that is only declared stands for another module's, if any exports it.
typedef struct {
    const char *name;
    PtxVariable *variable;
    PtxFunction *function;
    bool is_defined, is_exported;
} Symbol;

// A place in an initialiser that holds an address.
typedef struct {
    uint8_t *storage;
    unsigned size, shift;
    bool is_generic;
    const Symbol *symbol;
    int64_t addend;
} Relocation;

struct PtxProgram {
    PtxLoader loader;
    Arena arena;
    bool optimising;
    bool has_clusters; // one of its modules is for sm_90 or later
    LIST(PtxModule *) modules;
    LIST(PtxFunction *) address_taken;
    LIST(Relocation) unresolved; // until a later module defines the symbol
    Symbol *reserved_shared;     // NULL until it is named
    Table exports;               // name to Symbol
    Table mnemonics, modifiers;  // the instruction set, by name
};

struct PtxModule {
    PtxProgram *program;
    unsigned architecture;
    Table symbols; // name to Symbol
    Table files;   // .file number to path
    LIST(PtxFunction *) kernels;
    LIST(PtxVariable *) constants;
    Debug debug;
};

typedef struct {
    const Declaration *items;
    size_t count;
} Formals;

typedef struct PtxBody {
    PtxModule *module;
    Formals parameters, results;
    TextSpan text;        // between the braces
    const PtxType *debug; // the function's entry, or NULL
    uint64_t address;     // 0 until it is taken
    bool is_being_decoded;
} PtxBody;

// The registers that a device function's parameter or result travels in.
static inline uint32_t slots_for(const Declaration *declaration)
{
    return (uint32_t)((declaration->size + 7) / 8);
}

uint32_t slots_for_all(Formals formals);

const Symbol *symbol_resolve(const PtxProgram *program, const Symbol *symbol);

// In the symbol's own space.
uint64_t symbol_address(PtxProgram *program, const Symbol *symbol);

// What turns an address in that space into a generic one.
uint64_t space_window(Space space);

Symbol *variable_new(PtxModule *module, const Declaration *declaration, bool is_extern);

// What %reserved_smem_offset_1 points to: cooperative groups keep the state of tiles wider than a warp there.
const Symbol *reserved_shared_variable(PtxModule *module);

// Places a variable, with what the debug sections say of it. Gives its storage, if it has any.
uint8_t *variable_place(PtxModule *module, Symbol *symbol);
bool parse_initialiser(Lexer *lexer, PtxModule *module, const Declaration *declaration, uint8_t *storage);
void relocate_unresolved(PtxProgram *program);

// NULL if the entry is NULL or names no line.
const SourceLine *declared_at(PtxModule *module, const PtxType *entry, const char *function);

// The plain name within a mangled one; the symbol itself if it has none.
const char *source_name(Arena *arena, const char *symbol);
