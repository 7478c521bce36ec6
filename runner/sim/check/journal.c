#include "sim/check/journal.h"

#include "sim/check/journal_entry.h"
#include "sim/check/pages.h"
#include "sim/check/shadow.h"

#include <stdlib.h>
#include <string.h>

enum {
    RECENT_ENTRIES = 4,
    RECENT_INTERVALS = 8,
    SHORTEST_RANGE = 1024,
    // A journal may take twice its allocation's bytes and a little more, or a share of a common reserve.
    SPARE_BYTES = 1 << 16,
    MOST_BYTES_FROM_RESERVE = 1 << 25,
    RESERVE_BYTES = 1 << 27,
};

// The newest of some accesses, and of the writes among them: an actor of its launch or agent, or in shared
// memory an interval.
typedef struct {
    uint64_t access, write;
} Newest;

typedef struct {
    size_t start, count; // in entries
    uint32_t actor;      // any of its own
} Interval;

typedef struct Journal {
    JournalEntry *entries;
    size_t count, room;
    Interval intervals[RECENT_INTERVALS]; // the last of those that are over, oldest first
    size_t interval_count;
    Newest unmarked; // of all the history that `marks` does not show

    // The present interval.
    uint64_t name;
    size_t start;
    uint32_t ordered_below;
    Newest marked;
    Marks marks;
    bool defers_marks;             // its entries are all reads of shared memory, and are not in the marks yet
    size_t recent[RECENT_ENTRIES]; // one more than the index of each of its last entries; or 0
    unsigned next_recent;
} Journal;

static size_t bytes_in_use;

ALWAYS_INLINE Journal *journal_of(Allocation *allocation)
{
    Shadow *shadow = shadow_of(allocation);
    if (UNLIKELY(!shadow->journal))
        shadow->journal = sim_zeroed(sizeof(Journal));
    return shadow->journal;
}

static void raise_newest(Newest *newest, uint64_t access, uint64_t write)
{
    newest->access = access > newest->access ? access : newest->access;
    newest->write = write > newest->write ? write : newest->write;
}

// In shared memory. Later barriers have greater names.
static uint64_t barrier_interval(const CheckedBlock *block)
{
    return (uint64_t)block->first_actor << 32 | block->floor_for_all;
}

static void forget_entries(Journal *journal)
{
    journal->count = journal->start = journal->interval_count = 0;
    journal->defers_marks = false;
    memset(journal->recent, 0, sizeof journal->recent);
}

// A viewer that knows no more than the entry's own did.
static Viewer viewer_of_entry(const Journal *journal, const Allocation *allocation, const JournalEntry *entry)
{
    const Activity *activity = activity_of(entry->record.actor);
    const CheckedLaunch *launch = activity->launch;
    Viewer viewer = {.actor = entry->record.actor,
                     .ordered_below = launch ? launch->ordered_below : entry->ordered_below,
                     .launch = launch,
                     .agent = activity->agent};
    if (launch) {
        viewer.block_first = first_actor_of_block(launch, viewer.actor);
        viewer.block_warps = launch->warps_per_block;
        viewer.block_floor = allocation->kind == MEMORY_SHARED ? (uint32_t)journal->name : 0;
    }
    return viewer;
}

static void replay(const Viewer *viewer, Allocation *allocation, const JournalEntry *entry)
{
    Record record = entry->record;
    if (entry->form == ENTRY_RANGE) {
        shadow_record(viewer, allocation, entry->first, entry->length, record);
        return;
    }
    bool writes = record.what & WHAT_WRITES;
    for (LaneMask left = record.lanes; left; left &= ~record.lanes) {
        unsigned first = __builtin_ctz(left);
        uint32_t offset = entry_offset(entry, first);
        record.lanes = 1U << first;
        for (unsigned next = first + 1;
             !writes && next < WARP_SIZE && left >> next & 1 && entry_offset(entry, next) == offset; next++)
            record.lanes |= 1U << next;
        record.what = entry->record.what | (entry->silent >> first & 1) * WHAT_SILENT;
        shadow_record(viewer, allocation, offset, entry->size, record);
    }
}

