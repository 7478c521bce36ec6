#include "sim/exec/order/history.h"

#include "sim/exec/order/overtaking.h"
#include "sim/schedule/coverage.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_READERS = 64 };

static Table by_location;
static LIST(StoreHistory *) all;
static uint64_t work;

uint64_t histories_work(void)
{
    return work;
}

static uint64_t address_of(MemoryTarget target)
{
    return target.allocation->address + target.offset;
}

void store_take_from_memory(Store *store, CheckedBlock *block, MemoryTarget target)
{
    store->bits = target_bits(target);
    store->defined = target_defined(target);
    store->origins[0] = *allocation_origin(target.allocation, target.offset);
    store->origins[1] = *allocation_origin(target.allocation, target.offset + target.size - 1);
    release_snapshot_free(store->released);
    store->released = release_save(block, address_of(target));
}

void store_put_in_memory(const Store *store, CheckedBlock *block, MemoryTarget target)
{
    memcpy(target.allocation->bytes + target.offset, &store->bits, target.size);
    memcpy(target.allocation->defined + target.offset, &store->defined, target.size);
    *allocation_origin(target.allocation, target.offset) = store->origins[0];
    *allocation_origin(target.allocation, target.offset + target.size - 1) = store->origins[1];
    release_restore(block, address_of(target), store->released);
}

static void forget_oldest(StoreHistory *history, unsigned how_many)
{
    for (unsigned i = 0; i < how_many; i++) {
        Store *store = history->stores[i];
        history->before_forgotten |= store->before_write | store->before_reads;
        overtaking_forget_store(store);
        release_snapshot_free(store->released);
        release_snapshot_free(store->released_before);
        free(store->readers.items);
        free(store);
    }
    history->count -= how_many;
    memmove(history->stores, history->stores + how_many, history->count * sizeof(Store *));
}

// A plain store, a copy or the host has changed the value if it differs. In a program without races every
// thread knows of such a change, so the history begins again.
StoreHistory *history_of(CheckedBlock *block, MemoryTarget target)
{
    StoreHistory **slot =
        (StoreHistory **)table_slot(&by_location, target_location(target, block), target.size);
    if (!*slot) {
        *LIST_ADD(all) = *slot = sim_zeroed(sizeof **slot);
        (*slot)->first_user = block;
        (*slot)->released_at_first = release_save(block, address_of(target));
    }
    StoreHistory *history = *slot;
    history->target = target;
    const Store *last = history->count ? history->stores[history->count - 1] : NULL;
    if (last && last->bits == target_bits(target) && last->defined == target_defined(target))
        return history;
    Store *first = sim_zeroed(sizeof *first);
    first->rank = last ? last->rank + 1 : 0;
    store_take_from_memory(first, block, target);
    forget_oldest(history, history->count);
    history->stores[history->count++] = first;
    return history;
}

void history_rewind(const StoreHistory *history, unsigned index, CheckedBlock *block)
{
    for (unsigned later = history->count; --later > index;)
        release_restore_nearby(block, address_of(history->target), history->stores[later]->released_before);
    store_put_in_memory(history->stores[index], block, history->target);
}

ReleaseSnapshot *history_save_releases(const StoreHistory *history, CheckedBlock *block)
{
    return release_save(block, address_of(history->target));
}

bool store_write_is_known(const Store *store, CheckedWarp *warp, unsigned lane)
{
    work++;
    return moment_happens_before(store->writer, warp, lane);
}

static bool knows_a_read(const Store *store, CheckedWarp *warp, unsigned lane)
{
    work += store->readers.count;
    for (size_t i = 0; i < store->readers.count; i++)
        if (moment_happens_before(store->readers.items[i].moment, warp, lane))
            return true;
    return false;
}

// PTX ISA 8.10.1, 8.10.5 and 8.10.6.
unsigned history_oldest_visible(const StoreHistory *history, CheckedWarp *warp, unsigned lane,
                                FenceSet fences)
{
    unsigned index = history->count - 1;
    for (; index; index--) {
        const Store *store = history->stores[index];
        if ((store->after_write | store->after_reads) & fences || store_write_is_known(store, warp, lane) ||
            knows_a_read(store, warp, lane))
            break;
    }
    return index;
}

static StoreReader *find_reader(const Store *store, Moment reader, SiteId site)
{
    for (StoreReader *other = store->readers.items; other < store->readers.items + store->readers.count;
         other++)
        if (other->site == site && other->moment.actor == reader.actor && other->moment.lane == reader.lane)
            return other;
    return NULL;
}

