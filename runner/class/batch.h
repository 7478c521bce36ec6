// Judges a class: each distinct file once, and none whose verdict the marks folder already has.
#pragma once
#include "book/assignment.h"
#include "class/gradebook.h"
#include "class/intake/roster.h"
#include "class/marks_folder.h"
#include "class/overrides.h"
#include "judge/judge.h"

typedef struct {
    const Book *book;
    const Assignment *assignment;
    const Overrides *overrides;
    JudgeOptions judging; // the cache is the batch's own
    const MarksFolder *output;
    int jobs;
    gint64 deadline; // monotonic time after which the rest stay ungraded; 0 for none

    // What happened, counted in distinct files.
    guint judged, reused;
    int signal; // that stopped the run, or 0
} GradingBatch;

// Adds the students of the gradebook's shard, with their marks. False on an error or a signal.
bool batch_grade(GradingBatch *batch, const Roster *roster, Gradebook *gradebook, GError **error);
