// Witnesses: orders in which a fault does harm, each beside one in which it does none. Looking for them never
// changes a verdict, and a long program goes without.
#pragma once
#include "judge/simulate/run.h"

// Gives the finding its `witness` (docs/json.md), if one is found.
void witness_find(Job *job, const BuiltProgram *program, Finding *finding);

// The "replay" of docs/json.md, with that party's access first; NULL if the race cannot be replayed.
json_t *witness_replay(Job *job, const BuiltProgram *program, const Finding *race, int first);

// The simulator's "direction" for the first order of the launches' threads that gives the right result, or
// else for lockstep.
json_t *witness_right_direction(Job *job, const BuiltProgram *program, size_t case_index);

// Runs a case with these settings, which it takes, and with limits that suit a short program. False if the
// run has no report or reached one of those limits.
bool witness_run(Job *job, const BuiltProgram *program, json_t *settings, SimulatorRun *run);

typedef enum { HARM_NONE, HARM_WRONG_RESULT, HARM_HANG, HARM_CRASH } Harm;
Harm run_harm(const SimulatorRun *run);

// A fault that the forward run shows may have nothing to do with order, unless another order goes right.
bool witness_needs_right_order(const Finding *finding);
