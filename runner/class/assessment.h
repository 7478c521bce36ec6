// What `grade` learns about one answer: its verdict and, where the marks need it, how each case went.
#pragma once
#include "book/assignment.h"
#include "judge/verdict/verdict.h"

// From worst to best.
typedef enum {
    CASE_WRONG,
    CASE_UNCHECKED,
    CASE_RACY, // it races, and gives right results in some order of its threads
    CASE_RIGHT,
    CASE_STANDINGS
} CaseStanding;

typedef struct {
    CaseStanding standing;
    char **missed_goals;  // their measures; empty for a wrong case
    char *kind;           // of its fault, or NULL
    char *reason;         // the same in a line, or NULL. It may quote the inputs
    bool has_hidden_seed; // so students must not see the reason
    bool races_and_wrong; // in every order that was tried
    bool review;
} CaseResult;

typedef struct {
    Verdict *verdict; // on the open cases together
    GArray *cases;    // of CaseResult, for each case with the hidden ones; or NULL
} Assessment;

GArray *case_results_new(void);
void case_result_clear(CaseResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaseResult, case_result_clear)

void assessment_clear(Assessment *assessment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Assessment, assessment_clear)

// Whether the mark depends on more than that verdict.
bool assessment_needs_cases(const AssignedExercise *assigned, const Verdict *verdict);

// Whether it holds all that the mark needs, so that the answer need not be judged again.
bool assessment_is_complete(const Assessment *assessment, const AssignedExercise *assigned);

// The verdict's JSON, with one more key. The reader leaves `verdict` NULL for JSON that is no verdict.
json_t *assessment_to_json(const Assessment *assessment);
Assessment assessment_from_json(const json_t *json);
