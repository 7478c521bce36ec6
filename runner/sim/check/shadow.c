#include "sim/check/shadow.h"

#include "sim/check/journal.h"
#include "sim/check/pages.h"
#include "sim/check/probe.h"
#include "sim/check/races.h"
#include "sim/check/sc_fences.h"

#include <string.h>

// An access on its way through the cells that it touches.
typedef struct {
    const Viewer *viewer;
    Allocation *allocation;
    size_t word;
    unsigned size;
    Record record;
    bool observes; // a strong read whose value is used
    bool only_records;
    const Cell *cell;
} Visit;

// PTX ISA 8.7. Strong accesses are aligned, so those that overlap with one size cover the same bytes.
bool strong_in_ptx(const Viewer *viewer, const Record *earlier, const Record *later)
{
    Scope scope = record_scope(earlier) < record_scope(later) ? record_scope(earlier) : record_scope(later);
    if (scope == SCOPE_NONE || record_size(earlier) != record_size(later))
        return false;
    if (scope <= SCOPE_CLUSTER)
        return viewer->warp && scope_between(viewer->launch, viewer->actor, earlier->actor) <= scope;
    return scope == SCOPE_SYS || (viewer->warp && activity_of(earlier->actor)->launch);
}

// Without native host atomics, a read-modify-write in pinned memory can lose a write from the other side.
static bool is_torn_by_bus(const Viewer *viewer, const Record *earlier, const Record *later)
{
    return earlier->what & later->what & WHAT_WRITES &&
           (record_strength(earlier) == STRENGTH_SYSTEM_UPDATE ||
            record_strength(later) == STRENGTH_SYSTEM_UPDATE) &&
           !viewer->warp != !activity_of(earlier->actor)->launch;
}

bool morally_strong(const Viewer *viewer, const Allocation *allocation, const Record *earlier,
                    const Record *later)
{
    return record_is_atomic(earlier) && record_is_atomic(later) && strong_in_ptx(viewer, earlier, later) &&
           !(allocation->kind == MEMORY_PINNED && is_torn_by_bus(viewer, earlier, later));
}

static bool is_own_read(const Visit *visit, const Record *read, unsigned lane)
{
    const Viewer *viewer = visit->viewer;
    return read->actor == viewer->actor && read->lanes >> lane & 1 && !(read->what & WHAT_WRITES) &&
           read->what & visit->record.what & WHAT_BYTES && !plainly_ordered(viewer, read->actor, read->time);
}

static SiteId own_read(const Visit *visit, unsigned lane)
{
    enum { LOOK_BACK = 8 };
    const Cell *cell = visit->cell;
    if (!(visit->record.what & WHAT_WRITES))
        return NO_SITE;
    if (is_own_read(visit, &cell->read, lane))
        return record_site(&cell->read);
    const Records *list = record_strength(&visit->record) ? cell->strong : cell->plain;
    for (uint32_t i = list ? list->count : 0; i && list->count - i < LOOK_BACK; i--)
        if (is_own_read(visit, &list->items[i - 1], lane))
            return record_site(&list->items[i - 1]);
    return is_own_read(visit, &cell->other_read, lane) ? record_site(&cell->other_read) : NO_SITE;
}

static Collision collision_with(const Visit *visit, const Record *earlier, LaneMask racing, unsigned lane)
{
    unsigned bytes = earlier->what & visit->record.what & WHAT_BYTES;
    Collision collision = {
        .earlier = *earlier,
        .later = visit->record,
        .allocation = visit->allocation,
        .offset = visit->word * 4 + __builtin_ctz(bytes) - visit->allocation->address % 4,
        .size = visit->size,
    };
    collision.earlier.lanes = racing;
    collision.later.lanes = 1U << lane;
    collision.later.time = visit->viewer->time;
    return collision;
}

static bool is_mbarriers(const Record *record)
{
    const Instruction *in = site_instruction(record_site(record));
    return in && in->op == OP_MBARRIER;
}

