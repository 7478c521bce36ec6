// nvcc and what comes with it, as nvcc itself reports them.
#pragma once
#include "judge/build/job.h"
#include "judge/sandbox/process.h"

enum { OLDEST_NVCC = 12000 };

struct Toolchain {
    char *nvcc;
    Words *nvcc_flags; // for every call of it: -ccbin, if its default host compiler does not work
    char *found_by;    // "NVCC", "PATH", ...
    char *rejected;    // why each nvcc that was found before it does not work, a line for each
    char *version;     // "13.0.88"
    int cuda_version;  // 13000, as the driver counts
    char *compiler;    // the host's C++ compiler
    char *compiler_version;
    char *description; // both, for a verdict
    char *ptxas;
    char *sanitizer; // NULL if there is none

    Words *includes;  // the toolkit's header folders
    Words *libraries; // its library folders
    Words *headers;   // prefixes of all headers that are not the user's
    Words *roots;     // what a confined compiler must see
    Words *environment;

    char *fingerprint; // changes when what it builds could
};

// The first nvcc in PATH, CUDA_HOME, /usr/local/cuda or our own cache that builds a sample program; if NVCC
// is set, only that one. The choice is remembered until the tools, their headers or the environment change.
Toolchain *toolchain_find(Job *job, GError **error);
// Whether that error calls for another host compiler, rather than another nvcc.
bool toolchain_blames_host_compiler(const GError *error);

// What nvcc and its host compiler say about themselves. `host_compiler` is NULL for nvcc's default.
json_t *toolchain_survey(Job *job, const char *nvcc, const char *host_compiler, GError **error);
// Starts no program. Fails if the toolkit is too old or incomplete.
Toolchain *toolchain_new(const char *nvcc, const json_t *survey, GError **error);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

// Of that nvcc and the environment variables that change which commands it runs.
char *toolchain_environment_hash(const char *nvcc);

bool toolchain_owns(const Toolchain *toolchain, const char *header);

// Adds the host compiler's flags that find our headers, such as cublas_v2.h, where the toolkit has none.
void toolchain_add_own_headers(Words *flags);

// The host compiler's flags that make host code report to the simulator.
Words *toolchain_instrumentation(const Toolchain *toolchain);

// One step of a build.
typedef struct {
    const char *const *argv;
    const char *folder;             // the one place that it writes
    const char *const *reads;       // besides the toolchain; or NULL
    const char *const *environment; // NULL: the toolchain's own
    bool in_users_directory;        // else in `folder`
    const char *directory;          // the user's, if it is not the current one
} BuildStep;

// False for trouble of ours, such as a full disk; a step that fails because of its input gives true.
bool toolchain_run(Job *job, const BuildStep *step, Finished *finished, GError **error);

// The same for a tool that reads nothing of a learner's, and so runs in `folder` outside any sandbox.
bool toolchain_ask(Job *job, const char *const *argv, const char *folder, Finished *finished, GError **error);

// The line of a compiler's or linker's log that best says what went wrong.
char *toolchain_first_error(const char *log);
