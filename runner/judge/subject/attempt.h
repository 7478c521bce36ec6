// A request to judge some files, and how its progress is reported.
#pragma once
#include <gio/gio.h>

#include "book/exercise.h"
#include "judge/verdict/verdict.h"

#define JUDGE_DEFAULT_SEED 1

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
    bool measures_efficiency;            // whether or not a goal needs it
    bool without_gpu, without_sanitizer; // this once, whatever the options say

    const char *const *files;      // a whole program, run in the current directory; NULL-terminated
    const char *const *nvcc_flags; // or NULL
    const char *const *arguments;  // or NULL
    const char *expected_output;   // what it must print, or NULL
    double tolerance;              // for the numbers in that
    bool use_stdin;                // it gets our stdin, the same bytes on every run

    // All optional. The callbacks come on the judging thread.
    GCancellable *cancellable;
    void (*on_stage)(Stage stage, void *data);
    void (*on_early_verdict)(const Verdict *verdict, void *data); // only if a GPU's part will follow
    // What a whole program that reads its input prints during its first run, so that prompts can be shown.
    void (*on_output)(const char *text, void *data);
    void *data;
} Attempt;

// "Compiling", "Waiting for the GPU", ...
const char *stage_name(Stage stage);

void attempt_announce(const Attempt *attempt, Stage stage);
