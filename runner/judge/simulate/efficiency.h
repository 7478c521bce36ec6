// Bank conflicts, sectors and divergent branches. The other runs use -G code, which has no vector loads, so
// these take a further run on optimised code.
#pragma once
#include "judge/subject/built_program.h"

// Call after the program has been simulated. It does nothing unless the attempt or a goal asks.
bool efficiency_judge(Job *job, const BuiltProgram *simulated, Verdict *verdict, GError **error);
