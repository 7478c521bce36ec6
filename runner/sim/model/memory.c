#include "sim/model/memory.h"

#include "sim/base/support.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNWRITTEN_BYTE = 0xcd,
    // The unused addresses around an allocation make an overshoot miss its neighbours.
    LEAST_GAP = 1 << 20,
    LEAST_HEAP_GAP = 1 << 12,
    HOST_OVERSHOOT = 1 << 12,
};

typedef LIST(Allocation *) Allocations; // sorted by address

static Allocations on_device, on_host;
static uint64_t next_device_address = DEVICE_ADDRESS_FIRST + (UINT64_C(1) << 32);

static Allocations *list_for(uint64_t address)
{
    return address >= DEVICE_ADDRESS_FIRST && address < DEVICE_ADDRESS_END ? &on_device : &on_host;
}

// How many allocations begin at or before the address.
static size_t rank(const Allocations *list, uint64_t address)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(Allocation *allocation)
{
    Allocations *list = list_for(allocation->address);
    size_t at = rank(list, allocation->address);
    (void)LIST_ADD(*list);
    memmove(&list->items[at + 1], &list->items[at], (list->count - 1 - at) * sizeof(Allocation *));
    list->items[at] = allocation;
}

static size_t origin_bytes(size_t size)
{
    return (size / 4 + 2) * sizeof(Origin);
}

static Allocation *allocation_new(MemoryKind kind, uint64_t address, void *bytes, size_t size, SiteId site)
{
    Allocation *allocation = sim_zeroed(sizeof *allocation);
    *allocation = (Allocation){
        .address = address,
        .size = size,
        .kind = kind,
        .bytes = bytes,
        .defined = sim_zeroed(size),
        .origins = sim_zeroed(origin_bytes(size)),
        .allocated_at = site,
    };
    return allocation;
}

static void *unwritten_bytes(size_t size)
{
    return memset(sim_resize(NULL, size), UNWRITTEN_BYTE, size);
}

Allocation *memory_allocate(MemoryKind kind, size_t size, SiteId site)
{
    uint64_t least = kind == MEMORY_HEAP ? LEAST_HEAP_GAP : LEAST_GAP;
    uint64_t gap = (size * 4 / least + 1) * least;
    Allocation *allocation =
        allocation_new(kind, next_device_address + gap, unwritten_bytes(size), size, site);
    next_device_address += gap * 3;
    insert(allocation);
    return allocation;
}

static void zero_if_reserved(Allocation *shared)
{
    if (shared->variable->is_reserved) {
        memset(shared->bytes, 0, shared->size);
        memory_define(shared, 0, shared->size);
    }
}

Allocation *memory_new_shared(const PtxVariable *variable, size_t size)
{
    Allocation *allocation = allocation_new(MEMORY_SHARED, SHARED_WINDOW + variable->address,
                                            unwritten_bytes(size), size, NO_SITE);
    allocation->variable = variable;
    zero_if_reserved(allocation);
    return allocation;
}

void memory_reset_shared(Allocation *allocation)
{
    memset(allocation->bytes, UNWRITTEN_BYTE, allocation->size);
    memset(allocation->defined, 0, allocation->size);
    memset(allocation->origins, 0, origin_bytes(allocation->size));
    zero_if_reserved(allocation);
    if (allocation->forget_history)
        allocation->forget_history(allocation, true);
}

static bool overlaps(const Allocation *allocation, uint64_t address, size_t size)
{
    return allocation->address < address + size && address < allocation->address + allocation->size;
}

Allocation *memory_adopt(MemoryKind kind, void *bytes, size_t size, bool defined, SiteId site)
{
    uint64_t address = (uintptr_t)bytes;
    for (size_t at = rank(&on_host, address + size - 1); at && overlaps(on_host.items[at - 1], address, size);
         at--)
        if (on_host.items[at - 1]->freed)
            memory_forget(on_host.items[at - 1]);
    Allocation *allocation = allocation_new(kind, address, bytes, size, site);
    if (defined)
        memset(allocation->defined, 0xff, size);
    insert(allocation);
    return allocation;
}

