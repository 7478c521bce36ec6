#include "sim/exec/order/load_buffering.h"

#include "sim/schedule/coverage.h"

#include <stdlib.h>

enum { SET_WORDS = 8, MOST_READS = 64 * SET_WORDS };

typedef struct {
    uint64_t words[SET_WORDS];
} ReadSet;

// The reads that lead to some point through program order and reads-from.
typedef struct {
    ReadSet all;
    ReadSet overtaken; // those whose chain has a write that need not wait for the read before it
} EarlierReads;

typedef struct {
    Moment moment;
    uint64_t location;
    bool is_waited_for;
    ReadSet leading; // to it, with itself
} Read;

typedef struct {
    LIST(Read) reads;
    Table of_threads, of_writes; // EarlierReads
    bool has_cycle;              // in any attempt so far
} Chains;

// Accumulations of one kind give the same in any order. So a chain through one counts only if its location
// has some other access too, and that may be met later.
static Chains all_chains, without_accumulations;
static Table first_accesses; // of each location: its `accumulation`, or else this table
static bool has_mixed_location;

static void unite(ReadSet *set, const ReadSet *other)
{
    for (size_t i = 0; i < SET_WORDS; i++)
        set->words[i] |= other->words[i];
}

static EarlierReads *entry(Table *table, uint64_t key, uint64_t subkey)
{
    void **slot = table_slot(table, key, subkey);
    return *slot ? *slot : (*slot = sim_zeroed(sizeof(EarlierReads)));
}

static bool is_own(const Read *read, const ChainAccess *access)
{
    return read->moment.actor == access->moment.actor && read->moment.lane == access->lane;
}

static void note_read(Chains *chains, EarlierReads *own, const ChainAccess *access)
{
    const EarlierReads *source = table_get(&chains->of_writes, access->source, 0);
    if (source) {
        unite(&own->all, &source->all);
        unite(&own->overtaken, &source->overtaken);
    }
    own->all.words[chains->reads.count / 64] |= UINT64_C(1) << chains->reads.count % 64;
    *LIST_ADD(chains->reads) = (Read){access->moment, access->location, access->is_waited_for, own->all};
}

// Coherence keeps a thread's accesses to one location in order.
static const Read *last_overtaken_read(const Chains *chains, const ChainAccess *write)
{
    for (const Read *read = chains->reads.items + chains->reads.count; read-- != chains->reads.items;)
        if (is_own(read, write) && !read->is_waited_for && read->location != write->location)
            return read;
    return NULL;
}

static bool could_see(const Chains *chains, size_t index, const EarlierReads *earlier,
                      const ChainAccess *write)
{
    const Read *read = &chains->reads.items[index];
    return earlier->overtaken.words[index / 64] >> index % 64 & 1 && read->location == write->location &&
           !is_own(read, write) && !moment_happens_before(read->moment, write->warp, write->lane);
}

static void note_write(Chains *chains, const EarlierReads *own, const ChainAccess *access)
{
    EarlierReads *earlier = entry(&chains->of_writes, access->move, 0);
    *earlier = *own;
    const Read *overtaken = chains->reads.count ? last_overtaken_read(chains, access) : NULL;
    if (overtaken)
        unite(&earlier->overtaken, &overtaken->leading);
    for (size_t i = 0; i < chains->reads.count; i++) {
        chains->has_cycle |= could_see(chains, i, earlier, access);
        // Whoever reads this write stands for the earlier reads of its location.
        uint64_t bit = (uint64_t)(chains->reads.items[i].location == access->location) << i % 64;
        earlier->all.words[i / 64] &= ~bit;
        earlier->overtaken.words[i / 64] &= ~bit;
    }
}

static void extend(Chains *chains, const ChainAccess *access)
{
    if (chains->reads.count == MOST_READS) {
        chains->has_cycle = true;
        return;
    }
    EarlierReads *own = entry(&chains->of_threads, access->moment.actor, access->lane);
    if (access->reads)
        note_read(chains, own, access);
    if (access->writes)
        note_write(chains, own, access);
}

static bool mixes_accesses(const ChainAccess *access)
{
    void **slot = table_slot(&first_accesses, access->location, 0);
    if (!*slot)
        *slot = access->accumulation ? (void *)access->accumulation : &first_accesses;
    const Instruction *first = *slot == &first_accesses ? NULL : *slot;
    return first && access->accumulation ? first->mode != access->accumulation->mode
                                         : first != access->accumulation;
}

void load_buffering_note(const ChainAccess *access)
{
    has_mixed_location |= mixes_accesses(access);
    extend(&all_chains, access);
    if (!access->accumulation)
        extend(&without_accumulations, access);
    if ((has_mixed_location ? &all_chains : &without_accumulations)->has_cycle)
        coverage_note(MATTERS_UNEXPLORED);
}

static void forget_attempt(Chains *chains)
{
    table_free(&chains->of_threads, free);
    table_free(&chains->of_writes, free);
    chains->of_threads = chains->of_writes = (Table){0};
    chains->reads.count = 0;
}

void load_buffering_forget(void)
{
    forget_attempt(&all_chains);
    forget_attempt(&without_accumulations);
}