static Marks *marks_of(Journal *journal, const Allocation *allocation)
{
    if (UNLIKELY(!journal->marks.words))
        journal->marks.words = sim_zeroed(allocation->shadow->word_count);
    return &journal->marks;
}

static void mark_deferred_reads(Journal *journal, const Allocation *allocation)
{
    for (size_t i = 0; journal->defers_marks && i < journal->count; i += entry_span(&journal->entries[i]))
        marks_share(marks_of(journal, allocation), &journal->entries[i], 0);
    journal->defers_marks = false;
}

static void flush(Journal *journal, Allocation *allocation)
{
    mark_deferred_reads(journal, allocation);
    for (size_t i = 0; i < journal->count; i += entry_span(&journal->entries[i])) {
        Viewer viewer = viewer_of_entry(journal, allocation, &journal->entries[i]);
        replay(&viewer, allocation, &journal->entries[i]);
    }
    forget_entries(journal);
}

void journal_flush(Allocation *allocation)
{
    flush(journal_of(allocation), allocation);
}

// Whether `later` does to each word what `earlier` does.
static bool repeats(const Journal *journal, const Interval *earlier, const Interval *later)
{
    if (earlier->count != later->count)
        return false;
    const JournalEntry *a = journal->entries + earlier->start, *b = journal->entries + later->start;
    for (size_t i = 0; i < later->count; i += entry_span(&a[i]))
        if ((a[i].record.what ^ b[i].record.what) & WHAT_CLASS || !entries_match(&a[i], &b[i]))
            return false;
    return true;
}

static void drop_interval(Journal *journal, size_t index)
{
    Interval dropped = journal->intervals[index];
    journal->count -= dropped.count;
    memmove(journal->entries + dropped.start, journal->entries + dropped.start + dropped.count,
            (journal->count - dropped.start) * sizeof(JournalEntry));
    for (journal->interval_count--; index < journal->interval_count; index++) {
        journal->intervals[index] = journal->intervals[index + 1];
        journal->intervals[index].start -= dropped.count;
    }
}

// An interval stands for an earlier one that it follows and repeats, as in a loop of launches.
static void keep_interval(Journal *journal)
{
    if (journal->interval_count == RECENT_INTERVALS)
        memmove(journal->intervals, journal->intervals + 1, --journal->interval_count * sizeof(Interval));
    Interval ended = {journal->start, journal->count - journal->start,
                      journal->entries[journal->start].record.actor};
    journal->intervals[journal->interval_count++] = ended;
    for (size_t i = 0; i + 1 < journal->interval_count; i++)
        if (journal->intervals[i].actor < journal->ordered_below &&
            repeats(journal, &journal->intervals[i], &ended)) {
            drop_interval(journal, i);
            return;
        }
}

// No thread can race with what its block did in shared memory before the last barrier.
static void end_interval(Journal *journal, const Allocation *allocation)
{
    if (allocation->kind == MEMORY_SHARED)
        forget_entries(journal);
    else if (journal->start < journal->count)
        keep_interval(journal);
    raise_newest(&journal->unmarked, journal->marked.access, journal->marked.write);
    journal->marked = (Newest){0};
    journal->start = journal->count;
    journal->name = 0;
    memset(journal->recent, 0, sizeof journal->recent);
    marks_clear(&journal->marks);
}

static bool make_room(Journal *journal, const Allocation *allocation)
{
    size_t room = journal->room ? 2 * journal->room : 16, bytes = room * sizeof(JournalEntry);
    if (bytes > 2 * allocation->size + SPARE_BYTES &&
        (bytes > MOST_BYTES_FROM_RESERVE || bytes_in_use + bytes > RESERVE_BYTES))
        return false;
    bytes_in_use += (room - journal->room) * sizeof(JournalEntry);
    journal->entries = sim_resize(journal->entries, bytes);
    journal->room = room;
    return true;
}

