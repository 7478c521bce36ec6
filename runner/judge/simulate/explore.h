// The orders beyond the numbered schedules, for one case. A run names the kernels in which order matters; a
// search of those gives a script for each different outcome; and each script gets a run, which may lead
// further.
#pragma once
#include "judge/simulate/run.h"

// It counts work, not time, so that every machine tries the same orders.
typedef struct {
    gint64 work; // in the time of warp instructions
    int runs;
} ExplorationBudget;

// For the whole verdict.
ExplorationBudget exploration_budget(const Job *job, const Subject *subject);

typedef struct {
    size_t case_index;
    const json_t *first; // the "orders" of the case's forward run
    ExplorationBudget budget;
    json_t *settings; // for the simulator, in every run; or NULL
    // Sees each scripted run, and gives true to end the exploration.
    bool (*visit)(SimulatorRun *run, void *data);
    void *data;

    // Set by explore.
    bool exhaustive;
    gint64 orders;
    int preemptions;
} Exploration;

bool explore(Job *job, const BuiltProgram *program, Exploration *exploration, GError **error);

// Whether a run's "orders" give anything to explore.
bool orders_lead_further(const json_t *orders);
