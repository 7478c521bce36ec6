// Judging every edited file in turn, which also rebuilds lost progress.
#pragma once

#include "tui/session.h"

void sweep_start(Session *session);
void sweep_stop(Session *session);
// Judges the file in hand again from the start.
void sweep_resume(Session *session);
// The exercise in hand, or NULL.
const Exercise *sweep_current(const Session *session);