static void compare_closely(const Visit *visit, const Record *earlier)
{
    const Viewer *viewer = visit->viewer;
    const Record *later = &visit->record;
    if (!(earlier->what & later->what & WHAT_BYTES) || !((earlier->what | later->what) & WHAT_WRITES) ||
        morally_strong(viewer, visit->allocation, earlier, later))
        return;
    EACH_LANE (lane, later->lanes) {
        LaneMask racing = unordered_lanes(viewer, lane, earlier->actor, earlier->time, earlier->lanes);
        if (racing && is_mbarriers(earlier))
            racing = lanes_beyond_layer(viewer, lane, LAYER_MBARRIERS_FENCED, earlier->actor, earlier->time,
                                        racing);
        if (!racing)
            continue;
        LaneMask despite_sc = sc_unordered_lanes(viewer, lane, earlier, racing);
        Collision collision = collision_with(visit, earlier, despite_sc ? despite_sc : racing, lane);
        collision.ordered_by_sc = !despite_sc;
        collision.strong_in_ptx = strong_in_ptx(viewer, earlier, later);
        collision.own_read = own_read(visit, lane);
        races_report(viewer, &collision);
    }
}

// Ordered before all the lanes of `later`, by the quick test or by being that very thread's.
ALWAYS_INLINE bool is_settled(const Viewer *viewer, const Record *earlier, const Record *later)
{
    return plainly_ordered(viewer, earlier->actor, earlier->time) ||
           (earlier->actor == later->actor && earlier->lanes == later->lanes &&
            earlier->time <= later->time && !(later->lanes & (later->lanes - 1)));
}

ALWAYS_INLINE void compare(const Visit *visit, const Record *earlier)
{
    if (!is_settled(visit->viewer, earlier, &visit->record))
        compare_closely(visit, earlier);
}

static inline void compare_all(const Visit *visit, const Records *records)
{
    if (!records || (visit->record.what & WHAT_WRITES ? records->newest_actor : records->newest_writer) <
                        visit->viewer->ordered_below)
        return;
    for (uint32_t i = 0; i < records->count; i++)
        compare(visit, &records->items[i]);
}

static bool follows_observer(const Visit *visit, const Record *observer)
{
    if (!observer->actor || !visit->viewer->warp)
        return false;
    EACH_LANE (lane, visit->record.lanes)
        if (unordered_lanes(visit->viewer, lane, observer->actor, observer->time, observer->lanes) ==
            observer->lanes)
            return false;
    return true;
}

// An atomic write is ordered before whatever follows a read that observed it, through any chain of updates
// (PTX ISA 8.9.2, 8.9.5). So the thread that draws the last ticket may reset the counter with a plain store.
static void compare_plain_with_strong(const Visit *visit, const Records *records)
{
    if (!follows_observer(visit, &records->observer)) {
        compare_all(visit, records);
        return;
    }
    const Viewer *viewer = visit->viewer;
    Scope needed = scope_between(viewer->launch, viewer->actor, records->observer.actor);
    for (const Record *earlier = records->items; earlier < records->items + records->count; earlier++)
        if (!(earlier->what & WHAT_WRITES) || record_scope(earlier) < needed ||
            record_scope(&records->observer) < needed ||
            !morally_strong(visit->viewer, visit->allocation, earlier, &records->observer))
            compare(visit, earlier);
}

// Whether the reads that the cell holds race with everything that `now` would.
ALWAYS_INLINE bool reads_suffice(const Viewer *viewer, const Cell *cell, const Record *now)
{
    const Record *last = &cell->read, *other = &cell->other_read;
    if (!record_covers(last, now))
        return false;
    if (record_covers(other, now) && records_suffice(viewer, last, other))
        return true;
    other = cell->plain && cell->plain->count ? &cell->plain->items[cell->plain->count - 1] : last;
    return record_covers(other, now) && records_suffice(viewer, last, other);
}

ALWAYS_INLINE bool stands_for(const Viewer *viewer, const Record *now, const Record *earlier)
{
    bool by_same_threads =
        earlier->actor == now->actor && !(earlier->lanes & ~now->lanes) && earlier->time <= now->time;
    return (by_same_threads || plainly_ordered(viewer, earlier->actor, earlier->time)) &&
           record_covers(now, earlier);
}

