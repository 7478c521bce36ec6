#pragma once
#include "book/exercise.h"

// Adds a small, complete exercise to a pack, which it makes if need be. Overwrites nothing.
Exercise *scaffold_exercise(const char *pack, const char *chapter, const char *id, ExerciseForm form,
                            GError **error);
