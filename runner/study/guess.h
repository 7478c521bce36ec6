// Judging a guess at a hidden bug.
#pragma once
#include "judge/judge.h"
#include "study/bug_kind.h"
#include "study/marks.h"

typedef enum { GUESS_WRONG, GUESS_CLOSE, GUESS_RIGHT } GuessResult; // close: some of its marks are right

typedef struct {
    Marks marks;
    const BugKind *kind;
    Verdict *verdict;     // on the attempt's file
    bool *hidden;         // for each of its findings
    bool use_solutions;   // the lines that a right answer changes count as right marks
    bool lacks_witnesses; // the verdict was copied before the search for them had ended

    // Set by guess_judge.
    GuessResult result;
    guint found; // if it is right: the index of the hidden root cause that it names
    char *reply; // for the learner: why it is right or wrong
} Guess;

// Copies the verdict and the flags, so that another thread may judge it.
Guess *guess_new(Marks marks, const BugKind *kind, const Verdict *verdict, const bool *hidden,
                 bool use_solutions);
void guess_free(Guess *guess);

// A guess that names a finding's lines is answered at once. Others may need further runs on the simulator.
void guess_judge(Guess *guess, Judge *judge, const Attempt *attempt);
