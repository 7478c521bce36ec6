// Tells the judge how far the run has got, and of faults as they are found (docs/simulator-protocol.md).
#pragma once
#include "sim/runtime/tasks.h"

// The task's launch has had a turn.
void status_note_turn(const Task *task, LaunchState state);

// Call it only where no finding is half written.
void status_send_findings(void);

// Adds to the report what the run has covered.
void status_finish(void);
