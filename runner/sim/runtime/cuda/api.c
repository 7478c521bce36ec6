#include "sim/runtime/cuda/api.h"

#include "sim/report/findings.h"
#include "sim/runtime/host/process.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int toolkit_version = CUDA_13;
bool next_call_is_per_thread;

static Finding *latest_failure;

EXPORT const char *cudaGetErrorName(CudaError error)
{
    switch (error) {
#define ERROR(name, code, text)                                                                              \
    case name:                                                                                               \
        return #name;
#include "sim/runtime/errors.def"
#undef ERROR
    }
    return "unrecognized error code";
}

EXPORT const char *cudaGetErrorString(CudaError error)
{
    switch (error) {
#define ERROR(name, code, text)                                                                              \
    case name:                                                                                               \
        return text;
#include "sim/runtime/errors.def"
#undef ERROR
    }
    return "unrecognized error code";
}

void call_begin(const char *name, uintptr_t caller)
{
    process_start();
    running->call = (ApiCall){.name = name, .caller = caller, .per_thread = next_call_is_per_thread};
    next_call_is_per_thread = false;
    scheduler_charge(CALL_STEPS, caller);
}

CudaError call_enter(const char *name, uintptr_t caller, const void *stack_end)
{
    call_begin(name, caller);
    running->call.stack_end = (uintptr_t)stack_end;
    if (running->callback)
        return call_fail(cudaErrorNotPermitted, "a host function must not call CUDA");
    return call_fail_quietly(device_error);
}

SiteId call_site(void)
{
    ApiCall *call = &running->call;
    if (call->site == NO_SITE)
        call->site = stack_site(call->caller);
    return call->site;
}

CudaError call_fail_quietly(CudaError error)
{
    if (error)
        running->last_error = error;
    return error;
}

CudaError call_fail(CudaError error, const char *reason, ...)
{
    latest_failure = finding_open(KIND_API_ERROR, SEVERITY_ERROR, call_site(), NO_SITE);
    if (latest_failure) {
        char text[400];
        va_list arguments;
        va_start(arguments, reason);
        vsnprintf(text, sizeof text, reason, arguments);
        va_end(arguments);
        finding_set_message(latest_failure, "%s failed with %s: %s.", running->call.name,
                            cudaGetErrorName(error), text);
        finding_label(latest_failure, call_site(), "fails with %s", cudaGetErrorName(error));
    }
    return call_fail_quietly(error);
}

void call_blame(SiteId site, const char *label)
{
    if (latest_failure && site != NO_SITE)
        finding_label(latest_failure, site, "%s", label);
}

void call_set_cause(Cause cause)
{
    if (latest_failure)
        finding_set_cause(latest_failure, cause);
}

void call_concerns(const void *subject)
{
    if (latest_failure)
        latest_failure->subject = subject;
}

CudaError need_pointer(const void *pointer)
{
    return pointer ? cudaSuccess : call_fail(cudaErrorInvalidValue, "it was given a null pointer");
}

CudaError need_device(int device)
{
    return device == 0 ? cudaSuccess
                       : call_fail(cudaErrorInvalidDevice, "there is no device %d, only device 0", device);
}

EXPORT CudaError cudaPeekAtLastError(void)
{
    return (CudaError)running->last_error;
}

EXPORT CudaError cudaGetLastError(void)
{
    CudaError error = cudaPeekAtLastError();
    running->last_error = cudaSuccess;
    return error;
}

typedef struct {
    bool destroyed;
    SiteId destroyed_at;
} HandleState;

// Far more than a driver can make, so only a loop without end gets there.
enum { MAX_LIVE_HANDLES = 1 << 20 };

static const char *const handle_nouns[] = {"stream", "event",       "graph",        "executable graph",
                                           "node",   "memory pool", "cuBLAS handle"};
static Table handles;
static size_t live_handles[COUNT_OF(handle_nouns)];

void *handle_new(HandleKind kind, size_t size)
{
    if (++live_handles[kind] > MAX_LIVE_HANDLES && kind <= HANDLE_EVENT)
        stop_at_limit(call_site(), "The program has more than %d %ss at once. Is a loop endless?",
                      MAX_LIVE_HANDLES, handle_nouns[kind]);
    void *object = sim_zeroed(size);
    HandleState *handle = sim_zeroed(sizeof *handle);
    *table_slot(&handles, (uintptr_t)object, kind) = handle;
    return object;
}

void handle_destroy(HandleKind kind, const void *handle)
{
    live_handles[kind]--;
    *(HandleState *)table_get(&handles, (uintptr_t)handle, kind) = (HandleState){true, call_site()};
}

void handles_destroy_all(void)
{
    memset(live_handles, 0, sizeof live_handles);
    for (size_t i = 0; i < handles.room; i++) {
        HandleState *handle = handles.slots[i].value;
        if (handle && !handle->destroyed)
            *handle = (HandleState){true, call_site()};
    }
}

bool handle_is_live(HandleKind kind, const void *handle)
{
    const HandleState *known = table_get(&handles, (uintptr_t)handle, kind);
    return known && !known->destroyed;
}

CudaError need_handle(HandleKind kind, const void *handle)
{
    if (handle_is_live(kind, handle))
        return cudaSuccess;
    const HandleState *known = table_get(&handles, (uintptr_t)handle, kind);
    CudaError error = kind <= HANDLE_EVENT ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue;
    call_fail(error, "the %s %s", handle_nouns[kind], known ? "has been destroyed" : "was never created");
    if (known)
        call_blame(known->destroyed_at, "destroyed here");
    return error;
}
