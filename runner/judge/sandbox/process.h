// The one way that the judge starts a child: within limits, in its sandbox, and killed with its whole group.
#pragma once
#include "judge/sandbox/cleanup.h"
#include "judge/sandbox/input.h"
#include "judge/sandbox/memory_cap.h"
#include "judge/sandbox/sandbox.h"

#include <signal.h>

// A child's descriptors 1 to 5.
typedef enum {
    STREAM_OUT,
    STREAM_ERROR,
    STREAM_REPORT,
    STREAM_RESULTS,
    STREAM_PROGRESS,
    STREAM_COUNT
} OutputStream;
enum { REPORT_FD = 3, RESULTS_FD = 4, PROGRESS_FD = 5, FIRST_FREE_FD };

// What the children of one verdict share.
typedef struct {
    Cleanup *cleanup;
    Sandbox *sandbox;          // NULL: they run unconfined
    GCancellable *cancellable; // or NULL
    MemoryCap *memory;         // or NULL. A child that uses the GPU is not counted
    const volatile sig_atomic_t
        *interrupted; // or NULL. Once it is set, children are stopped, and none starts
} Supervisor;

typedef struct {
    const char *const *argv;
    const char *const *environment; // NAME=value, on top of ours; or NULL
    const char *directory;          // NULL: ours
    Input *input;                   // NULL: none
    SandboxAccess access;
    gint64 cpu_seconds, wall_seconds;
    gint64 memory_mb;    // past this, its allocations fail. 0: the supervisor's cap is enough
    gint64 output_bytes; // stdout and stderr together

    // Optional: called with each piece of stdout or stderr as it arrives.
    void (*on_output)(const char *bytes, size_t size, const void *data);
    const void *output_data;
    // Optional: called many times a second, with all that has come on PROGRESS_FD.
    void (*on_poll)(const GString *progress, void *data);
    void *poll_data;
    bool reports_when_stopped; // so an interruption is one of its endings, and no error
} Process;

typedef enum {
    ENDED_EXIT,
    ENDED_SIGNAL,
    ENDED_CPU_LIMIT,
    ENDED_WALL_LIMIT, // without the processor time spent: it was blocked, or the machine is overloaded
    ENDED_OUTPUT_LIMIT,
    ENDED_MEMORY_LIMIT, // the supervisor's cap
    ENDED_INTERRUPTED,
} Ending;

typedef struct {
    Ending ending;
    int code; // the exit status or the signal
    GString *streams[STREAM_COUNT];
} Finished;

// False if it could not be started or was cancelled. It may be started twice: see memory_cap.h.
bool supervisor_run(const Supervisor *supervisor, const Process *process, Finished *finished, GError **error);

bool finished_well(const Finished *finished);
void finished_clear(Finished *finished);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finished, finished_clear)

// Writes a file that a child may execute.
bool process_write_file(const char *path, GBytes *content, GError **error);
