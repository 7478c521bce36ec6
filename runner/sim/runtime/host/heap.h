// The sizes of the program's own blocks from malloc and new, so that a copy that overruns one is caught.
#pragma once
#include "sim/model/sites.h"

// Reports a CUDA call's range if it begins where a block does and is longer. A write ends the run.
void heap_check_copy(const void *start, size_t size, bool writes, SiteId site);
void heap_forget(uintptr_t block);
