// A call that we lack ends the run only if it is made, so that a program's branch for two GPUs does no harm.
#include "sim/report/findings.h"
#include "sim/runtime/stack.h"

#define LACKING(name)                                                                                        \
    EXPORT void name(void)                                                                                   \
    {                                                                                                        \
        stop_unsupported(stack_site(CALLER), #name);                                                         \
    }
#include "sim/runtime/cuda/lacking.def"
