#include "sim/measure/counts.h"

#include "sim/measure/efficiency.h"
#include "sim/report/findings.h"

#include <stdlib.h>

enum { MOST_ATOMIC_WORDS = 1 << 16 };

static Table atomic_words;

static void record(const LaunchCounts *counts, uint64_t launches, uint64_t handovers)
{
    const struct {
        const char *name;
        uint64_t amount;
    } totals[] = {{"launches", launches},
                  {"global_loads", counts->loads[0]},
                  {"shared_loads", counts->loads[1]},
                  {"global_stores", counts->stores[0]},
                  {"shared_stores", counts->stores[1]},
                  {"global_atomics", counts->atomics[0]},
                  {"shared_atomics", counts->atomics[1]},
                  {"skipped_barriers", counts->skipped_barriers},
                  {"warp_syncs", counts->warp_syncs},
                  {"warp_exchanges", counts->warp_exchanges},
                  {"fences", counts->fences},
                  {"overlapped_async_copies", counts->overlapped_async_copies},
                  {"bulk_copies", counts->bulk_copies},
                  {"matrix_products", counts->matrix_products},
                  {"block_handovers", handovers}},
      peaks[] = {{"working_threads", counts->working_threads},
                 {"working_blocks", counts->working_blocks},
                 {"reading_threads", counts->reading_threads},
                 {"writing_threads", counts->writing_threads},
                 {"busiest_thread_accesses", counts->busiest_thread},
                 {"busiest_block_accesses", counts->busiest_block},
                 {"barriers", counts->barriers},
                 {"threads_on_busiest_word", counts->word_writers.most[0]},
                 {"threads_on_busiest_shared_word", counts->word_writers.most[1]},
                 {"atomic_words", atomic_words.used}};
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        measure_add(totals[i].name, (int64_t)totals[i].amount);
    for (size_t i = 0; i < COUNT_OF(peaks); i++)
        measure_most(peaks[i].name, (int64_t)peaks[i].amount);
}

void counts_declare_measures(void)
{
    record(&(LaunchCounts){0}, 0, 0);
    if (settings.measures_efficiency)
        efficiency_observe();
}

void counts_launch_end(LaunchCounts *launch, uint64_t handovers)
{
    record(launch, 1, handovers);
    word_writers_free(&launch->word_writers);
}

void counts_block_begin(BlockCounts *block, LaunchCounts *launch, unsigned warp_count)
{
    WarpCounts *warps = block->warps ? block->warps : sim_resize(NULL, warp_count * sizeof *warps);
    *block = (BlockCounts){
        .launch = launch, .warps = warps, .warp_count = warp_count, .serial = ++launch->blocks_begun};
    for (unsigned w = 0; w < warp_count; w++)
        warps[w] = (WarpCounts){.block = block};
}

static void raise_to(uint64_t *peak, uint64_t amount)
{
    if (amount > *peak)
        *peak = amount;
}

void counts_block_end(const BlockCounts *block)
{
    LaunchCounts *counts = block->launch;
    uint64_t working = 0, accesses = 0;
    uint32_t busiest = 0;
    for (const WarpCounts *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        working += __builtin_popcount(warp->has_worked);
        counts->reading_threads += __builtin_popcount(warp->has_read_global);
        counts->writing_threads += __builtin_popcount(warp->has_written_global);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            accesses += warp->accesses[lane];
            busiest = warp->accesses[lane] > busiest ? warp->accesses[lane] : busiest;
        }
    }
    counts->working_threads += working;
    counts->working_blocks += working != 0;
    raise_to(&counts->busiest_thread, busiest);
    raise_to(&counts->busiest_block, accesses);
    raise_to(&counts->barriers, block->barriers);
}

void counts_block_free(BlockCounts *block)
{
    free(block->warps);
}

WIDE_VECTORS static void count_lanes(uint32_t counts[WARP_SIZE], LaneMask lanes)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        counts[lane] += lanes >> lane & 1;
}

static void note_atomic_word(uint64_t address)
{
    if (atomic_words.used < MOST_ATOMIC_WORDS)
        *table_slot(&atomic_words, address, 0) = &atomic_words;
}

