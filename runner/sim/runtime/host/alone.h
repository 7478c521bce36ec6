// The host is alone while it is the program's only thread and has waited for all the work that it has queued.
// Every earlier access is then ordered before its own, and every later one after them, so the checker need
// not hear of them. That is how a program fills its inputs and computes its reference.
#pragma once
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"

#include <string.h>

static inline bool host_is_alone(void)
{
    return tasks_cannot_race_with(running->agent, NULL);
}

// The host, alone, has made an access in the slow way. `allocation` is NULL for pageable memory.
void shortcuts_offer(Allocation *allocation, bool writes);

// The pinned or managed allocation that holds all of the access, if it has a shortcut.
ALWAYS_INLINE Allocation *shortcut_to(uintptr_t address, size_t size, bool writes)
{
    for (size_t i = 0; i < COUNT_OF(hot.shortcuts.open[0]); i++) {
        size_t offset = address - hot.shortcuts.open[writes][i].address;
        size_t room = hot.shortcuts.open[writes][i].size;
        if (offset < room && size <= room - offset)
            return hot.shortcuts.open[writes][i].allocation;
    }
    return NULL;
}

// Does all that host_access would, for a read of at most 16 defined bytes. False for any other.
ALWAYS_INLINE bool shortcut_read(uintptr_t address, size_t size)
{
    const Allocation *allocation = shortcut_to(address, size, false);
    uint64_t defined[2] = {UINT64_MAX, UINT64_MAX};
    if (!allocation)
        return false;
    memcpy(defined, allocation->defined + (address - allocation->address), size);
    if ((defined[0] & defined[1]) != UINT64_MAX)
        return false;
    hot.bytes_read_by_shortcut += (int64_t)size;
    return true;
}
