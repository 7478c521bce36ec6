// One run on the simulator: one case under one schedule, and what can be said of it.
#pragma once
#include "judge/subject/built_program.h"

typedef struct {
    size_t case_index;
    int schedule;
    json_t *settings; // more of the simulator's settings, such as "script"; or NULL. Only borrowed
    bool whole;       // every case in one process, as on a GPU, instead of that one

    // Set by simulator_run.
    Finished finished;
    json_t *report;           // NULL if there was none
    FindingList findings;     // the report's, and ours on how it ended and what it gave
    FindingList missed_goals; // findings that count only if nothing else is wrong
    bool right;               // it ran to its end, with the right results
} SimulatorRun;

// False if nothing can be said.
bool simulator_run(Job *job, const BuiltProgram *program, SimulatorRun *run, GError **error);
void simulator_run_clear(SimulatorRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimulatorRun, simulator_run_clear)
