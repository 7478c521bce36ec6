#include "sim/check/journal_entry.h"

#include <string.h>

// A word that has only been read, or only updated atomically, holds a tag of its first thread; or 0 if that
// is not known.
enum {
    MARK_NONE,
    TAG_COUNT = 61,
    TAG_ENOUGH = 0x3e,
    TAG_BITS = 0x3f,
    MARK_UPDATED = 0x40,
    MARK_AGAIN = 0x80,
    MARK_WRITTEN = 0xff,
};

typedef uint32_t Words __attribute__((vector_size(32)));
typedef uint64_t Offsets __attribute__((vector_size(64)));
typedef uint8_t MarkRow __attribute__((vector_size(HALF_WARP)));

// Narrows the offsets, with 0 for absent lanes, and says whether the entry's steps give them.
WIDE_VECTORS static bool narrow_and_compare(WarpEntry *access, const uint64_t offsets[WARP_SIZE])
{
    const JournalEntry *entry = &access->entry;
    const Words lanes = {0, 1, 2, 3, 4, 5, 6, 7}, bits = {1, 2, 4, 8, 16, 32, 64, 128};
    Words steps = lanes * (uint32_t)entry->lane_step, different = {0};
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < WARP_SIZE; lane += 8) {
        Offsets wide;
        memcpy(&wide, offsets + lane, sizeof wide);
        Words present = (Words)((bits & entry->record.lanes >> lane) != 0);
        Words actual = __builtin_convertvector(wide, Words) & present;
        uint32_t first =
            entry->first + lane % HALF_WARP * entry->lane_step + lane / HALF_WARP * entry->half_step;
        different |= actual ^ ((steps + first) & present);
        memcpy(access->offsets + lane, &actual, sizeof actual);
    }
    uint64_t parts[4];
    memcpy(parts, &different, sizeof parts);
    return !(parts[0] | parts[1] | parts[2] | parts[3]);
}

bool entry_describe(WarpEntry *access, const uint64_t offsets[WARP_SIZE])
{
    JournalEntry *entry = &access->entry;
    LaneMask lanes = entry->record.lanes;
    unsigned low = __builtin_ctz(lanes), high = WARP_SIZE - 1 - __builtin_clz(lanes);
    int16_t step = lanes >> low & 2 ? (int16_t)(offsets[low + 1] - offsets[low]) : 0;
    entry->form = ENTRY_REGULAR;
    entry->lane_step = step;
    entry->first = offsets[low] - low % HALF_WARP * step;
    entry->half_step = offsets[high] - high % HALF_WARP * step - entry->first;
    if (narrow_and_compare(access, offsets))
        return !((entry->first | entry->half_step | (uint32_t)step) & (entry->size - 1));
    entry->form = ENTRY_IRREGULAR;
    entry->first = entry->half_step = entry->lane_step = 0;
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        bits |= access->offsets[lane];
    return !(bits & (entry->size - 1));
}

bool entries_match(const JournalEntry *a, const JournalEntry *b)
{
    return a->first == b->first && a->half_step == b->half_step && a->lane_step == b->lane_step &&
           a->size == b->size && a->form == b->form && a->record.lanes == b->record.lanes &&
           (a->form != ENTRY_IRREGULAR || !memcmp(a + 1, b + 1, OFFSET_ENTRIES * sizeof *a));
}

void marks_clear(Marks *marks)
{
    if (marks->low < marks->high)
        memset(marks->words + marks->low, MARK_NONE, marks->high - marks->low);
    marks->low = UINT32_MAX;
    marks->high = 0;
}

ALWAYS_INLINE uint8_t *marks_at(Marks *marks, uint32_t offset, uint32_t words)
{
    uint32_t word = offset / 4;
    marks->low = word < marks->low ? word : marks->low;
    marks->high = word + words > marks->high ? word + words : marks->high;
    return marks->words + word;
}

ALWAYS_INLINE bool row_any(MarkRow row)
{
    uint64_t halves[2];
    memcpy(halves, &row, sizeof halves);
    return halves[0] | halves[1];
}

// A pass over the words of one access. The same step is written for one mark and for a row of them.
typedef struct {
    bool writes, follows_read;
    uint8_t tag, kind; // of the others; `kind` is MARK_UPDATED or 0
    uint8_t again;     // MARK_AGAIN, unless it is one lane's read of whole words
    bool is_needed, conflicts;
} Pass;

