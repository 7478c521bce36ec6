#include "sim/runtime/host/alone.h"

// Enough for scheduler_watch_spin to settle on the address that a loop polls.
enum { ACCESSES_BEFORE_SHORTCUTS = 128 };

// A probe asks about accesses that do not race, too.
bool host_is_alone(void)
{
    static size_t settled; // so many of the journal's entries use no memory, or have been waited for
    if (host_is_concurrent || settings.probed_file)
        return false;
    while (settled < journal.count && (journal.items[settled]->work.kind >= WORK_GRAPH ||
                                       task_is_covered(journal.items[settled], running->agent->seen)))
        settled++;
    return settled == journal.count;
}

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
