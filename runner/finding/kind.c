#include "finding/kind.h"

#include <string.h>

const char *const kind_names[KIND_COUNT + 1] = {
    [KIND_SHARED_RACE] = "shared-race",
    [KIND_GLOBAL_RACE] = "global-race",
    [KIND_STREAM_RACE] = "stream-race",
    [KIND_HOST_RACE] = "host-race",
    [KIND_DIVERGENT_BARRIER] = "divergent-barrier",
    [KIND_WARP_MASK] = "warp-mask",
    [KIND_DEADLOCK] = "deadlock",
    [KIND_OUT_OF_BOUNDS] = "out-of-bounds",
    [KIND_UNINITIALIZED_READ] = "uninitialized-read",
    [KIND_USE_AFTER_FREE] = "use-after-free",
    [KIND_API_ERROR] = "api-error",
    [KIND_COMPILE_ERROR] = "compile-error",
    [KIND_CRASH] = "crash",
    [KIND_LIMIT] = "limit",
    [KIND_WRONG_RESULT] = "wrong-result",
    [KIND_GOAL_MISSED] = "goal-missed",
    [KIND_UNSUPPORTED] = "unsupported",
};

static const char *const summaries[KIND_COUNT] = {
    [KIND_SHARED_RACE] = "two threads of one launch race in shared memory",
    [KIND_GLOBAL_RACE] = "two threads of one launch race in global memory",
    [KIND_STREAM_RACE] = "two kernels, copies or fills are unordered",
    [KIND_HOST_RACE] = "host code races with device work",
    [KIND_DIVERGENT_BARRIER] = "a block's threads wait at different barriers",
    [KIND_WARP_MASK] = "a warp's lanes do not match the mask",
    [KIND_DEADLOCK] = "threads wait for what can never happen",
    [KIND_OUT_OF_BOUNDS] = "an access is outside its allocation, or misaligned",
    [KIND_UNINITIALIZED_READ] = "a value that nobody wrote is used",
    [KIND_USE_AFTER_FREE] = "memory is used after it was freed",
    [KIND_API_ERROR] = "a runtime call or a launch failed",
    [KIND_COMPILE_ERROR] = "the file did not build",
    [KIND_CRASH] = "a signal or a device assert ended the program",
    [KIND_LIMIT] = "the program reached a cap on time, memory or output",
    [KIND_WRONG_RESULT] = "the output differs from the reference",
    [KIND_GOAL_MISSED] = "right and race-free, but by giving up the exercise's point",
    [KIND_UNSUPPORTED] = "the simulator lacks an instruction or a call",
};

const char *kind_name(FindingKind kind)
{
    return kind_names[kind];
}

const char *kind_summary(FindingKind kind)
{
    return summaries[kind];
}

bool kind_from_name(const char *name, FindingKind *kind)
{
    for (FindingKind candidate = 0; candidate < KIND_COUNT; candidate++) {
        if (strcmp(name, kind_names[candidate]) == 0) {
            *kind = candidate;
            return true;
        }
    }
    return false;
}
