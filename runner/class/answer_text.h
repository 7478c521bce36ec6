// The text of a student's answer: whether it is the starter, and the student's own headers in it.
#pragma once
#include "book/exercise.h"
#include "class/inventory.h"

// Whether they differ only in comments, white space or a byte order mark.
bool same_code(GBytes *first, GBytes *second);

bool is_starter(const Exercise *exercise, GBytes *source);

// An answer is judged as one file, so each `#include "NAME"` of a file that the student handed in is replaced
// by that file's text. Their paths are added to `included`. Errors are those of tree_read().
GBytes *expand_own_headers(const Inventory *inventory, const SubmittedFile *answer, GBytes *source,
                           GPtrArray *included, GError **error);
