// The host is alone while it is the program's only thread and has waited for all the work that it has queued.
// Every earlier access is then ordered before its own, and every later one after them, so the checker need
// not hear of them. That is how a program fills its inputs and computes its reference.
#pragma once
#include "sim/runtime/measures.h"
#include "sim/runtime/stack.h"

#include <string.h>

static inline bool host_is_alone(void)
{
    return tasks_cannot_race_with(running->agent, NULL);
}

// The host, alone, has made an access in the slow way. `allocation` is NULL for pageable memory.
void shortcuts_offer(Allocation *allocation, bool writes);

ALWAYS_INLINE bool is_all_defined(const uint8_t *defined, size_t size)
{
    uint64_t bits[2] = {UINT64_MAX, UINT64_MAX};
    memcpy(bits, defined, size);
    return (bits[0] & bits[1]) == UINT64_MAX;
}

// Does all that host_access would, if the access is plainly within pinned or managed memory and reads only
// defined bytes. `size` is at most 16.
ALWAYS_INLINE bool shortcut_access(uintptr_t address, size_t size, bool writes)
{
    for (size_t i = 0; i < COUNT_OF(hot.shortcuts.open[0]); i++) {
        size_t offset = address - hot.shortcuts.open[writes][i].address,
               room = hot.shortcuts.open[writes][i].size;
        if (offset >= room || size > room - offset)
            continue;
        Allocation *allocation = hot.shortcuts.open[writes][i].allocation;
        if (writes)
            memory_define(allocation, offset, size);
        else if (is_all_defined(allocation->defined + offset, size))
            bytes_read_by_shortcut += (int64_t)size;
        else
            return false;
        return true;
    }
    return false;
}
