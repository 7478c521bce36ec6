// Answers that are the same code, for the instructor to look at. Only work that is written from scratch is
// compared: two right one-line fixes are equal anyway.
#pragma once
#include "book/exercise.h"
#include "class/gradebook.h"

// Sets the mark's `code_hash` and `equals_model`, if the answer is such work. `sources` has a GBytes for each
// of the learner's files.
void copies_fingerprint(Mark *mark, const Exercise *exercise, const GPtrArray *sources);

// Why that student's answer to the exercise looks copied, or NULL.
char *copies_suspicion(const Gradebook *gradebook, const Student *student, size_t exercise);
