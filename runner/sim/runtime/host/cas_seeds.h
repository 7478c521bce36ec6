// Tells the checker which of the host's plain loads only seed a compare-and-swap, which then checks the
// value.
#pragma once
#include "sim/model/sites.h"

// Of pinned or managed memory, by the running thread.
void seeds_note_load(uintptr_t address, size_t size, SiteId site);
void seeds_note_compare_and_swap(uintptr_t address, uint64_t expected);
