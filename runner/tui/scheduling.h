// Being the scheduler: the learner chooses who takes the next step.
#pragma once

#include "judge/stepper.h"
#include "tui/keys.h"

// It picks the threads and variables of a bug, so while one is hidden it is an aid, unless the task asks for
// it.
bool scheduling_is_aid(const Session *session);

// The task is to break the program by hand, and the learner has yet to do so.
bool scheduling_is_asked_for(const Session *session);

void scheduling_open(Session *session);
void scheduling_close(Session *session);
// If the scheduler is open and the verdict is in, makes sure that it plays the file as it is now.
void scheduling_follow(Session *session);
void scheduling_drop(Session *session);

// NULL until the program has been built and started.
const PlayState *scheduling_state(const Session *session);
// Whether the learner's own moves made the program go wrong.
bool scheduling_is_won(const Session *session);

// False if the request is not the scheduler's own.
bool scheduling_perform(Session *session, Request request, gunichar key);
