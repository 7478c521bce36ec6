#include "study/bug_kind.h"

#include <glib.h>

const BugKind BUG_KINDS[] = {
    {'s', KIND_BIT(KIND_SHARED_RACE), "shared-memory race", "two threads use one element, with no order",
     "race in shared memory", false},
    {'g', KIND_BIT(KIND_GLOBAL_RACE), "global-memory race", "the same, in global memory, within one launch",
     "race in global memory", false},
    {'t', KIND_BIT(KIND_STREAM_RACE), "stream race", "two kernels or copies use one buffer, with no order",
     "race between kernels or copies", false},
    {'h', KIND_BIT(KIND_HOST_RACE), "host race", "host code uses memory that other work still uses",
     "race that involves host code", false},
    {'b', KIND_BIT(KIND_DIVERGENT_BARRIER), "divergent barrier",
     "a block's threads do not reach the same barrier", "divergent barrier", false},
    {'w', KIND_BIT(KIND_WARP_MASK), "wrong warp mask", "a shuffle or vote names lanes that take no part",
     "wrong warp mask", false},
    {'d', KIND_BIT(KIND_DEADLOCK) | KIND_BIT(KIND_LIMIT) | KIND_BIT(KIND_DIVERGENT_BARRIER), "deadlock",
     "a wait or a loop never ends", "wait or loop without an end", false},
    {'o', KIND_BIT(KIND_OUT_OF_BOUNDS), "out of bounds", "an access is outside its array, or misaligned",
     "access out of bounds", false},
    {'u', KIND_BIT(KIND_UNINITIALIZED_READ), "uninitialized read", "a value that nobody wrote is used",
     "use of a value that nobody wrote", false},
    {'f', KIND_BIT(KIND_USE_AFTER_FREE), "use after free", "memory is used after it may have been freed",
     "use of freed memory", false},
    {'a', KIND_BIT(KIND_API_ERROR), "API error", "a CUDA call or a launch fails",
     "CUDA call or launch that fails", false},
    {'l', KIND_BIT(KIND_WRONG_RESULT) | KIND_BIT(KIND_CRASH), "logic error",
     "none of these; includes a bad order of atomics", "logic error", false},
    {'m', KIND_BIT(KIND_GOAL_MISSED), "goal missed", "correct, but no longer parallel or efficient",
     "missed goal", true},
    {'c', KIND_BIT(KIND_COMPILE_ERROR), "compile error", "it does not build", "compile error", true},
};

size_t bug_kind_count(bool for_review)
{
    size_t count = G_N_ELEMENTS(BUG_KINDS);
    while (!for_review && BUG_KINDS[count - 1].review_only)
        count--;
    return count;
}

bool bug_kind_describes(const BugKind *choice, const Finding *finding)
{
    bool symptom = finding->consequence_of != NO_ROOT &&
                   (finding->kind == KIND_WRONG_RESULT || finding->kind == KIND_CRASH);
    return finding->severity == SEVERITY_ERROR && !symptom && (choice->findings & KIND_BIT(finding->kind));
}