// Where the next entry goes. The marks go on showing what a full journal has passed to the per-word history.
ALWAYS_INLINE WarpEntry *next_entry(Journal *journal, Allocation *allocation)
{
    if (UNLIKELY(journal->count + 1 + OFFSET_ENTRIES > journal->room) && !make_room(journal, allocation))
        flush(journal, allocation);
    return (WarpEntry *)&journal->entries[journal->count];
}

static void keep_next_entry(Journal *journal)
{
    journal->recent[journal->next_recent++ % RECENT_ENTRIES] = journal->count + 1;
    journal->count += entry_span(&journal->entries[journal->count]);
}

// Begins the interval if need be; a range has the name 0, and is always a new one. True if all that the
// access could race with is in the marks.
ALWAYS_INLINE bool enter(Journal *journal, const Allocation *allocation, uint64_t name,
                         uint32_t ordered_below, bool writes)
{
    if (UNLIKELY(journal->name != name || !name)) {
        end_interval(journal, allocation);
        journal->name = name;
        journal->ordered_below = ordered_below;
    }
    return (writes ? journal->unmarked.access : journal->unmarked.write) <
           (allocation->kind == MEMORY_SHARED ? name : ordered_below);
}

void journal_pass(const Viewer *viewer, Allocation *allocation, const Record *record)
{
    Journal *journal = journal_of(allocation);
    bool is_shared = allocation->kind == MEMORY_SHARED;
    uint64_t place = is_shared ? barrier_interval(viewer->warp->block) : viewer->actor;
    if (journal->count && (!is_shared || journal->name == place))
        flush(journal, allocation);
    // No barrier orders an asynchronous access.
    if (is_shared && time_is_async(record->time))
        place = UINT64_MAX;
    raise_newest(&journal->unmarked, place, record->what & WHAT_WRITES ? place : 0);
}

static bool can_journal(const Allocation *allocation)
{
    return allocation->address % 4 == 0 && allocation->size <= INT32_MAX;
}

bool journal_take_range(const Viewer *viewer, Allocation *allocation, const Record *record, size_t offset,
                        size_t size)
{
    Journal *journal = journal_of(allocation);
    bool writes = record->what & WHAT_WRITES;
    if (size < SHORTEST_RANGE || !can_journal(allocation) ||
        !enter(journal, allocation, 0, viewer->ordered_below, writes))
        return false;
    next_entry(journal, allocation)->entry =
        (JournalEntry){*record, .ordered_below = viewer->ordered_below, .first = offset, .length = size,
                       .form = ENTRY_RANGE};
    keep_next_entry(journal);
    raise_newest(&journal->marked, viewer->actor, writes ? viewer->actor : 0);
    return true;
}

// The warp's last plain access of the same bytes by the same lanes; a write, if there is one.
static const JournalEntry *recent_match(const Journal *journal, const JournalEntry *entry)
{
    const JournalEntry *match = NULL;
    for (unsigned i = 0; i < RECENT_ENTRIES; i++) {
        const JournalEntry *other = journal->recent[i] ? &journal->entries[journal->recent[i] - 1] : NULL;
        if (other && other->first == entry->first && other->record.actor == entry->record.actor &&
            !record_strength(&other->record) && entries_match(other, entry) &&
            !(match && match->record.what & WHAT_WRITES))
            match = other;
    }
    return match;
}

// See records_suffice. Where that does not hold, all threads have one number.
static uint32_t sharer_number(const CheckedWarp *warp, const Allocation *allocation, const Record *record)
{
    const CheckedLaunch *launch = warp->block->launch;
    if (launch->has_release || allocation->kind == MEMORY_SHARED)
        return 0;
    return launch->has_barrier || record_strength(record) ? warp->block->first_actor : warp->actor;
}

