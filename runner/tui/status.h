// What the rows under the page say about the attempt.
#pragma once

#include "tui/session.h"

// Adds the outcome, or the stage of the run in progress, to the open line.
void status_add_state(Text *text, const Session *session);

// At most `rows` for when the verdict is out of sight: the symptom, or the fault's lines and its cause, or
// why nothing was checked.
void status_add_glance(Text *text, const Session *session, int rows);
