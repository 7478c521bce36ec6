// An instructor's choice of exercises and their points. docs/assignments.md has the format.
#pragma once
#include "book/book.h"

typedef struct {
    const Exercise *exercise;
    double points;
    double partial; // the points for a right result that still races; 0 unless given
} AssignedExercise;

typedef struct {
    char *title;
    bool hints;     // whether students may see them; true unless given
    bool solutions; // false unless given
    AssignedExercise *exercises;
    size_t exercise_count;
} Assignment;

// `given`, or else the assignment that a bundle comes with, or else NULL. The caller frees it.
char *assignment_path_for(const Book *book, const char *given);

// The result points into `book`.
Assignment *assignment_load(const char *path, const Book *book, GError **error);
void assignment_free(Assignment *assignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assignment, assignment_free)

// NULL if it is not assigned.
const AssignedExercise *assignment_find(const Assignment *assignment, const Exercise *exercise);
