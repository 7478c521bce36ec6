// An instructor's choice of exercises and their points. docs/assignments.md has the format.
#pragma once
#include "book/book.h"
#include "book/part_marks.h"

typedef struct {
    const Exercise *exercise;
    double points;
    double partial;   // the points for a right result that still races; 0 unless given
    PartMarks *marks; // NULL: the points are for the exercise as a whole
} AssignedExercise;

typedef struct {
    char *path; // NULL for assignment_of_book
    char *title;
    bool hints;     // whether students may see them; true unless given
    bool solutions; // false unless given
    AssignedExercise *exercises;
    size_t exercise_count;
} Assignment;

// `given`, or else the assignment that a bundle comes with, or else NULL. The caller frees it.
char *assignment_path_for(const Book *book, const char *given);

// The result points into `book`, which gains the built-in exercises that are assigned and that it lacks.
Assignment *assignment_load(const char *path, Book *book, GError **error);

// Every exercise of the book, for a point each.
Assignment *assignment_of_book(const Book *book);

// Whether its part marks fit the exercises' cases and goals, as they must for grading.
bool assignment_check_marks(const Assignment *assignment, GError **error);

void assignment_free(Assignment *assignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assignment, assignment_free)

// NULL if it is not assigned.
const AssignedExercise *assignment_find(const Assignment *assignment, const Exercise *exercise);
