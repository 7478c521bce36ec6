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

static LIST(Read) reads;
static Table of_threads, of_writes; // EarlierReads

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

static void note_read(EarlierReads *own, const ChainAccess *access)
{
    const EarlierReads *source = table_get(&of_writes, access->source, 0);
    if (source) {
        unite(&own->all, &source->all);
        unite(&own->overtaken, &source->overtaken);
    }
    own->all.words[reads.count / 64] |= UINT64_C(1) << reads.count % 64;
    *LIST_ADD(reads) = (Read){access->moment, access->location, access->is_waited_for, own->all};
}

// Coherence keeps a thread's accesses to one location in order.
static const Read *last_overtaken_read(const ChainAccess *write)
{
    for (const Read *read = reads.items + reads.count; read-- != reads.items;)
        if (is_own(read, write) && !read->is_waited_for && read->location != write->location)
            return read;
    return NULL;
}

static bool could_see(size_t index, const EarlierReads *earlier, const ChainAccess *write)
{
    const Read *read = &reads.items[index];
    return earlier->overtaken.words[index / 64] >> index % 64 & 1 && read->location == write->location &&
           !is_own(read, write) && !moment_happens_before(read->moment, write->warp, write->lane);
}

static void note_write(const EarlierReads *own, const ChainAccess *access)
{
    EarlierReads *earlier = entry(&of_writes, access->move, 0);
    *earlier = *own;
    const Read *overtaken = reads.count ? last_overtaken_read(access) : NULL;
    if (overtaken)
        unite(&earlier->overtaken, &overtaken->leading);
    for (size_t i = 0; i < reads.count; i++) {
        if (could_see(i, earlier, access))
            coverage_note(MATTERS_UNEXPLORED);
        // Whoever reads this write stands for the earlier reads of its location.
        uint64_t bit = (uint64_t)(reads.items[i].location == access->location) << i % 64;
        earlier->all.words[i / 64] &= ~bit;
        earlier->overtaken.words[i / 64] &= ~bit;
    }
}

void load_buffering_note(const ChainAccess *access)
{
    if (reads.count == MOST_READS) {
        coverage_note(MATTERS_UNEXPLORED);
        return;
    }
    EarlierReads *own = entry(&of_threads, access->moment.actor, access->lane);
    if (access->reads)
        note_read(own, access);
    if (access->writes)
        note_write(own, access);
}

void load_buffering_forget(void)
{
    table_free(&of_threads, free);
    table_free(&of_writes, free);
    of_threads = of_writes = (Table){0};
    reads.count = 0;
}
