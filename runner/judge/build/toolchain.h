// nvcc and what comes with it, as nvcc itself reports them.
#pragma once
#include "judge/sandbox/process.h"

enum { OLDEST_NVCC = 12000 };

struct Toolchain {
    char *nvcc;
    const char *found_by; // "NVCC", "PATH", ...
    char *version;        // "13.0.88"
    int cuda_version;     // 13000, as the driver counts
    char *compiler;       // the host's C++ compiler
    char *compiler_version;
    char *description; // both, for a verdict
    char *ptxas;
    char *sanitizer; // NULL if there is none

    Words *includes;  // the toolkit's header folders
    Words *libraries; // its library folders
    Words *headers;   // prefixes of all headers that are not the user's
    Words *roots;     // what a confined compiler must see
    Words *environment;

    char *fingerprint;  // changes when what it builds could
    char *surroundings; // changes when its recipes could
};

// Looks in NVCC, PATH, CUDA_HOME, /usr/local/cuda and our own cache, in that order.
Toolchain *toolchain_find(Job *job, GError **error);
void toolchain_free(Toolchain *toolchain);

bool toolchain_owns(const Toolchain *toolchain, const char *header);

// The host compiler's flags that make host code report to the simulator.
Words *toolchain_instrumentation(const Toolchain *toolchain);

// Runs a tool on nothing of a learner's, and so outside any sandbox.
bool toolchain_ask(Job *job, const char *const *argv, const char *folder, Finished *finished, GError **error);

// One step of a build.
typedef struct {
    const char *const *argv;
    const char *folder;             // the one place that it writes
    const char *const *reads;       // besides the toolchain; or NULL
    const char *const *environment; // NULL: the toolchain's own
    bool in_users_directory;        // else in `folder`
} BuildStep;

// False for trouble of ours, such as a full disk; a step that fails for its input's sake is true.
bool toolchain_run(Job *job, const BuildStep *step, Finished *finished, GError **error);