// `viewer` may be a copy that stays in registers; `original` is for the calls that need an address.
ALWAYS_INLINE void keep_read(const Viewer *viewer, const Viewer *original, Cell *cell, Record now,
                             bool in_grid)
{
    Record *last = &cell->read;
    if (last->actor == now.actor && last->time == now.time && last->what == now.what) {
        last->lanes |= now.lanes;
        return;
    }
    if (!stands_for(viewer, &now, last)) {
        if (in_grid && reads_suffice(viewer, cell, &now))
            return;
        if (stands_for(viewer, &now, &cell->other_read))
            cell->other_read = *last;
        else
            records_add(&cell->plain, original, last);
    }
    *last = now;
}

// The lanes of an ordered generic write that no proxy fence follows.
static LaneMask unfenced_lanes(const Visit *visit, const Record *write, unsigned lane)
{
    if (time_is_async(write->time) || is_mbarriers(write))
        return 0;
    LaneMask ordered =
        write->lanes & ~unordered_lanes(visit->viewer, lane, write->actor, write->time, write->lanes);
    return lanes_beyond_layer(visit->viewer, lane,
                              proxy_fence_layer(visit->allocation->kind == MEMORY_SHARED), write->actor,
                              write->time, ordered);
}

// Barriers and ordinary fences do not make a write of this launch visible to another proxy (PTX
// ISA 8.1, 8.6). For the async proxy a proxy fence does; for the read-only cache nothing does.
static void compare_across_proxies(const Visit *visit, const Record *earlier)
{
    if (!(earlier->what & WHAT_WRITES) || !(earlier->what & visit->record.what & WHAT_BYTES) ||
        !launch_has_actor(visit->viewer->launch, earlier->actor))
        return;
    bool is_async = time_is_async(visit->record.time);
    EACH_LANE (lane, visit->record.lanes) {
        LaneMask racing = is_async ? unfenced_lanes(visit, earlier, lane) : earlier->lanes;
        if (!racing)
            continue;
        Collision collision = collision_with(visit, earlier, racing, lane);
        collision.lacks_proxy_fence = is_async;
        races_report(visit->viewer, &collision);
    }
}

static void compare_all_across_proxies(const Visit *visit, const Cell *cell)
{
    compare_across_proxies(visit, &cell->write);
    const Records *const lists[] = {cell->plain, cell->strong};
    for (size_t l = 0; l < COUNT_OF(lists); l++)
        if (lists[l] && lists[l]->newest_writer >= visit->viewer->launch->first_actor)
            for (uint32_t i = 0; i < lists[l]->count; i++)
                compare_across_proxies(visit, &lists[l]->items[i]);
}

static void visit_to_read(const Visit *visit, Cell *cell)
{
    const Viewer *viewer = visit->viewer;
    compare(visit, &cell->write);
    compare_all(visit, cell->plain);
    if (cell->strong && !writes_precede_block(viewer, cell->strong))
        compare_plain_with_strong(visit, cell->strong);
}

// Takes the written bytes out of a record; false if none remain.
static inline bool survives(Record *record, uint32_t written)
{
    record->what &= ~written;
    return record->what & WHAT_BYTES;
}

static void overwrite_all(const Visit *visit, Records *records)
{
    uint32_t written = visit->record.what & WHAT_BYTES, kept = 0;
    for (uint32_t i = 0; written != WHAT_BYTES && i < records->count; i++)
        if (survives(&records->items[i], written))
            records->items[kept++] = records->items[i];
    records->count = kept;
    if (!kept)
        records_clear(records);
}

static void visit_to_write(const Visit *visit, Cell *cell)
{
    compare(visit, &cell->write);
    compare(visit, &cell->read);
    compare(visit, &cell->other_read);
    compare_all(visit, cell->plain);
    if (cell->strong && cell->strong->count)
        compare_plain_with_strong(visit, cell->strong);
}

