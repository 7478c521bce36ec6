#include "sim/runtime/host/alone.h"

// Enough for scheduler_watch_spin to settle on the address that a loop polls.
enum { ACCESSES_BEFORE_SHORTCUTS = 128 };

// In an exercise, the measures need the site of each read.
void shortcuts_offer(Allocation *allocation, bool writes)
{
    Shortcuts *shortcuts = &hot.shortcuts;
    if (settings.has_driver || ++shortcuts->slow_accesses < ACCESSES_BEFORE_SHORTCUTS ||
        (!writes && allocation && running->spin.repeats))
        return;
    shortcuts->is_on = true;
    if (!allocation)
        return;
    size_t slot = shortcuts->opened[writes]++ % COUNT_OF(shortcuts->open[0]);
    shortcuts->open[writes][slot].address = allocation->address;
    shortcuts->open[writes][slot].size = allocation->size;
    shortcuts->open[writes][slot].allocation = allocation;
}
