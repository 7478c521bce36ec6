// One run on the simulator: one case under one schedule, and what can be said of it.
#pragma once
#include "judge/build/program.h"

typedef struct {
    size_t case_index;
    int schedule;
    const json_t *replay; // the simulator's setting, or NULL
    bool whole;           // every case in one process, as on a GPU, instead of that one

    // Set by trial_run.
    Finished finished;
    json_t *report;       // NULL if there was none
    json_t *findings;     // the report's, and ours on how it ended and what it gave
    json_t *missed_goals; // findings that count only if nothing else is wrong
    bool right;           // it ran to its end, with the right results
} Trial;

// How many seeds the reference must cover for any trial.
int trial_seeds(const Exercise *exercise);

// False if nothing can be said.
bool trial_run(Job *job, const Program *program, Trial *trial, GError **error);
void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

// The limits on one run of the subject, on either judge.
Process trial_limits(const Job *job, const Subject *subject);
