// The measures that goals are stated in (docs/simulator-protocol.md).
#include "sim/exec/machine.h"

enum { MOST_ATOMIC_WORDS = 1 << 16 };

static Table atomic_words;

static void record(const Tally *tally, uint64_t launches, uint64_t handovers)
{
    const struct {
        const char *name;
        uint64_t amount;
    } totals[] = {{"launches", launches},
                  {"global_loads", tally->loads[0]},
                  {"shared_loads", tally->loads[1]},
                  {"global_stores", tally->stores[0]},
                  {"shared_stores", tally->stores[1]},
                  {"global_atomics", tally->atomics[0]},
                  {"shared_atomics", tally->atomics[1]},
                  {"skipped_barriers", tally->skipped_barriers},
                  {"warp_syncs", tally->warp_syncs},
                  {"warp_exchanges", tally->warp_exchanges},
                  {"fences", tally->fences},
                  {"block_handovers", handovers}},
      peaks[] = {{"working_threads", tally->working_threads},
                 {"working_blocks", tally->working_blocks},
                 {"reading_threads", tally->reading_threads},
                 {"writing_threads", tally->writing_threads},
                 {"busiest_thread_accesses", tally->busiest_thread},
                 {"busiest_block_accesses", tally->busiest_block},
                 {"barriers", tally->barriers},
                 {"atomic_words", atomic_words.used}};
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        measure_add(totals[i].name, (int64_t)totals[i].amount);
    for (size_t i = 0; i < COUNT_OF(peaks); i++)
        measure_most(peaks[i].name, (int64_t)peaks[i].amount);
}

void tally_declare_measures(void)
{
    record(&(Tally){0}, 0, 0);
}

void tally_launch(const Launch *launch)
{
    record(&launch->tally, 1, launch->checked->handovers);
}

WIDE_VECTORS static void count_lanes(uint32_t counts[WARP_SIZE], LaneMask lanes)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        counts[lane] += lanes >> lane & 1;
}

void tally_accesses(Warp *warp, LaneMask lanes)
{
    count_lanes(warp->accesses, lanes);
}

void tally_atomic_word(uint64_t address)
{
    if (atomic_words.used < MOST_ATOMIC_WORDS)
        *table_slot(&atomic_words, address, 0) = &atomic_words;
}

static void raise_to(uint64_t *peak, uint64_t amount)
{
    if (amount > *peak)
        *peak = amount;
}

void tally_block(const Block *block)
{
    Tally *tally = &block->launch->tally;
    uint64_t working = 0, accesses = 0;
    uint32_t busiest = 0;
    for (const Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block;
         warp++) {
        working += __builtin_popcount(warp->has_worked);
        tally->reading_threads += __builtin_popcount(warp->has_read_global);
        tally->writing_threads += __builtin_popcount(warp->has_written_global);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            accesses += warp->accesses[lane];
            busiest = warp->accesses[lane] > busiest ? warp->accesses[lane] : busiest;
        }
    }
    tally->working_threads += working;
    tally->working_blocks += working != 0;
    raise_to(&tally->busiest_thread, busiest);
    raise_to(&tally->busiest_block, accesses);
    raise_to(&tally->barriers, block->barriers_passed);
}
