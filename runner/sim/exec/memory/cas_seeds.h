// Tells the plain loads that only seed a compare-and-swap loop from those whose value is trusted.
#pragma once
#include "sim/exec/access.h"

void cas_seeds_note_load(const AccessBatch *batch);
void cas_seeds_note_swap(const AccessBatch *batch, unsigned lane, uint64_t expected);