// Whatever a plain write is ordered after, it stands for; whatever it is not has just been reported.
ALWAYS_INLINE void record_in_cell(const Visit *visit, Cell *cell)
{
    const Viewer *viewer = visit->viewer;
    if (record_strength(&visit->record)) {
        records_add(&cell->strong, viewer, &visit->record);
        if (visit->observes || visit->record.what & WHAT_WRITES)
            cell->strong->observer = visit->observes ? visit->record : (Record){0};
        return;
    }
    if (!(visit->record.what & WHAT_WRITES)) {
        keep_read(viewer, viewer, cell, visit->record,
                  viewer->launch && visit->allocation->kind != MEMORY_SHARED);
        return;
    }
    if (cell->plain && cell->plain->count)
        overwrite_all(visit, cell->plain);
    if (cell->strong && cell->strong->count)
        overwrite_all(visit, cell->strong);
    uint32_t written = visit->record.what & WHAT_BYTES;
    if (!survives(&cell->read, written))
        cell->read = (Record){0};
    if (!survives(&cell->other_read, written))
        cell->other_read = (Record){0};
    if (survives(&cell->write, written))
        records_add(&cell->plain, visit->viewer, &cell->write);
    cell->write = visit->record;
}

static bool all_morally_strong(const Visit *visit, const Records *records)
{
    const Viewer *viewer = visit->viewer;
    const Record *later = &visit->record;
    if (visit->allocation->kind == MEMORY_PINNED && later->what & WHAT_WRITES &&
        (!viewer->warp || records->has_agent))
        return false;
    Scope scope = records->narrowest < record_scope(later) ? records->narrowest : record_scope(later);
    if (scope == SCOPE_NONE || record_is_volatile(later) || records->sizes != record_size(later))
        return false;
    if (scope <= SCOPE_CLUSTER)
        return viewer->warp && records->block == viewer->block_first;
    return scope == SCOPE_SYS || (viewer->warp && !records->has_agent);
}

static void visit_strongly(const Visit *visit, const Cell *cell)
{
    compare(visit, &cell->write);
    compare(visit, &cell->read);
    compare(visit, &cell->other_read);
    compare_all(visit, cell->plain);
    if (cell->strong && !all_morally_strong(visit, cell->strong))
        compare_all(visit, cell->strong);
}

static void visit_cell(Visit *visit, Cell *cell)
{
    visit->cell = cell;
    if (!visit->only_records &&
        (time_is_async(visit->record.time) || record_proxy(&visit->record) == PROXY_READ_ONLY))
        compare_all_across_proxies(visit, cell);
    if (!visit->only_records && record_strength(&visit->record))
        visit_strongly(visit, cell);
    else if (!visit->only_records)
        (visit->record.what & WHAT_WRITES ? visit_to_write : visit_to_read)(visit, cell);
    record_in_cell(visit, cell);
}

static void visit_page(Visit *visit, Shadow *shadow, size_t index)
{
    Page *page = &shadow->pages[index];
    visit->record.what |= WHAT_BYTES;
    visit->word = index * PAGE_WORDS;
    if (!page->cells && !page->packed) {
        visit_cell(visit, &page->whole);
        return;
    }
    for (size_t i = 0; i < PAGE_WORDS; i++, visit->word++)
        visit_cell(visit, cell_at(shadow, visit->word));
    if (visit->record.what & WHAT_WRITES) {
        page_close(shadow, index);
        page->whole.write = visit->record;
    }
}

static void visit_bytes(Visit *visit, size_t offset, size_t size)
{
    Shadow *shadow = shadow_of(visit->allocation);
    const size_t page_bytes = (size_t)PAGE_WORDS * 4;
    for (size_t at = offset + visit->allocation->address % 4, end = at + size; at < end;) {
        if (at % page_bytes == 0 && end - at >= page_bytes) {
            visit_page(visit, shadow, at / page_bytes);
            at += page_bytes;
            continue;
        }
        size_t taken = end - at < 4 - at % 4 ? end - at : 4 - at % 4;
        visit->record.what = (visit->record.what & ~WHAT_BYTES) | ((1U << taken) - 1) << at % 4;
        visit->word = at / 4;
        visit_cell(visit, cell_at(shadow, visit->word));
        at += taken;
    }
}

static uint32_t what_of(SiteId site, bool writes)
{
    return site << WHAT_SITE_SHIFT | (writes ? WHAT_WRITES : 0);
}

