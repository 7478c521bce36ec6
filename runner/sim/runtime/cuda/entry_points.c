// A call that we lack ends the run only if it is made, so that a program's branch for two GPUs does no harm.
// Of the driver API we have only what a program needs to reach cuTensorMapEncodeTiled.
#include "sim/report/findings.h"
#include "sim/runtime/cuda/api.h"
#include "sim/runtime/stack.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

// The judge defines each call that the link finds missing from a CUDA library, and has it call this.
EXPORT void warpbook_sim_lacking(const char *name, void *caller)
{
    stop_unsupported(stack_site((uintptr_t)caller), name);
}

static const char *looked_up; // the names of the functions that this one stands for

static void lacking_entry_point(void)
{
    stop_unsupported(stack_site(CALLER), looked_up);
}

static CudaError find_entry_point(const char *name, void **function, int *status)
{
    enum { FOUND, NOT_FOUND };
    TRY(need_pointer(name));
    TRY(need_pointer((void *)function));
    bool is_of_driver = strncmp(name, "cu", 2) == 0 && isupper((unsigned char)name[2]);
    *function = is_of_driver ? dlsym(RTLD_DEFAULT, name) : NULL;
    if (is_of_driver && !*function) {
        if (!looked_up || !strstr(looked_up, name))
            looked_up = looked_up ? sim_format("%s or %s", looked_up, name) : sim_format("%s", name);
        *function = (void *)lacking_entry_point;
    }
    if (status)
        *status = is_of_driver ? FOUND : NOT_FOUND;
    return cudaSuccess;
}

EXPORT CudaError cudaGetDriverEntryPoint(const char *name, void **function, uint64_t flags, int *status)
{
    ENTER_WITHOUT_CONTEXT();
    (void)flags;
    return find_entry_point(name, function, status);
}

EXPORT CudaError cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                                  uint64_t flags, int *status)
{
    ENTER_WITHOUT_CONTEXT();
    (void)version, (void)flags;
    return find_entry_point(name, function, status);
}

SAME_AS(cudaGetDriverEntryPoint_ptsz, cudaGetDriverEntryPoint);
SAME_AS(cudaGetDriverEntryPointByVersion_ptsz, cudaGetDriverEntryPointByVersion);
SAME_AS(cuGetProcAddress_v2, cudaGetDriverEntryPointByVersion);

// The driver's errors have the same numbers as the runtime's.
EXPORT CudaError cuInit(unsigned flags)
{
    ENTER_WITHOUT_CONTEXT();
    return flags ? call_fail(cudaErrorInvalidValue, "its flags must be 0") : cudaSuccess;
}

EXPORT CudaError cuGetErrorString(CudaError error, const char **text)
{
    ENTER_WITHOUT_CONTEXT();
    TRY(need_pointer((void *)text));
    *text = cudaGetErrorString(error);
    return cudaSuccess;
}
