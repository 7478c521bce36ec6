// How an exercise's points are divided among its cases and goals: an assignment's `marks`.
#pragma once

#include "book/document.h"
#include "book/exercise.h"

typedef struct {
    char *measure;
    double points; // shared equally by the cases that have this goal
} GoalPoints;

typedef struct {
    double *case_points; // for each case that is not hidden
    bool has_hidden_points;
    double hidden_points; // shared equally by the hidden cases
    GoalPoints *goals;
    size_t goal_count;
    double race_deduction; // the share of its points that a case with a race loses, from 0 to 1
    double total;
    int line;
} PartMarks;

PartMarks *part_marks_read(const Node *node, const Exercise *exercise);
void part_marks_free(PartMarks *marks);

// NULL if that goal has no points of its own, and so is a condition of its case's.
const GoalPoints *part_marks_goal(const PartMarks *marks, const char *measure);

// Why they cannot be given with this copy of the exercise, or NULL. A student's copy has no hidden cases, so
// reading does not ask this.
char *part_marks_objection(const PartMarks *marks, const Exercise *exercise);