ALWAYS_INLINE void pass_word(Pass *pass, uint8_t *mark)
{
    uint8_t old = *mark, tag = old & TAG_BITS, enough = MARK_AGAIN | pass->kind | TAG_ENOUGH;
    if (pass->writes) {
        pass->conflicts |= old >= (pass->follows_read ? MARK_AGAIN : 1);
        *mark = MARK_WRITTEN;
    } else if (old == (MARK_AGAIN | pass->kind | pass->tag)) {
        pass->is_needed = true;
    } else if (old != enough) {
        pass->is_needed = true;
        pass->conflicts |= old == MARK_WRITTEN || (old && (old & MARK_UPDATED) != pass->kind);
        *mark = tag && pass->tag && tag != pass->tag ? enough
                : old                                ? old | MARK_AGAIN | (tag ? 0 : pass->tag)
                                                     : pass->tag | pass->kind | pass->again;
    }
}

ALWAYS_INLINE void pass_row(Pass *pass, uint8_t *marks)
{
    uint8_t enough = MARK_AGAIN | pass->kind | TAG_ENOUGH;
    MarkRow old, none = {0}, updated = none + MARK_WRITTEN;
    memcpy(&old, marks, sizeof old);
    if (pass->writes) {
        pass->conflicts |= row_any(pass->follows_read ? old & MARK_AGAIN : old);
    } else {
        if (!row_any(old ^ enough))
            return;
        pass->is_needed = true;
        if (!row_any(old ^ (uint8_t)(MARK_AGAIN | pass->kind | pass->tag)))
            return;
        MarkRow is_set = (MarkRow)(old != 0), tags = old & TAG_BITS, is_untagged = (MarkRow)(tags == 0);
        MarkRow is_enough = pass->tag ? ~is_untagged & (MarkRow)(tags != pass->tag) : none;
        pass->conflicts |=
            row_any((MarkRow)(old == MARK_WRITTEN) | (is_set & (old ^ pass->kind) & MARK_UPDATED));
        updated = old | (is_set & MARK_AGAIN) | (is_untagged & pass->tag) | pass->kind | pass->again;
        updated = (updated & ~is_enough) | (is_enough & enough);
    }
    memcpy(marks, &updated, sizeof updated);
}

ALWAYS_INLINE void pass_run(Pass *pass, Marks *marks, uint32_t offset, uint32_t words)
{
    uint8_t *mark = marks_at(marks, offset, words), *end = mark + words;
    for (; end - mark >= HALF_WARP; mark += HALF_WARP)
        pass_row(pass, mark);
    for (; mark < end; mark++)
        pass_word(pass, mark);
}

// Half a warp mostly touches one run of words, or one word.
ALWAYS_INLINE MarkOutcome pass_entry(Pass pass, Marks *marks, const JournalEntry *entry)
{
    uint32_t words = (entry->size + 3) / 4;
    for (unsigned half = 0; half < WARP_SIZE; half += HALF_WARP) {
        LaneMask lanes = entry->record.lanes >> half & 0xffff;
        bool is_regular = entry->form == ENTRY_REGULAR && lanes;
        uint32_t first = entry->first + (half ? entry->half_step : 0);
        if (is_regular && lanes == 0xffff && entry->lane_step == entry->size && entry->size >= 4) {
            pass_run(&pass, marks, first, HALF_WARP * words);
        } else if (is_regular && !entry->lane_step && !pass.writes) {
            Pass shared = pass;
            shared.again |= lanes & (lanes - 1) ? MARK_AGAIN : 0;
            pass_run(&shared, marks, first, words);
            pass.is_needed = shared.is_needed, pass.conflicts = shared.conflicts;
        } else {
            EACH_LANE (lane, lanes)
                pass_run(&pass, marks, entry_offset(entry, half + lane), words);
        }
    }
    return pass.conflicts ? MARKED_CONFLICT : pass.is_needed || pass.writes ? MARKED : MARKED_NEEDLESS;
}

// Threads whose tags happen to be equal only cost an entry more.
MarkOutcome marks_share(Marks *marks, const JournalEntry *entry, uint32_t number)
{
    bool is_whole = entry->size >= 4, updates = entry->record.what & WHAT_WRITES;
    Pass pass = {
        .tag = is_whole ? 1 + (uint8_t)((number * 0x9e3779b1U >> 16) * TAG_COUNT >> 16) : 0,
        .kind = updates ? MARK_UPDATED : 0,
        .again = is_whole && !updates ? 0 : MARK_AGAIN,
    };
    return pass_entry(pass, marks, entry);
}

MarkOutcome marks_write(Marks *marks, const JournalEntry *entry, bool follows_read)
{
    return pass_entry((Pass){.writes = true, .follows_read = follows_read}, marks, entry);
}
