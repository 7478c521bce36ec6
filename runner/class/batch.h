// Judges a class: each distinct file once, and none whose verdict the ledger already has.
#pragma once
#include "book/book.h"
#include "class/gradebook.h"
#include "class/ledger.h"
#include "class/roster.h"
#include "judge/judge.h"

typedef struct {
    const Book *book;
    JudgeOptions judging; // the cache is the batch's own
    const Ledger *ledger;
    int jobs;
    gint64 deadline; // monotonic time after which the rest stay ungraded; 0 for none

    // What happened, counted in distinct files.
    guint judged, reused;
    int signal; // that stopped the run, or 0
} Batch;

// Adds the students of the gradebook's shard, with their marks. False on an error or a signal.
bool batch_grade(Batch *batch, const Roster *roster, Gradebook *gradebook, GError **error);
