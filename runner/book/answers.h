// The right and wrong answers that `verify` tries and the review drill shows, from solutions/CHAPTER/ID.
// Judging never needs them.
#pragma once
#include "book/exercise.h"

typedef struct {
    char *name;         // "model" for the model answer
    char **sources;     // each of the learner's files, edits applied
    const char *source; // the first of those
    KindSet fails_with; // empty for a right answer; a wrong one must get each of these
    char **causes;      // and each of these cause ids; may be empty
    char *why;          // why it is right or wrong, in Markdown; may be NULL
} Answer;

// Of Answer: the model answer, the other right ones, then the wrong ones.
GPtrArray *answers_load(const Exercise *exercise, GError **error);

// The text of each of the learner's files, as that folder has them.
char **answers_read_files(const Exercise *exercise, const char *folder, GError **error);