void memory_free(Allocation *allocation, SiteId site)
{
    if (allocation->freed)
        return;
    if (allocation->address != (uintptr_t)allocation->bytes)
        free(allocation->bytes);
    free(allocation->defined);
    free(allocation->origins);
    if (allocation->forget_history)
        allocation->forget_history(allocation, false);
    allocation->bytes = allocation->defined = NULL;
    allocation->origins = NULL;
    allocation->freed = true;
    allocation->freed_at = site;
}

void memory_forget(Allocation *allocation)
{
    memory_free(allocation, NO_SITE);
    Allocations *list = list_for(allocation->address);
    for (size_t at = rank(list, allocation->address);
         at && list->items[at - 1]->address == allocation->address; at--)
        if (list->items[at - 1] == allocation) {
            memmove(&list->items[at - 1], &list->items[at], (list->count-- - at) * sizeof(Allocation *));
            return;
        }
}

Allocation *memory_find(uint64_t address)
{
    static Allocation *recent[16];
    Allocation **cached = &recent[(address >> 20) % COUNT_OF(recent)];
    if (*cached && address - (*cached)->address < (*cached)->size && !(*cached)->freed)
        return *cached;
    const Allocations *list = list_for(address);
    size_t at = rank(list, address);
    if (!at || !overlaps(list->items[at - 1], address, 1))
        return NULL;
    return *cached = list->items[at - 1];
}

Allocation *memory_nearest(uint64_t address)
{
    const Allocations *list = list_for(address);
    size_t at = rank(list, address);
    Allocation *below = at ? list->items[at - 1] : NULL, *above = at < list->count ? list->items[at] : NULL;
    if (below && overlaps(below, address, 1))
        return below;
    uint64_t past = below ? address - below->address - below->size : UINT64_MAX;
    uint64_t before = above ? above->address - address : UINT64_MAX;
    Allocation *nearest = past <= before ? below : above;
    if (!nearest)
        return NULL;
    uint64_t reach = nearest->size * 4 + (list == &on_device ? LEAST_GAP : HOST_OVERSHOOT);
    return (past <= before ? past : before) <= reach ? nearest : NULL;
}

static size_t words_touched(const Allocation *allocation, size_t offset, size_t size)
{
    return allocation_origin(allocation, offset + size - 1) - allocation_origin(allocation, offset) + 1;
}

// A word that is written in part keeps the origin of the undefined bits that remain in it.
bool memory_word_is_undefined(const Allocation *allocation, size_t offset)
{
    size_t first = offset - (allocation->address + offset) % 4;
    for (size_t at = first; at != first + 4; at++)
        if (at < allocation->size && allocation->defined[at] != 0xff)
            return true;
    return false;
}

void memory_copy(Allocation *to, size_t to_offset, const Allocation *from, size_t from_offset, size_t size)
{
    if (!size)
        return;
    memmove(to->bytes + to_offset, from->bytes + from_offset, size);
    memmove(to->defined + to_offset, from->defined + from_offset, size);
    if (((to->address + to_offset) | (from->address + from_offset) | size) % 4 == 0) {
        memmove(allocation_origin(to, to_offset), allocation_origin(from, from_offset), size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        if (to->defined[to_offset + i] != 0xff || !memory_word_is_undefined(to, to_offset + i))
            *allocation_origin(to, to_offset + i) = *allocation_origin(from, from_offset + i);
}

// Pages that were never written stay so, and take no memory.
static void clear_origins(Origin *origins, size_t count)
{
    enum { RUN = 1024 };
    static const Origin zeros[RUN];
    for (size_t at = 0; at < count; at += RUN) {
        size_t bytes = (count - at < RUN ? count - at : RUN) * sizeof(Origin);
        if (memcmp(origins + at, zeros, bytes) != 0)
            memset(origins + at, 0, bytes);
    }
}

void memory_define(Allocation *allocation, size_t offset, size_t size)
{
    if (!size)
        return;
    Origin *first = allocation_origin(allocation, offset),
           *last = allocation_origin(allocation, offset + size - 1);
    Origin was_first = *first, was_last = *last;
    memset(allocation->defined + offset, 0xff, size);
    clear_origins(first, words_touched(allocation, offset, size));
    if (memory_word_is_undefined(allocation, offset))
        *first = was_first;
    if (memory_word_is_undefined(allocation, offset + size - 1))
        *last = was_last;
}
