// What it means when a run on the simulator does not end by itself.
#pragma once
#include "judge/simulate/run.h"

// For a run that we or a signal ended, or that left no report. Adds to its findings; false if the fault is
// not the program's.
bool ending_judge(const Job *job, const Subject *subject, const Process *limits, SimulatorRun *run,
                  GError **error);

// For a subject that may be large: gives a limit that only its size reached the cause that says what was
// covered.
void ending_mark_too_large(const SimulatorRun *run);