bool store_was_read_at(const Store *store, SiteId site)
{
    for (size_t i = store->readers.count; i--;)
        if (store->readers.items[i].site == site)
            return true;
    return false;
}

bool history_owes_newest(const StoreHistory *history, Moment reader, SiteId site)
{
    for (unsigned i = history->count; i--;) {
        const Store *store = history->stores[i];
        bool is_own_update = store->is_update && store->site == site && store->writer.actor == reader.actor &&
                             store->writer.lane == reader.lane;
        const StoreReader *last = find_reader(store, reader, site);
        if (last || is_own_update)
            return !last || last->was_stale;
    }
    return false;
}

// A store whose readers cannot all be remembered is taken as known to every thread.
static void add_reader(StoreHistory *history, Store *store, unsigned index, StoreReader reader)
{
    StoreReader *same = find_reader(store, reader.moment, reader.site);
    if (same) {
        same->was_stale = reader.was_stale;
        return;
    }
    if (store->readers.count < MOST_READERS) {
        *LIST_ADD(store->readers) = reader;
        return;
    }
    coverage_note(MATTERS_UNEXPLORED);
    forget_oldest(history, index + 1 < history->count ? index + 1 : index);
}

static void insert(StoreHistory *history, unsigned index, Store *store)
{
    double before = history->stores[index - 1]->rank;
    store->rank = index < history->count ? (before + history->stores[index]->rank) / 2 : before + 1;
    memmove(history->stores + index + 1, history->stores + index,
            (history->count++ - index) * sizeof(Store *));
    history->stores[index] = store;
}

void history_add(StoreHistory *history, unsigned index, const StoreReader *reader, Store *store,
                 FenceSet fences)
{
    FenceSet later = 0;
    for (unsigned i = index + 1; i < history->count; i++)
        later |= history->stores[i]->after_write | history->stores[i]->after_reads;
    fences_order(fences, later);
    if (store) {
        store->before_write = fences;
        insert(history, index + 1, store);
    } else if (reader) {
        history->stores[index]->before_reads |= fences;
        add_reader(history, history->stores[index], index, *reader);
    }
    if (history->count > MOST_STORES) {
        coverage_note(MATTERS_UNEXPLORED);
        forget_oldest(history, 1);
    }
}

// Gives the fences that precede an access which is coherence-ordered before one that `fence` follows.
static FenceSet mark_known_stores(StoreHistory *history, CheckedWarp *warp, unsigned lane, FenceSet fence,
                                  FenceSet known)
{
    FenceSet found = 0, so_far = history->before_forgotten;
    for (unsigned i = 0; i < history->count; i++) {
        Store *store = history->stores[i];
        if (store->after_write & known || store_write_is_known(store, warp, lane)) {
            store->after_write |= fence;
            found = so_far;
        }
        so_far |= store->before_write;
        if (store->after_reads & known || knows_a_read(store, warp, lane)) {
            store->after_reads |= fence;
            found = so_far;
        }
        so_far |= store->before_reads;
    }
    return found;
}

// Once every thread knows all that the old fences follow, their order no longer matters.
static void make_room_for_fences(void)
{
    for (size_t h = 0; h < all.count; h++) {
        StoreHistory *history = all.items[h];
        unsigned known = history->count - 1;
        while (known && !(history->stores[known]->after_write | history->stores[known]->after_reads))
            known--;
        forget_oldest(history, known);
        history->before_forgotten = 0;
        for (unsigned i = 0; i < history->count; i++) {
            Store *store = history->stores[i];
            store->before_write = store->before_reads = store->after_write = store->after_reads = 0;
        }
    }
    fences_forget();
    coverage_note(MATTERS_UNEXPLORED);
}

void histories_note_fence(CheckedWarp *warp, Moment moment, bool is_for_block)
{
    if (!fences_have_room())
        make_room_for_fences();
    FenceSet fence = fence_add(warp, moment, is_for_block), known = fences_and_earlier(fence), earlier = 0;
    for (size_t i = 0; i < all.count; i++)
        earlier |= mark_known_stores(all.items[i], warp, moment.lane, fence, known);
    fences_order(earlier, fence);
}

void histories_undo_releases(void)
{
    for (size_t i = 0; i < all.count; i++)
        release_restore(all.items[i]->first_user, address_of(all.items[i]->target),
                        all.items[i]->released_at_first);
}

static void free_history(void *entry)
{
    StoreHistory *history = entry;
    forget_oldest(history, history->count);
    release_snapshot_free(history->released_at_first);
    free(history);
}

void histories_forget(void)
{
    table_free(&by_location, free_history);
    by_location = (Table){0};
    all.count = 0;
    overtaking_forget_threads();
    fences_forget();
}
