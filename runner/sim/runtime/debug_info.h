// Reads the program's DWARF, on first need: the lines, functions and scopes of its host code.
#pragma once
#include "sim/base/support.h"

#include <elfutils/libdw.h>

void debug_info_start(void);

// The shared library that holds this address is instrumented, and so a part of the program.
void debug_info_add_object(uintptr_t address);

// For a program whose host code is not the user's: nothing is ever looked up.
void debug_info_skip(void);
bool debug_info_is_skipped(void);

bool address_is_in_program(uintptr_t address);
// libdw and libelf take locks, which are not the program's and must not reach the scheduler.
bool address_is_in_debug_reader(uintptr_t address);

// The function, its blocks and the calls inlined in them that hold an instruction, outermost first.
typedef struct {
    Dwarf_Die scopes[32];
    size_t count;
    int line; // 0 if unknown
} ScopeChain;

void debug_info_scopes(uintptr_t return_address, ScopeChain *chain);

typedef struct {
    Dwarf_Die die;
    uintptr_t load_bias;
} StaticVariable;

// The variables with static storage, in turn; NULL past the last.
StaticVariable *debug_info_static_variable(size_t index);