// A thread does not race with itself, so lanes may go on using the words that they have just written.
static MarkOutcome mark(Journal *journal, const CheckedWarp *warp, const Allocation *allocation,
                        const JournalEntry *entry)
{
    const Record *record = &entry->record;
    bool writes = record->what & WHAT_WRITES, is_ordinary = !(record->what & WHAT_FORM);
    // Reads do not conflict with each other, and most intervals in shared memory have nothing else.
    if (allocation->kind == MEMORY_SHARED && !writes && !journal->marked.write) {
        journal->defers_marks = true;
        return MARKED;
    }
    mark_deferred_reads(journal, allocation);
    const JournalEntry *match =
        is_ordinary && (writes || journal->marked.write) ? recent_match(journal, entry) : NULL;
    if (match && match->record.what & WHAT_WRITES)
        return match->record.time == record->time ? MARKED_NEEDLESS : MARKED;
    Marks *marks = marks_of(journal, allocation);
    return writes && is_ordinary ? marks_write(marks, entry, match)
                                 : marks_share(marks, entry, sharer_number(warp, allocation, record));
}

// A write to shared memory must outlast barriers if the async proxy could come to read it.
static bool suits_journal(const CheckedLaunch *launch, const Access *access)
{
    bool is_shared = access->allocation->kind == MEMORY_SHARED;
    if (access->async || access->size > 32 || access->size & (access->size - 1) ||
        !can_journal(access->allocation) || (is_shared && launch->cluster_blocks > 1))
        return false;
    return !access->writes || (access->size >= 4 && !(is_shared && launch->has_release));
}

static bool describe(WarpEntry *next, const Access *access, const uint64_t offsets[WARP_SIZE])
{
    JournalEntry *entry = &next->entry;
    entry->silent = access->writes ? access->silent : 0;
    entry->size = access->size;
    if (!access->is_regular)
        return entry_describe(next, offsets);
    entry->form = ENTRY_REGULAR;
    entry->first = offsets[0];
    entry->lane_step = (int16_t)(offsets[1] - offsets[0]);
    entry->half_step = offsets[HALF_WARP] - offsets[0];
    return true;
}

bool journal_take(const CheckedWarp *warp, const Access *access, uint32_t what, LaneMask lanes,
                  const uint64_t offsets[WARP_SIZE])
{
    const CheckedLaunch *launch = warp->block->launch;
    Allocation *allocation = access->allocation;
    Journal *journal = journal_of(allocation);
    bool is_shared = allocation->kind == MEMORY_SHARED;
    uint64_t name = is_shared ? barrier_interval(warp->block) : launch->first_actor;
    if (!suits_journal(launch, access) ||
        !enter(journal, allocation, name, launch->ordered_below, access->writes))
        return false;
    WarpEntry *next = next_entry(journal, allocation);
    next->entry.record = (Record){warp->actor, warp->time, lanes, what};
    if (!describe(next, access, offsets))
        return false;
    MarkOutcome outcome = mark(journal, warp, allocation, &next->entry);
    // A conflict spoils the marks, so the rest of the interval goes to the per-word history.
    if (outcome == MARKED_CONFLICT) {
        raise_newest(&journal->unmarked, name, name);
        return false;
    }
    if (outcome == MARKED)
        keep_next_entry(journal);
    raise_newest(&journal->marked, name, access->writes ? name : 0);
    return true;
}

void journal_clear(Journal *journal)
{
    if (!journal)
        return;
    forget_entries(journal);
    marks_clear(&journal->marks);
    journal->unmarked = journal->marked = (Newest){0};
    journal->name = 0;
}

void journal_free(Journal *journal)
{
    if (!journal)
        return;
    bytes_in_use -= journal->room * sizeof(JournalEntry);
    free(journal->entries);
    free(journal->marks.words);
    free(journal);
}
