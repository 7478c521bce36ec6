// A journal's entries, and the marks that show that they do not race.
#pragma once
#include "sim/check/records.h"

typedef enum {
    ENTRY_REGULAR,   // lane l is at first + l % 16 * lane_step + l / 16 * half_step
    ENTRY_IRREGULAR, // its lanes' offsets fill the next OFFSET_ENTRIES entries
    ENTRY_RANGE,     // an agent's access to `length` bytes
} EntryForm;

typedef struct {
    Record record;
    union {
        LaneMask silent;
        uint32_t ordered_below; // of a range's agent
    };
    // The rest says which bytes it touches.
    uint32_t first;
    union {
        uint32_t half_step, length;
    };
    int16_t lane_step;
    uint8_t size, form;
} JournalEntry;

enum { HALF_WARP = WARP_SIZE / 2, OFFSET_ENTRIES = WARP_SIZE * sizeof(uint32_t) / sizeof(JournalEntry) };

// An entry as it is stored, with room for the offsets.
typedef struct {
    JournalEntry entry;
    uint32_t offsets[WARP_SIZE];
} WarpEntry;

// Finds the form of the lanes' offsets. The record and `size` are set. False if an offset is not a multiple
// of the size.
bool entry_describe(WarpEntry *access, const uint64_t offsets[WARP_SIZE]);

static inline size_t entry_span(const JournalEntry *entry)
{
    return entry->form == ENTRY_IRREGULAR ? 1 + OFFSET_ENTRIES : 1;
}

static inline uint32_t entry_offset(const JournalEntry *entry, unsigned lane)
{
    if (entry->form == ENTRY_IRREGULAR)
        return ((const WarpEntry *)entry)->offsets[lane];
    return entry->first + lane % HALF_WARP * entry->lane_step + lane / HALF_WARP * entry->half_step;
}

// Whether each lane touches the same bytes in both.
bool entries_match(const JournalEntry *a, const JournalEntry *b);

// One byte for each word of the allocation: what the present interval has done to it.
typedef struct {
    uint8_t *words;
    uint32_t low, high; // only the marks between these are set
} Marks;

typedef enum {
    MARKED,
    MARKED_NEEDLESS, // earlier accesses already race with all that this one would: see records_suffice
    MARKED_CONFLICT, // it may race
} MarkOutcome;

// For a read or an atomic update, which many threads can make to one word. Threads with different numbers can
// never both be ordered before a third.
MarkOutcome marks_share(Marks *marks, const JournalEntry *entry, uint32_t number);

// With `follows_read`, an earlier read of the interval matches the entry.
MarkOutcome marks_write(Marks *marks, const JournalEntry *entry, bool follows_read);

void marks_clear(Marks *marks);