static void note_strong_writes(const AccessEvent *event)
{
    const WarpCounts *warp = event->source.counts;
    const BlockCounts *block = warp->block;
    uint64_t first_thread = (block->serial * block->warp_count + (warp - block->warps)) * WARP_SIZE;
    EACH_LANE (lane, event->source.lanes & ~event->unchanged)
        word_writers_add(&block->launch->word_writers, event->allocation->address + event->offsets[lane],
                         event->allocation->kind == MEMORY_SHARED ? block->serial : 0, first_thread + lane);
}

static void note_overlap(const EventSource *work)
{
    WarpCounts *warp = work->counts;
    EACH_LANE (lane, work->lanes & warp->has_new_copies) {
        warp->block->launch->overlapped_async_copies += warp->new_copies[lane];
        warp->new_copies[lane] = 0;
    }
    warp->has_new_copies &= ~work->lanes;
}

// A lane's copies end in the order of their issue.
static void on_async_copy(const EventSource *source, bool is_in_flight)
{
    WarpCounts *warp = source->counts;
    warp->has_new_copies |= source->lanes;
    EACH_LANE (lane, source->lanes)
        if (is_in_flight)
            warp->copies_in_flight[lane]++, warp->new_copies[lane]++;
        else if (--warp->copies_in_flight[lane] < warp->new_copies[lane])
            warp->new_copies[lane]--;
}

// An atomic counts only if it changes memory, and polling is no work: both would depend on the schedule.
static void on_access(const AccessEvent *event)
{
    MemoryKind kind = event->allocation->kind;
    if (kind == MEMORY_CONSTANT || event->by_library || event->completes_copy)
        return;
    WarpCounts *warp = event->source.counts;
    LaunchCounts *launch = warp->block->launch;
    LaneMask lanes = event->source.lanes;
    bool is_shared = kind == MEMORY_SHARED, loads = event->kind == ACCESS_LOAD;
    bool is_atomic = !loads && event->kind != ACCESS_STORE;
    warp->has_worked |= lanes;
    if (!loads && event->order != ORDER_WEAK)
        note_strong_writes(event);
    // Work reads shared memory or writes a result. The toolkit's pipelines also load state of their own.
    if (UNLIKELY(warp->has_new_copies) && loads == is_shared &&
        site_owner(event->source.site) != OWNER_TOOLKIT)
        note_overlap(&event->source);
    if (!is_shared)
        *(loads ? &warp->has_read_global : &warp->has_written_global) |= lanes;
    if (is_atomic && !(lanes &= ~event->unchanged))
        return;
    (is_atomic ? launch->atomics
     : loads   ? launch->loads
               : launch->stores)[is_shared] += __builtin_popcount(lanes);
    if (!loads || event->order == ORDER_WEAK)
        count_lanes(warp->accesses, lanes);
    EACH_LANE (lane, is_atomic && !is_shared ? lanes : 0)
        note_atomic_word(event->allocation->address + event->offsets[lane]);
}

static void on_mbarrier(const MbarrierEvent *event)
{
    event->source.counts->block->barriers += event->completes_phase && event->expected_arrivals > WARP_SIZE;
}

static void on_fence(const EventSource *source, Order order, Scope scope)
{
    (void)order, (void)scope;
    source->counts->block->launch->fences += __builtin_popcount(source->lanes);
}

static void on_barrier(const BarrierEvent *event)
{
    event->counts->barriers += event->expected_warps != 1;
    event->counts->launch->skipped_barriers += event->newly_exited;
}

static void on_warp_sync(const EventSource *source)
{
    source->counts->block->launch->warp_syncs += __builtin_popcount(source->lanes);
}

static void on_warp_exchange(const EventSource *source)
{
    source->counts->block->launch->warp_exchanges += __builtin_popcount(source->lanes);
    note_overlap(source);
}

static void on_bulk_copy(const EventSource *source)
{
    source->counts->block->launch->bulk_copies += __builtin_popcount(source->lanes);
}

static void on_matrix_product(const EventSource *source)
{
    source->counts->block->launch->matrix_products++;
}

const Observer COUNTS_OBSERVER = {
    .access = on_access,
    .mbarrier = on_mbarrier,
    .fence = on_fence,
    .barrier = on_barrier,
    .async_copy = on_async_copy,
    .bulk_copy = on_bulk_copy,
    .matrix_product = on_matrix_product,
    .warp_sync = on_warp_sync,
    .warp_exchange = on_warp_exchange,
};
