// Stepping through the witness of the finding in focus.
#pragma once

#include "tui/session.h"

// Whether that finding has steps to go through.
bool replaying_is_possible(const Session *session);
void replaying_rewind(Session *session);
void replaying_step(Session *session, int steps);
// Goes over to the other order, if there is one.
void replaying_flip(Session *session);
