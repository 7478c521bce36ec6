// Judging every edited file in turn, which also rebuilds lost progress.
#pragma once

#include "tui/session.h"

void sweep_start(Session *session);
void sweep_stop(Session *session);
// Judges the current file again from the start.
void sweep_resume(Session *session);
// The exercise being judged, or NULL.
const Exercise *sweep_current(const Session *session);
