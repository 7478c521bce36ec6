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
} NaiveRelease;

typedef struct {
    NaiveClock clock;
    int block; // unique across launches, or ON_HOST
    GArray *fences, *observed;
} NaiveThread;

typedef struct {
    int thread;
    uint32_t time;
    unsigned offset, size;
    bool writes;
    Scope scope;
} NaiveAccess;

typedef struct {
    NaiveThread threads[MOST_THREADS];
    int thread_count;
    GArray *accesses;
    GArray *sequences[SIGNAL_WORDS];
    int last_writer[SIGNAL_WORDS];
} Naive;

static GArray *releases_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(NaiveRelease));
}

static void naive_begin(Naive *naive)
{
    naive->thread_count = 0;
    naive->accesses = g_array_new(FALSE, FALSE, sizeof(NaiveAccess));
    for (int word = 0; word < SIGNAL_WORDS; word++) {
        naive->sequences[word] = releases_new();
        naive->last_writer[word] = -1;
    }
}

static void naive_end(Naive *naive)
{
    for (int t = 0; t < naive->thread_count; t++) {
        g_array_unref(naive->threads[t].fences);
        g_array_unref(naive->threads[t].observed);
    }
    for (int word = 0; word < SIGNAL_WORDS; word++)
        g_array_unref(naive->sequences[word]);
    g_array_unref(naive->accesses);
}

static int naive_thread(Naive *naive, int block)
{
    int id = naive->thread_count++;
    g_assert_cmpint(id, <, MOST_THREADS);
    naive->threads[id] = (NaiveThread){.block = block, .fences = releases_new(), .observed = releases_new()};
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
           (scope == SCOPE_CTA && on_device && block_a == block_b);
}

// How many earlier accesses race with this one, made by a thread that knows `clock`.
static unsigned naive_races(const Naive *naive, const NaiveAccess *later, const NaiveClock *clock)
{
    unsigned races = 0;
    for (guint i = 0; i < naive->accesses->len; i++) {
        const NaiveAccess *earlier = &g_array_index(naive->accesses, NaiveAccess, i);
        bool overlap =
            earlier->offset < later->offset + later->size && later->offset < earlier->offset + earlier->size;
        bool morally_strong =
            earlier->offset == later->offset && earlier->size == later->size &&
            scope_covers(naive, MIN(earlier->scope, later->scope), earlier->thread, later->thread);
        races += overlap && (earlier->writes || later->writes) && !morally_strong &&
                 clock->time[earlier->thread] < earlier->time;
    }
    return races;
}

static void naive_record(Naive *naive, NaiveAccess access)
{
    access.time = naive->threads[access.thread].clock.time[access.thread];
    g_array_append_val(naive->accesses, access);
}

static void naive_acquire(const Naive *naive, int thread, const GArray *releases, Scope scope,
                          NaiveClock *into)
{
    for (guint i = 0; i < releases->len; i++) {
        const NaiveRelease *release = &g_array_index(releases, NaiveRelease, i);
        if (scope_covers(naive, MIN(release->scope, scope), release->thread, thread))
            naive_join(into, &release->clock);
    }
}

static void append_narrowed(GArray *to, const GArray *from, Scope scope)
{
    for (guint i = 0; i < from->len; i++) {
        g_array_append_val(to, g_array_index(from, NaiveRelease, i));
        NaiveRelease *added = &g_array_index(to, NaiveRelease, to->len - 1);
        added->scope = MIN(added->scope, scope);
    }
}

static void naive_release(Naive *naive, int thread, Scope scope, GArray *to)
{
    NaiveRelease release = {.thread = thread, .scope = scope};
    naive_publish(naive, thread, &release.clock);
    g_array_append_val(to, release);
}

static void naive_fence(Naive *naive, int thread, Scope scope)
{
    NaiveThread *own = &naive->threads[thread];
    naive_acquire(naive, thread, own->observed, scope, &own->clock);
    naive_release(naive, thread, scope, own->fences);
}

static void naive_strong_write(Naive *naive, int thread, int word, bool updates, bool releases, Scope scope)
{
    bool is_own_sequence = naive->last_writer[word] == thread && naive->threads[thread].block != ON_HOST;
    if (!updates && !is_own_sequence)
        g_array_set_size(naive->sequences[word], 0);
    naive->last_writer[word] = thread;
    append_narrowed(naive->sequences[word], naive->threads[thread].fences, scope);
    if (releases)
        naive_release(naive, thread, scope, naive->sequences[word]);
}
