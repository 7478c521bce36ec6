// Source files in, one Verdict out. Calls block; any number of threads may share one Judge.
#pragma once
#include <gio/gio.h>

#include "book/exercise.h"
#include "judge/sandbox/sandbox.h"
#include "judge/verdict.h"

#define JUDGE_DEFAULT_SEED 1
#define JUDGE_MAX_SOURCE_BYTES (1 << 20)   // an answer to an exercise
#define JUDGE_MAX_PROGRAM_BYTES (16 << 20) // each file of a user's own program

typedef struct Judge Judge;

typedef enum { GPU_MODE_AUTO, GPU_MODE_REQUIRE, GPU_MODE_OFF } GpuMode;

// 0 stands for the default.
typedef struct {
    gint64 instructions; // warp instructions in one run
    gint64 host_steps;
    gint64 memory_mb; // CUDA allocations
    gint64 threads;   // in one launch
    gint64 seconds;   // the backstop on one run
    gint64 output_kb;
} Limits;

// All zero is the learner's default.
typedef struct {
    GpuMode gpu;
    Limits limits;
    const char *cache_dir; // NULL: the user's own. If given, temporary files go below it too
    Sandbox *sandbox;      // NULL: children run unconfined. It must outlive the Judge
    bool one_at_a_time;    // for callers that fill the cores themselves: no steps side by side
} JudgeOptions;

typedef enum {
    STAGE_COMPILING,
    STAGE_SIMULATING,
    STAGE_WAITING_FOR_GPU,
    STAGE_RUNNING_ON_GPU,
    STAGE_SANITIZING,
} Stage;

// What to judge: `exercise` and `file`, or else `files` and what follows it. Only borrowed.
typedef struct {
    const Exercise *exercise;
    const char *file;
    const char *name; // what sites call that file; NULL: its base name
    guint32 seed;
    bool without_gpu, without_sanitizer; // this once, whatever the options say

    const char *const *files;      // a whole program, run in the current directory; NULL-terminated
    const char *const *nvcc_flags; // or NULL
    const char *const *arguments;  // or NULL
    bool use_stdin;                // it gets our stdin, the same bytes on every run

    // All optional. The callbacks come on the judging thread.
    GCancellable *cancellable;
    void (*on_stage)(Stage stage, void *data);
    void (*on_early_verdict)(const Verdict *verdict, void *data); // only if a GPU's part will follow
    void *data;
} Attempt;

// Finds the toolchain; fails, saying how to mend it, if there is none. Quick: it starts no compiler twice.
Judge *judge_new(const JudgeOptions *options, GError **error);
void judge_free(Judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge, judge_free)

// Trouble on our side gives an unchecked verdict with a `problem`. NULL only if cancelled
// (G_IO_ERROR_CANCELLED) or if the file cannot be read.
Verdict *judge_attempt(Judge *judge, const Attempt *attempt, GError **error);

// Runs the attempt again with that party's access of a race first. Gives the "replay" object of
// docs/simulator-protocol.md, plus "results_right" (a bool, for an exercise); the caller owns it.
json_t *judge_replay(Judge *judge, const Attempt *attempt, const Finding *race, int first, GError **error);

// Builds what the exercise needs apart from the learner's file, so that the first verdict comes sooner.
void judge_prefetch(Judge *judge, const Exercise *exercise, GCancellable *cancellable);

// "Compiling", "Waiting for the GPU", ...
const char *stage_name(Stage stage);

// Changes whenever a verdict on this exercise could: with its files, the toolchain, the limits or this
// program.
char *judge_identity(const Judge *judge, const Exercise *exercise);

// As in a verdict.
const char *judge_toolchain(const Judge *judge);

// --gpu and the limits' flags, for a Command's options, and where they are stored.
extern const GOptionEntry judge_option_table[];
extern JudgeOptions judge_options;
