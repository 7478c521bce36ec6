// What a Judge is made with.
#pragma once
#include <glib.h>
#include <signal.h>
#include <stdbool.h>

typedef struct Sandbox Sandbox;

typedef enum { GPU_MODE_AUTO, GPU_MODE_REQUIRE, GPU_MODE_OFF } GpuMode;

// 0 stands for the default.
typedef struct {
    gint64 instructions; // warp instructions in one run
    gint64 host_steps;
    gint64 memory_mb; // CUDA allocations
    gint64 threads;   // in one launch
    gint64 seconds;   // the backstop on one run
    gint64 output_kb;
    gint64 exploration; // times the usual budget for other orders
} Limits;

// All zero is the learner's default.
typedef struct {
    GpuMode gpu;
    Limits limits;
    const char *cache_dir; // NULL: the user's own. If given, temporary files go below it too
    Sandbox *sandbox;      // NULL: children run unconfined. It must outlive the Judge
    bool one_at_a_time;    // for callers that fill the cores themselves: no steps side by side
    // NULL, or a flag for a signal handler to set. The run in hand then stops, and its verdict is given.
    const volatile sig_atomic_t *interrupted;
} JudgeOptions;

#define JUDGE_MAX_SOURCE_BYTES (1 << 20)   // an answer to an exercise
#define JUDGE_MAX_PROGRAM_BYTES (16 << 20) // each file of a user's own program
