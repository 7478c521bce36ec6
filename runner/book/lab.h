// Reads which files an exercise has: the learner's, the provided ones, and those of its hidden cases.
#pragma once

#include "book/document.h"
#include "book/exercise.h"

// Each sets the members of its name. The second needs the cases.
void lab_read_own_files(Exercise *exercise, const Node *root);
void lab_read_provided_files(Exercise *exercise, const Node *root);

// The file that `node` names, relative to the exercise's folder; NULL for an absent node.
char *lab_read_path(const Exercise *exercise, const Node *node);