static uint32_t silence(const Access *access, unsigned lane)
{
    return (access->silent >> lane & 1) * WHAT_SILENT;
}

static uint32_t time_of(const Viewer *viewer, const Access *access)
{
    return access->async ? async_time(access->async) : viewer->time;
}

static void tell_probe(const Visit *visit, size_t offset, size_t size)
{
    EACH_LANE (lane, visit->record.lanes) {
        Record access = visit->record;
        access.lanes = 1U << lane;
        probe_access(visit->viewer, visit->allocation, offset, size, access);
    }
}

void shadow_range(const Viewer *viewer, Allocation *allocation, size_t offset, size_t size, bool writes,
                  SiteId site)
{
    Visit visit = {viewer, allocation, .size = size < 8 ? size : 4,
                   .record = {viewer->actor, 0, 1, what_of(site, writes)}};
    if (probe_is_on())
        tell_probe(&visit, offset, size);
    if (journal_take_range(viewer, allocation, &visit.record, offset, size))
        return;
    journal_pass(viewer, allocation, &visit.record);
    visit_bytes(&visit, offset, size);
}

void shadow_record(const Viewer *viewer, Allocation *allocation, size_t offset, size_t size, Record record)
{
    Visit visit = {viewer, allocation, .record = record, .only_records = true};
    if (size == 4 && (offset + allocation->address) % 4 == 0) {
        visit.record.what |= WHAT_BYTES;
        record_in_cell(&visit, cell_at(allocation->shadow, (offset + allocation->address % 4) / 4));
    } else {
        visit_bytes(&visit, offset, size);
    }
}

void shadow_strong(const Viewer *viewer, const Access *access, LaneMask lanes, size_t offset,
                   unsigned strength)
{
    uint32_t what = what_of(access->site, access->writes) | silence(access, __builtin_ctz(lanes)) |
                    strength << WHAT_STRENGTH_SHIFT | __builtin_ctz(access->size) << WHAT_DETAIL_SHIFT;
    Visit visit = {viewer, access->allocation, .size = access->size,
                   .record = {viewer->actor, time_of(viewer, access), lanes, what},
                   .observes = viewer->warp && !access->is_blind && site_flow(access->site)};
    if (probe_is_on())
        tell_probe(&visit, offset, access->size);
    journal_pass(viewer, access->allocation, &visit.record);
    visit_bytes(&visit, offset, access->size);
}

// The usual word has only been written plainly, and in plain order. Such words are dealt with on the spot,
// with the same effect as visit_to_read and visit_to_write.
ALWAYS_INLINE bool is_quiet_to_read(const Viewer *viewer, const Cell *cell, const Record *now)
{
    return !cell->strong && !(cell->plain && cell->plain->newest_writer) &&
           is_settled(viewer, &cell->write, now);
}

ALWAYS_INLINE bool write_quietly(const Viewer *viewer, Cell *cell, Record now)
{
    Records *plain = cell->plain;
    if (cell->strong || !is_settled(viewer, &cell->write, &now) || !is_settled(viewer, &cell->read, &now) ||
        !is_settled(viewer, &cell->other_read, &now))
        return false;
    for (uint32_t i = 0; plain && i < plain->count; i++)
        if (!is_settled(viewer, &plain->items[i], &now))
            return false;
    records_clear(plain);
    cell->read = cell->other_read = (Record){0};
    cell->write = now;
    return true;
}

static void check_writes(Visit *visit, const Access *access, LaneMask lanes,
                         const uint64_t offsets[WARP_SIZE])
{
    Shadow *shadow = shadow_of(access->allocation);
    uint32_t what = visit->record.what;
    bool is_one_word = access->size == 4 && access->allocation->address % 4 == 0 && !access->async;
    const Viewer viewer = *visit->viewer;
    EACH_LANE (lane, lanes) {
        Record now = {viewer.actor, visit->record.time, 1U << lane, what | silence(access, lane)};
        if (is_one_word && write_quietly(&viewer, cell_at(shadow, offsets[lane] / 4), now))
            continue;
        visit->record = now;
        visit_bytes(visit, offsets[lane], access->size);
    }
}

