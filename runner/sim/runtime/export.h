// The library is built with hidden visibility; these mark what the program may call.
#pragma once
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

#define SAME_AS(name, target) EXPORT __typeof__(target) name __attribute__((alias(#target)))

// In an exported function: where the program called it from.
#define CALLER ((uintptr_t)__builtin_return_address(0))

// The definition that ours hides, in libc or libstdc++; `pointer` remembers it.
#define FIND_HIDDEN(pointer, name) ((__typeof__(pointer))hidden_symbol((void **)&(pointer), name))
void *hidden_symbol(void **known, const char *name);

// Our `free` watches the program's memory, and must not be entered from the code that does the watching.
void __libc_free(void *memory);
#define sim_free __libc_free
