// The hooks that host loops call most. A call into a shared library costs more than they do, so this file is
// also linked into the program itself. It can use only what the library exports.
#include "sim/runtime/host/hooks.h"

// No steps are left at first, so the first of all instrumented functions goes to the library too.
EXPORT void __tsan_func_entry(void *return_address)
{
    if (UNLIKELY(--hot.steps_left < 0))
        warpbook_sim_enter(return_address, CALLER);
    else
        push_frame(return_address);
}

EXPORT void __tsan_func_exit(void)
{
    hot.depth--;
}

#define HOOKS_FOR(size)                                                                                      \
    HOOK(read, on_access, size, HOST_READ)                                                                   \
    HOOK(write, on_access, size, HOST_WRITE)

HOOKS_FOR(1)
HOOKS_FOR(2)
HOOKS_FOR(4)
HOOKS_FOR(8)
HOOKS_FOR(16)
