// How `grade` judges one answer, and how it first tests that it can.
#pragma once
#include "class/assessment.h"
#include "class/gradebook.h"
#include "judge/judge.h"

typedef struct {
    Judge *judge;
    GradingSeeds seeds;
    GCancellable *cancellable;
} Grader;

// `path` is the answer's first file. Each judgement is the one with the students' seed, unless the hidden
// seed gives a worse one. False as judge_attempt() gives NULL.
bool grader_assess(const Grader *grader, const AssignedExercise *assigned, const char *path,
                   Assessment *assessment, GError **error);

// Judges the exercise's model answer, or else its starter. False if the verdict shows that a right answer
// could fail for a reason on our side.
bool grader_test_setup(const Grader *grader, const Exercise *exercise, GError **error);
