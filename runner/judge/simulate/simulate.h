// The simulator's part of a verdict: every case, under as many schedules as its reports ask for.
#pragma once
#include "judge/subject/built_program.h"

// On failure the verdict still has what was found up to then.
bool simulate(Job *job, const BuiltProgram *program, Verdict *verdict, GError **error);
