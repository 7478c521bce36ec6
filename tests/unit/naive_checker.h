// The ordering rules with no shortcuts: a full vector clock for every thread, and every access kept for ever.
#pragma once
#include "sim/base/instruction.h"

#include <glib.h>

enum { MOST_THREADS = 512, SIGNAL_WORDS = 3, ON_HOST = -1 };

typedef struct {
    uint32_t time[MOST_THREADS];
} NaiveClock;

typedef struct {
    NaiveClock clock;
    int thread;
    Scope scope;
    const void *word; // where it was observed or made
} NaiveRelease;

typedef struct {
    NaiveClock clock;
    int block, cluster; // unique across launches, or ON_HOST
    GArray *fences;
    GArray *observed, *released; // by its strong reads and by its release operations
} NaiveThread;

typedef struct {
    int thread;
    uint32_t time;
    unsigned offset, size;
    bool writes;
    Scope scope;
    bool is_volatile;
    bool observes; // a strong read whose value is used
} NaiveAccess;

// Global memory, or one block's shared memory.
typedef struct {
    GArray *accesses;
    GArray *sequences[SIGNAL_WORDS];
    NaiveClock arrived, completed; // at its mbarrier: in all phases, and in those that are over
} NaiveMemory;

typedef struct {
    NaiveThread threads[MOST_THREADS];
    int thread_count;
} Naive;

static GArray *releases_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(NaiveRelease));
}

static void naive_memory_begin(NaiveMemory *memory)
{
    *memory = (NaiveMemory){.accesses = g_array_new(FALSE, FALSE, sizeof(NaiveAccess))};
    for (int word = 0; word < SIGNAL_WORDS; word++)
        memory->sequences[word] = releases_new();
}

static void naive_memory_end(NaiveMemory *memory)
{
    for (int word = 0; word < SIGNAL_WORDS; word++)
        g_array_unref(memory->sequences[word]);
    g_array_unref(memory->accesses);
}

static void naive_end(Naive *naive)
{
    for (int t = 0; t < naive->thread_count; t++) {
        g_array_unref(naive->threads[t].fences);
        g_array_unref(naive->threads[t].observed);
        g_array_unref(naive->threads[t].released);
    }
    naive->thread_count = 0;
}

static int naive_thread(Naive *naive, int block, int cluster)
{
    int id = naive->thread_count++;
    g_assert_cmpint(id, <, MOST_THREADS);
    naive->threads[id] = (NaiveThread){.block = block,
                                       .cluster = cluster,
                                       .released = releases_new(),
                                       .fences = releases_new(),
                                       .observed = releases_new()};
    naive->threads[id].clock.time[id] = 1;
    return id;
}

static void naive_join(NaiveClock *into, const NaiveClock *from)
{
    for (int t = 0; t < MOST_THREADS; t++)
        into->time[t] = MAX(into->time[t], from->time[t]);
}

static void naive_publish(Naive *naive, int thread, NaiveClock *into)
{
    naive_join(into, &naive->threads[thread].clock);
    naive->threads[thread].clock.time[thread]++;
}

static bool scope_covers(const Naive *naive, Scope scope, int a, int b)
{
    int block_a = naive->threads[a].block, block_b = naive->threads[b].block;
    bool on_device = block_a != ON_HOST && block_b != ON_HOST;
    return scope == SCOPE_SYS || (scope == SCOPE_GPU && on_device) ||
           (scope == SCOPE_CLUSTER && on_device && naive->threads[a].cluster == naive->threads[b].cluster) ||
           (scope == SCOPE_CTA && on_device && block_a == block_b);
}

static bool naive_overlap(const NaiveAccess *a, const NaiveAccess *b)
{
    return a->offset < b->offset + b->size && b->offset < a->offset + a->size;
}

static bool naive_morally_strong(const Naive *naive, const NaiveAccess *a, const NaiveAccess *b)
{
    return a->offset == b->offset && a->size == b->size && !a->is_volatile && !b->is_volatile &&
           scope_covers(naive, MIN(a->scope, b->scope), a->thread, b->thread);
}

typedef struct {
    unsigned races;
    unsigned observed;  // writes that are ordered only because the word's last strong access saw them
    unsigned uncertain; // ... because some other read did; the checker may or may not know of these
    NaiveAccess racing; // one of the races
} NaiveOutcome;

