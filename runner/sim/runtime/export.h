// The library is built with hidden visibility; these mark what the program may call.
#pragma once
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

#define SAME_AS(name, target) EXPORT __typeof__(target) name __attribute__((alias(#target)))

// In an exported function: where the program called it from.
#define CALLER ((uintptr_t)__builtin_return_address(0))

// In an exported function: the stack pointer of the program at the call.
#define CALLERS_STACK __builtin_dwarf_cfa()

// The definition that ours hides, in libc or libstdc++; `pointer` remembers it.
#define FIND_HIDDEN(pointer, name) ((__typeof__(pointer))hidden_symbol((void **)&(pointer), name))
void *hidden_symbol(void **known, const char *name);
