// The command line of bubblewrap, which gives a child namespaces and a file system of its own.
#pragma once
#include "judge/base/support.h"
#include "judge/sandbox/guest.h"
#include "judge/sandbox/sandbox.h"

enum { BUBBLEWRAP_FILTER_FD = 64 }; // where it reads the seccomp filter

// What every child may read.
extern const char *const system_paths[];

typedef struct {
    const Words *hidden;
    gboolean caps_tmp; // it has --size, from version 0.7
    Guests *guests;    // NULL unless we are root
    uid_t guest;
    int task_cap;
} Bubblewrap;

// Adds the words that go before the child's own.
void bubblewrap_add_command(const Bubblewrap *bubblewrap, const SandboxAccess *access, Words *argv);

// Why this system refuses it user namespaces, and what an administrator can do.
char *bubblewrap_remedy(const char *program);
