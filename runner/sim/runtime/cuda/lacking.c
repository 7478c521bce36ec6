// A call that we lack ends the run only if it is made, so that a program's branch for two GPUs does no harm.
#include "sim/report/findings.h"
#include "sim/runtime/stack.h"

#define LACKING(name)                                                                                        \
    EXPORT void name(void)                                                                                   \
    {                                                                                                        \
        stop_unsupported(stack_site(CALLER), #name);                                                         \
    }
#include "sim/runtime/cuda/lacking.def"

// The judge defines each call that the link finds missing from another library, and has it call this.
EXPORT void warpbook_sim_lacking(const char *name, void *caller)
{
    stop_unsupported(stack_site((uintptr_t)caller), name);
}
