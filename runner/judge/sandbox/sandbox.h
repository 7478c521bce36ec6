// Confines the compilers and programs that handle an untrusted submission.
//
// A confined child has no network, sees the system's folders and the paths that it declares, and runs as
// an unprivileged user with a cap on its processes. Time, memory and output are the caller's to limit.
#pragma once

#include <glib.h>

typedef enum {
    SANDBOX_BUBBLEWRAP,
    SANDBOX_ISOLATED, // the machine is itself a throwaway container: give up privileges, make no namespaces
} SandboxKind;

typedef struct Sandbox Sandbox;

// What one child needs. Paths are absolute, name files or folders, and keep their names inside.
typedef struct {
    const char *const *reads;  // NULL-terminated, or NULL. The system's folders are always readable.
    const char *const *writes; // folders that no other running child uses
    gboolean spawns;           // it starts other programs; if not, trying ends it with SIGSYS
    gboolean gpu;
} SandboxAccess;

typedef struct {
    char **argv; // what to execute in place of the original; argv[0] is searched for in PATH
    char **envp; // the original, without the grader's private variables
} SandboxChild;

// Tries the sandbox once, and says how to fix it if that fails. `scratch` is the folder, or NULL, below
// which the sandbox may change owners and modes so that its unprivileged user reaches declared paths.
Sandbox *sandbox_new(SandboxKind kind, const char *scratch, GError **error);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

// Keeps `path` out of sight even where it lies inside a system or declared folder. Call before any child.
void sandbox_hide(Sandbox *sandbox, const char *path);
const char *sandbox_name(const Sandbox *sandbox);

// Thread-safe. With a NULL sandbox, the child is the original unchanged; a NULL `envp` is our own.
SandboxChild *sandbox_child_new(Sandbox *sandbox, const SandboxAccess *access, const char *const *argv,
                                const char *const *envp, GError **error);
// Call last between fork and exec, after setsid() and setrlimit(). Descriptors below 64 pass through.
void sandbox_child_enter(const SandboxChild *child);
// The wait status as the original program would have given it.
int sandbox_child_status(const SandboxChild *child, int wait_status);
// Call when the child has ended, before touching what it wrote.
void sandbox_child_free(SandboxChild *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SandboxChild, sandbox_child_free)
