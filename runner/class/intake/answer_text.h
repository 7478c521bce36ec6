// The text of a student's answer: whether it is the starter, and the student's own headers in it.
#pragma once
#include "book/exercise.h"
#include "class/intake/inventory.h"

// Whether they differ only in comments, white space or a byte order mark.
bool same_code(GBytes *first, GBytes *second);

// `file` is one of the exercise's files.
bool is_starter(const Exercise *exercise, const char *file, GBytes *source);

// Its words, numbers, literals and single signs, without the comments.
char **code_tokens(GBytes *source);

// Only the exercise's files are judged, so each `#include "NAME"` of another file that the student handed in
// is replaced by that file's text. Their paths are added to `included`. Errors are those of tree_read().
GBytes *expand_own_headers(const Exercise *exercise, const Inventory *inventory, const SubmittedFile *answer,
                           GBytes *source, GPtrArray *included, GError **error);
