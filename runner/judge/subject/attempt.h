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

typedef struct Project Project;

// How far one run on the simulator has come.
typedef struct {
    int run; // counting from 1
    gint64 launches_done;
    const char *kernel; // NULL outside a launch
    gint64 blocks_done, blocks;
    double seconds_left; // in this launch; negative until there is an estimate
} RunProgress;

// What to judge: `exercise` and `file`, or else `files` or `project` and what follows it. Only borrowed.
typedef struct {
    const Exercise *exercise;
    const char *file;
    const char *name; // what sites call that file; NULL: its base name
    guint32 seed;
    bool measures_efficiency;            // whether or not a goal needs it
    bool tries_efficiency;               // only if it has no fault, and a failure to measure changes nothing
    bool without_gpu, without_sanitizer; // this once, whatever the options say

    const char *const *files;      // a whole program, run in the current directory; NULL-terminated
    const char *const *nvcc_flags; // or NULL
    Project *project;              // instead of those two
    const char *const *arguments;  // or NULL
    const char *expected_output;   // what it must print, or NULL
    double tolerance;              // for the numbers in that
    bool use_stdin;                // it gets our stdin, the same bytes on every run
    const char *input_text;        // or else this; or NULL

    // All optional. The callbacks come on the judging thread.
    GCancellable *cancellable;
    void (*on_stage)(Stage stage, void *data);
    void (*on_early_verdict)(const Verdict *verdict, void *data); // only if a GPU's part will follow
    // What a whole program that reads its input prints during its first run, so that prompts can be shown.
    void (*on_output)(const char *text, void *data);
    // For a whole program: many times a second, and for each fault as soon as the simulator finds it.
    void (*on_progress)(const RunProgress *progress, void *data);
    void (*on_fault)(const Finding *fault, void *data);
    void *data;
} Attempt;

// "Compiling", "Waiting for the GPU", ...
const char *stage_name(Stage stage);

void attempt_announce(const Attempt *attempt, Stage stage);