// An atomic write is ordered before whatever follows a read that observed it (PTX ISA 8.9.2, 8.9.5).
static void judge_unordered(const Naive *naive, const NaiveMemory *memory, guint index,
                            const NaiveAccess *later, const NaiveClock *clock, NaiveOutcome *outcome)
{
    const NaiveAccess *earlier = &g_array_index(memory->accesses, NaiveAccess, index);
    bool by_any = false, by_last = false;
    for (guint i = index; earlier->writes && i < memory->accesses->len; i++) {
        const NaiveAccess *read = &g_array_index(memory->accesses, NaiveAccess, i);
        if (!naive_overlap(earlier, read) || !(read->writes || read->observes))
            continue;
        bool orders = read->observes && naive_morally_strong(naive, earlier, read) &&
                      clock->time[read->thread] >= read->time;
        by_any |= orders;
        by_last =
            orders && scope_covers(naive, MIN(earlier->scope, read->scope), read->thread, later->thread);
    }
    if (by_last && later->scope == SCOPE_NONE && naive->threads[later->thread].block != ON_HOST)
        outcome->observed++;
    else if (by_any)
        outcome->uncertain++;
    else
        outcome->races++, outcome->racing = *earlier;
}

// Adds the earlier accesses that race with this one, made by a thread that knows `clock`.
static void naive_judge(const Naive *naive, const NaiveMemory *memory, const NaiveAccess *later,
                        const NaiveClock *clock, NaiveOutcome *outcome)
{
    for (guint i = 0; i < memory->accesses->len; i++) {
        const NaiveAccess *earlier = &g_array_index(memory->accesses, NaiveAccess, i);
        if (naive_overlap(earlier, later) && (earlier->writes || later->writes) &&
            !naive_morally_strong(naive, earlier, later) && clock->time[earlier->thread] < earlier->time)
            judge_unordered(naive, memory, i, later, clock, outcome);
    }
}

static void naive_record(const Naive *naive, NaiveMemory *memory, NaiveAccess access)
{
    access.time = naive->threads[access.thread].clock.time[access.thread];
    g_array_append_val(memory->accesses, access);
}

// With a `word`, only what was observed there.
static void naive_acquire(const Naive *naive, int thread, const GArray *releases, const void *word,
                          Scope scope, NaiveClock *into)
{
    for (guint i = 0; i < releases->len; i++) {
        const NaiveRelease *release = &g_array_index(releases, NaiveRelease, i);
        if ((!word || release->word == word) &&
            scope_covers(naive, MIN(release->scope, scope), release->thread, thread))
            naive_join(into, &release->clock);
    }
}

// Passes on the releases of fences, and those at `word`.
static void append_narrowed(GArray *to, const GArray *from, const void *word, Scope scope)
{
    for (guint i = 0; i < from->len; i++) {
        const void *made_at = g_array_index(from, NaiveRelease, i).word;
        if (made_at && made_at != word)
            continue;
        g_array_append_val(to, g_array_index(from, NaiveRelease, i));
        NaiveRelease *added = &g_array_index(to, NaiveRelease, to->len - 1);
        added->word = word;
        added->scope = MIN(added->scope, scope);
    }
}

static void naive_release(Naive *naive, int thread, Scope scope, const void *word, GArray *to)
{
    NaiveRelease release = {.thread = thread, .scope = scope, .word = word};
    naive_publish(naive, thread, &release.clock);
    g_array_append_val(to, release);
}

static void naive_fence(Naive *naive, int thread, Scope scope)
{
    NaiveThread *own = &naive->threads[thread];
    naive_acquire(naive, thread, own->observed, NULL, scope, &own->clock);
    naive_release(naive, thread, scope, NULL, own->fences);
}

static void naive_strong_write(Naive *naive, NaiveMemory *memory, int thread, int word, bool updates,
                               bool releases, Scope scope)
{
    NaiveThread *own = &naive->threads[thread];
    GArray *sequence = memory->sequences[word];
    if (!updates)
        g_array_set_size(sequence, 0);
    // PTX lets a thread's later write to the word stand for its release there; C++ on the host does not.
    if (releases)
        naive_release(naive, thread, scope, sequence, own->block == ON_HOST ? sequence : own->released);
    append_narrowed(sequence, own->fences, sequence, scope);
    append_narrowed(sequence, own->released, sequence, scope);
}
