// What every call of the CUDA runtime API shares. The types are laid out as in NVIDIA's headers, which the
// library is built without.
#pragma once
#include "finding/cause.h"
#include "sim/runtime/work.h"

// Gives up with the error of a step that has already reported it.
#define TRY(step)                                                                                            \
    do {                                                                                                     \
        CudaError error_of_step = (step);                                                                    \
        if (error_of_step)                                                                                   \
            return error_of_step;                                                                            \
    } while (0)

// The first statement of each exported call.
#define ENTER() TRY(call_enter(__func__, CALLER, CALLERS_STACK))
CudaError call_enter(const char *name, uintptr_t caller, const void *stack_end);

// The same for a call that needs no context, and so works in a host function and after a fault.
#define ENTER_WITHOUT_CONTEXT() call_begin(__func__, CALLER)
void call_begin(const char *name, uintptr_t caller);

enum { CALL_STEPS = 100 }; // what a call costs of the budget for host steps

SiteId call_site(void);

static inline Work work_of_call(WorkKind kind)
{
    return (Work){.kind = kind, .call = running->call.name, .site = call_site()};
}

// Fails the current call with an api-error finding. The reason ends the sentence "X failed with Y: ...".
CudaError call_fail(CudaError error, const char *reason, ...) PRINTF_LIKE(2);

// Adds to the finding of the failure just reported, if that was its first occurrence.
void call_blame(SiteId site, const char *label);
void call_set_cause(Cause cause);
void call_concerns(const void *subject);

EXPORT const char *cudaGetErrorString(CudaError error);

// Fails it for a reason that already has a finding.
CudaError call_fail_quietly(CudaError error);

// Fails unless the program gave a place for the result.
CudaError need_pointer(const void *pointer);
CudaError need_device(int device);

// The objects behind handles are never freed, so that a stale handle is known for what it is.
typedef enum {
    HANDLE_STREAM,
    HANDLE_EVENT,
    HANDLE_GRAPH,
    HANDLE_GRAPH_EXEC,
    HANDLE_NODE,
    HANDLE_POOL,
    HANDLE_BLAS
} HandleKind;
void *handle_new(HandleKind kind, size_t size);
void handle_destroy(HandleKind kind, const void *handle);
bool handle_is_live(HandleKind kind, const void *handle);
CudaError need_handle(HandleKind kind, const void *handle);
void handles_destroy_all(void);

// Some calls changed their parameters in CUDA 13 and kept their names.
extern int toolkit_version; // as CUDART_VERSION
enum { CUDA_13 = 13000 };

// Set by the per-thread entry points, just before they jump to the plain ones.
extern bool next_call_is_per_thread __attribute__((visibility("hidden")));
