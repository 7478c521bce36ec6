#include "sim/exec/sync/waits.h"

#include "sim/exec/instructions.h"

#include <string.h>

// Lanes mostly poll together, and then share one entry.
typedef struct PolledWords {
    PolledWord latest, lanes[WARP_SIZE];
    LaneMask latest_lanes;
    LaneMask repeating; // they read the same the time before
} PolledWords;

// A cache: a word that shares its entry with a busier one is explained with less detail.
static WordWrite recent_writes[1 << 12];

static WordWrite *entry_for(const Allocation *allocation, size_t offset)
{
    return &recent_writes[(hash_mix(0, (uintptr_t)allocation) + offset / 4) % COUNT_OF(recent_writes)];
}

static bool is_same(const PolledWord *a, const PolledWord *b)
{
    return a->allocation == b->allocation && a->offset == b->offset && a->bits == b->bits;
}

static void note_poll(Warp *warp, LaneMask lanes, PolledWord *word)
{
    if (!warp->polled_words)
        warp->polled_words = sim_zeroed(sizeof(PolledWords));
    PolledWords *polls = warp->polled_words;
    word->bits = allocation_bits(word->allocation, word->offset, word->size);
    polls->repeating &= ~lanes;
    polls->repeating |= is_same(&polls->latest, word) ? lanes & polls->latest_lanes : 0;
    EACH_LANE (lane, lanes & ~polls->latest_lanes)
        polls->repeating |= (LaneMask)is_same(&polls->lanes[lane], word) << lane;
    EACH_LANE (lane, polls->latest_lanes & ~lanes)
        polls->lanes[lane] = polls->latest;
    polls->latest = *word;
    polls->latest_lanes = lanes;
}

static void note_write(const AccessEvent *event, unsigned lane)
{
    size_t offset = event->offsets[lane];
    WordWrite *write = entry_for(event->allocation, offset);
    const CheckedWarp *writer = event->source.checked;
    *write = (WordWrite){
        .allocation = event->allocation,
        .offset = offset,
        .launch = writer->block->launch,
        .actor = writer->actor,
        .lane = lane,
        .site = event->source.site,
        .replaces_known_value = write->allocation == event->allocation && write->offset == offset &&
                                write->launch == writer->block->launch,
        .bits = allocation_bits(event->allocation, offset, event->element_size),
        .replaced_bits = write->bits,
        .replaced_site = write->site,
    };
}

static void on_access(const AccessEvent *event)
{
    if (event->order == ORDER_WEAK)
        return;
    const EventSource *source = &event->source;
    LaneMask changing = event->kind == ACCESS_LOAD ? 0 : source->lanes & ~event->unchanged;
    EACH_LANE (lane, changing)
        note_write(event, lane);
    if (event->kind == ACCESS_STORE || !(site_flow(source->site) & FLOW_LOOP_EXIT))
        return;
    for (LaneMask left = source->lanes; left;) {
        LaneMask together = event->kind == ACCESS_FAILED_CAS ? left : left & -left;
        note_poll(source->warp, together,
                  &(PolledWord){event->allocation, event->offsets[__builtin_ctz(left)], .site = source->site,
                                .size = event->element_size});
        left &= ~together;
    }
}

static void on_mbarrier(const MbarrierEvent *event)
{
    const Allocation *allocation = event->allocation;
    if (event->completes_phase || event->test_succeeds)
        *entry_for(allocation, event->offset) =
            (WordWrite){allocation, event->offset, event->source.checked->block->launch,
                        .site = event->source.site, .is_unawaited_phase = event->completes_phase};
    if (!event->arrives && !event->completes)
        note_poll(event->source.warp, event->source.lanes & -event->source.lanes,
                  &(PolledWord){event->allocation, event->offset, .site = event->source.site,
                                .size = sizeof(uint64_t), .is_mbarrier = !event->test_succeeds});
}

const Observer WAIT_RECORDER = {.access = on_access, .mbarrier = on_mbarrier};

void polled_words_clear(Warp *warp)
{
    if (warp->polled_words)
        memset(warp->polled_words, 0, sizeof(PolledWords));
}

const PolledWord *polled_word(const Warp *warp, unsigned lane)
{
    const PolledWords *polls = warp->polled_words;
    if (!polls || !(polls->repeating >> lane & 1))
        return NULL;
    const PolledWord *word = polls->latest_lanes >> lane & 1 ? &polls->latest : &polls->lanes[lane];
    return word->allocation->freed ? NULL : word;
}

bool phase_went_unawaited(const PolledWord *word)
{
    const WordWrite *write = entry_for(word->allocation, word->offset);
    return write->allocation == word->allocation && write->offset == word->offset &&
           write->is_unawaited_phase;
}

const WordWrite *last_write(const PolledWord *word)
{
    const WordWrite *write = entry_for(word->allocation, word->offset);
    bool is_last = write->allocation == word->allocation && write->offset == word->offset &&
                   write->bits == allocation_bits(word->allocation, word->offset, word->size);
    return is_last ? write : NULL;
}
