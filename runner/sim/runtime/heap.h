// The sizes of the program's own blocks from malloc and new.
#pragma once
#include <stddef.h>
#include <stdint.h>

size_t heap_block_size(uintptr_t block); // 0 if no known block begins there
void heap_forget(uintptr_t block);
