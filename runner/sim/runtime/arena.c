#include "sim/runtime/arena.h"

#include "sim/report/findings.h"
#include "sim/runtime/stack.h"

#include <sys/mman.h>

enum {
    GRAIN = 1 << 16, // a multiple of every page size
    GAP = 1024,      // mapped and unused between allocations, so that a small overrun is reported, not fatal
    ALIGNMENT = 512,
    MAP_FLAGS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
};

typedef struct {
    uintptr_t first, end;
} AddressRange;

// Linux puts nothing in either range. The second is for Arm kernels with 39-bit or 42-bit addresses.
static const AddressRange candidates[] = {
    {UINT64_C(0x200000000000), UINT64_C(0x2a0000000000)},
    {UINT64_C(0x0200000000), UINT64_C(0x2000000000)},
};

static AddressRange arena;
static uintptr_t next, mapped_end;

static uintptr_t round_up(uintptr_t value, uintptr_t grain)
{
    return (value + grain - 1) / grain * grain;
}

// Without MAP_FIXED, a place that is taken or does not exist gives another address and destroys nothing.
static bool map_at(uintptr_t address, size_t size)
{
    void *mapped = mmap((void *)address, size, PROT_READ | PROT_WRITE, MAP_FLAGS, -1, 0);
    if (mapped == (void *)address) {
        watch_pages(address, size, WATCH_VISIBLE);
        mapped_end = address + size;
    } else if (mapped != MAP_FAILED) {
        munmap(mapped, size);
    }
    return mapped == (void *)address;
}

static void choose_range(void)
{
    for (size_t i = 0; i < COUNT_OF(candidates) && !arena.first; i++)
        if (map_at(candidates[i].first, GRAIN))
            arena = candidates[i];
    next = arena.first + GAP;
}

void *arena_take(size_t size, SiteId site)
{
    if (!arena.first)
        choose_range();
    uintptr_t start = next;
    next = round_up(start + size + GAP, ALIGNMENT);
    if (next > arena.end || (next > mapped_end && !map_at(mapped_end, round_up(next - mapped_end, GRAIN))))
        stop_at_limit(site, "There is no room for %zu more bytes of pinned or managed memory.", size);
    return (void *)start;
}

// The pages stay readable, so that a read after the free is reported and the run goes on.
void arena_give_back(uintptr_t start, size_t size)
{
    uintptr_t first = round_up(start, GRAIN), end = (start + size) / GRAIN * GRAIN;
    if (first < end)
        (void)mmap((void *)first, end - first, PROT_READ, MAP_FLAGS | MAP_FIXED, -1, 0);
}

bool address_is_in_arena(uintptr_t address)
{
    return address >= arena.first && address < arena.end;
}
