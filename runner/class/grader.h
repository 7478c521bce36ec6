// How `grade` judges one file, and how it first tests that it can.
#pragma once
#include "class/gradebook.h"
#include "judge/judge.h"

typedef struct {
    Judge *judge;
    GradingSeeds seeds;
    GCancellable *cancellable;
} Grader;

// The verdict with the students' seed, unless the hidden seed gives a worse one. NULL as for judge_attempt().
Verdict *grader_judge(const Grader *grader, const Exercise *exercise, const char *path, GError **error);

// Judges the exercise's model answer, or else its starter. False if the verdict shows that a right answer
// could fail for a reason on our side.
bool grader_test_setup(const Grader *grader, const Exercise *exercise, GError **error);