// Takes from `lanes` the first one and its neighbours that have the same offset.
ALWAYS_INLINE LaneMask take_run(LaneMask *lanes, const uint64_t offsets[WARP_SIZE])
{
    uint64_t offset = offsets[__builtin_ctz(*lanes)];
    LaneMask all = *lanes;
    do
        *lanes &= *lanes - 1;
    while (*lanes && offsets[__builtin_ctz(*lanes)] == offset);
    return all & ~*lanes;
}

// Lanes that read one word make one visit: neighbours, and the two rows of a block that is 16 wide.
static void check_reads(Visit *visit, const Access *access, LaneMask lanes, const uint64_t offsets[WARP_SIZE])
{
    enum { HALF = WARP_SIZE / 2 };
    Shadow *shadow = shadow_of(access->allocation);
    bool is_one_word =
        access->size == 4 && access->allocation->address % 4 == 0 && !access->is_read_only && !access->async;
    bool rows_agree = lanes == UINT32_MAX && !memcmp(offsets, offsets + HALF, HALF * sizeof *offsets);
    uint32_t rows = rows_agree ? 1U << HALF | 1 : 1;
    const Viewer viewer = *visit->viewer;
    uint32_t what = visit->record.what | WHAT_BYTES;
    bool is_shared = access->allocation->kind == MEMORY_SHARED;
    for (lanes = rows_agree ? lanes >> HALF : lanes; lanes;) {
        uint64_t offset = offsets[__builtin_ctz(lanes)];
        LaneMask run = take_run(&lanes, offsets) * rows;
        Record now = {viewer.actor, viewer.time, run, what};
        Cell *cell = is_one_word ? cell_at(shadow, offset / 4) : NULL;
        if (cell && is_quiet_to_read(&viewer, cell, &now)) {
            keep_read(&viewer, visit->viewer, cell, now, !is_shared);
            continue;
        }
        visit->record.lanes = run;
        visit_bytes(visit, offset, access->size);
    }
}

static void check_plain_in_cells(CheckedWarp *warp, const Access *access, uint32_t what, LaneMask lanes,
                                 const uint64_t offsets[WARP_SIZE])
{
    const Viewer viewer = viewer_of_warp(warp);
    Visit visit = {&viewer, access->allocation, .size = access->size > 16 ? 4 : access->size,
                   .record = {viewer.actor, time_of(&viewer, access), 0, what}};
    EACH_LANE (lane, probe_is_on() ? lanes : 0)
        probe_access(&viewer, access->allocation, offsets[lane], access->size,
                     (Record){viewer.actor, visit.record.time, 1U << lane, what});
    journal_pass(&viewer, access->allocation, &visit.record);
    (access->writes ? check_writes : check_reads)(&visit, access, lanes, offsets);
}

void check_plain(CheckedWarp *warp, const Access *access, LaneMask lanes, const uint64_t offsets[WARP_SIZE])
{
    Proxy proxy = access->is_read_only ? PROXY_READ_ONLY : PROXY_GENERIC;
    uint32_t what = what_of(access->site, access->writes) | proxy << WHAT_DETAIL_SHIFT | WHAT_BYTES;
    warp->logged_site = NO_SITE;
    if (lanes && (probe_is_on() || !journal_take(warp, access, what, lanes, offsets)))
        check_plain_in_cells(warp, access, what, lanes, offsets);
}

bool shadow_take_updates(const CheckedWarp *warp, const Access *access, LaneMask lanes,
                         const uint64_t offsets[WARP_SIZE], Scope scope)
{
    MemoryKind kind = access->allocation->kind;
    if (probe_is_on() || access->size != 4 || kind == MEMORY_PINNED ||
        (kind != MEMORY_SHARED && scope != SCOPE_GPU))
        return false;
    uint32_t what = what_of(access->site, true) |
                    strength_of(ORDER_RELAXED, scope, true) << WHAT_STRENGTH_SHIFT | 2 << WHAT_DETAIL_SHIFT |
                    WHAT_BYTES;
    return journal_take(warp, access, what, lanes, offsets);
}
