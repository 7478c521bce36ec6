// What a driver sent on its results channel (harness/backend.h has the format), and how two such compare.
#pragma once
#include "book/exercise.h"
#include "judge/base/support.h"

typedef struct {
    char *name;
    char kind; // 'i', 'u' or 'f'
    size_t lane_size, lanes, rows, columns;
    bool any_order;
    Tolerance tolerance; // negative: the exercise's
    const guint8 *bytes; // in the channel's buffer
} Output;

// One case with one seed.
typedef struct {
    guint32 seed;
    size_t case_index;
    GArray *outputs;
    bool complete;
} Round;

typedef struct {
    GBytes *channel;
    GArray *rounds;
    bool garbled;
    char *stop;    // why the harness gave up: "kernel", "author", "fault" or "unavailable"; or NULL
    char *message; // and its words
} Results;

Results *results_parse(GBytes *channel);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

// NULL unless that round ran to its end.
const Round *results_round(const Results *results, guint32 seed, size_t case_index);

// A wrong-result finding, or NULL if they agree.
Finding *results_compare(const Exercise *exercise, const Round *expected, const Round *actual);
