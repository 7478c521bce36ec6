// The addresses of pinned and managed memory. They are the same on every run, and none is used twice.
#pragma once
#include "sim/model/sites.h"

void *arena_take(size_t size, SiteId site);
void arena_give_back(uintptr_t start, size_t size);
bool address_is_in_arena(uintptr_t address);
