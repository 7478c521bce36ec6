// Getting a race's two orders from the simulator, and moving through them.
#pragma once

#include "report/replay.h"
#include "tui/session.h"

// If the replay's tab is in front, makes sure that it is of the finding in focus.
void replaying_follow(Session *session);
void replaying_drop(Session *session);

// False until both orders are there.
bool replaying_get(const Session *session, Replay *replay);
void replaying_step(Session *session, int steps);
void replaying_flip(Session *session);
