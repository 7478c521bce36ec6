// The right and wrong answers that `verify` tries, from solutions/CHAPTER/ID. Judging never needs them.
#pragma once
#include "book/exercise.h"

typedef struct {
    char *name;         // "model" for the model answer
    char *source;       // the whole file, edits applied
    KindSet fails_with; // empty for a right answer; a wrong one must get each of these
    char *why;          // may be NULL
} Answer;

// Of Answer: the model answer, the other right ones, then the wrong ones.
GPtrArray *answers_load(const Exercise *exercise, GError **error);
