// A round of review: each patch is judged in the background while the learner reads it.
#pragma once

#include "study/review.h"
#include "tui/session.h"

// On that exercise, or with NULL on every finished chapter. It says why if there is nothing to review.
void reviewing_open(Session *session, const Exercise *exercise);
void reviewing_close(Session *session);
void reviewing_drop(Session *session);
// Judges the patch again if a suspension interrupted that.
void reviewing_resume(Session *session);

// NULL once the round is over.
const ReviewPatch *reviewing_patch(const Session *session);
// The exercise of that patch, or of the last one.
const Exercise *reviewing_exercise(const Session *session);

bool reviewing_awaits_decision(const Session *session);
// An `objection` of NULL approves the patch.
void reviewing_decide(Session *session, const BugKind *objection);
// Goes to the next patch, or after the summary to a new round.
void reviewing_next(Session *session);
