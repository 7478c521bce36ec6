// Source files in, one Verdict out. Calls block; any number of threads may share one Judge.
#pragma once
#include "finding/probe.h"
#include "judge/base/options.h"
#include "judge/project/project.h"
#include "judge/sandbox/sandbox.h"
#include "judge/subject/attempt.h"

typedef struct Judge Judge;

// Finds the toolchain; fails, saying how to fix that, if there is none. Quick: it starts no compiler twice.
Judge *judge_new(const JudgeOptions *options, GError **error);
void judge_free(Judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge, judge_free)

// Trouble on our side gives an unchecked verdict with a `problem`. NULL only if cancelled
// (G_IO_ERROR_CANCELLED) or if the file cannot be read.
Verdict *judge_attempt(Judge *judge, const Attempt *attempt, GError **error);

// Gives the verdict's first faults their witnesses. It changes nothing else, so a verdict can be shown
// before.
bool judge_find_witnesses(Judge *judge, const Attempt *attempt, Verdict *verdict, GError **error);

// Runs the attempt again with that party's access of a race first. Gives the "replay" object of
// docs/simulator-protocol.md, plus "results_right" (a bool, for an exercise); the caller owns it.
json_t *judge_replay(Judge *judge, const Attempt *attempt, const Finding *race, int first, GError **error);

// Runs the attempt again to see how the accesses made through two lines of its first file are related, over
// all cases. The lines may be the same. False if it does not build or cannot be run.
bool judge_probe(Judge *judge, const Attempt *attempt, int line_a, int line_b, Probe *probe, GError **error);

// Builds what the exercise needs apart from the learner's file, so that the first verdict comes sooner.
void judge_prefetch(Judge *judge, const Exercise *exercise, GCancellable *cancellable);

// Changes whenever a verdict on this exercise could: with its files, the toolchain, the limits or this
// program.
char *judge_identity(const Judge *judge, const Exercise *exercise);

// As in a verdict.
const char *judge_toolchain(const Judge *judge);

// --gpu and the limits' flags, for a Command's options, and where they are stored.
extern const GOptionEntry judge_option_table[];
extern JudgeOptions judge_options;
