// Judges one answer a case at a time, hidden cases included, building it no more often than it must.
#pragma once
#include "judge/judge.h"

typedef struct LabCases LabCases;

// The attempt is on an exercise, and is only borrowed. For one thread.
LabCases *lab_cases_new(Judge *judge, const Attempt *attempt);
void lab_cases_free(LabCases *cases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LabCases, lab_cases_free)

typedef struct {
    size_t index; // among all the exercise's cases
    guint32 seed;
    bool without_goals;
    bool with_gpu;
} CaseRequest;

// NULL as for judge_attempt.
Verdict *lab_cases_judge(LabCases *cases, CaseRequest request, GError **error);

// Sets `*right` if the case gives right results, with no fault but races, in one of a few plain orders of its
// threads. They hide the usual races: lockstep hides a missing barrier, and one thread at a time a lost
// update.
bool lab_cases_right_in_some_order(LabCases *cases, CaseRequest request, bool *right, GError **error);

// One verdict on all the cases that are not hidden.
Verdict *lab_cases_judge_open(LabCases *cases, GError **error);

// Makes the next judgement build the answer again.
void lab_cases_forget(LabCases *cases);

// judge_attempt, for an exercise with a build of its own.
Verdict *lab_judge_project(Judge *judge, const Attempt *attempt, GError **error);
