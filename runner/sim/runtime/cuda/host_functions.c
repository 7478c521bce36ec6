// The calls that queue a host function.
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/streams.h"

static CudaError submit(HostWork host)
{
    Stream *stream = NULL;
    TRY(stream_find(host.stream, &stream));
    if (!host.function && !host.callback)
        return need_pointer(NULL);
    if (host.callback)
        TRY(capture_forbid(stream, "a graph takes host functions only from cudaLaunchHostFunc"));
    Work work = work_of_call(WORK_HOST_FUNCTION);
    work.host = host;
    return stream_submit(stream, &work, NULL);
}

EXPORT CudaError cudaLaunchHostFunc(void *stream, void (*function)(void *), void *data)
{
    ENTER();
    return submit((HostWork){.function = function, .stream = stream, .data = data});
}

EXPORT CudaError cudaStreamAddCallback(void *stream, void (*callback)(void *, CudaError, void *), void *data,
                                       unsigned flags)
{
    ENTER();
    if (flags)
        return call_fail(cudaErrorInvalidValue, "its flags must be 0");
    return submit((HostWork){.callback = callback, .stream = stream, .data = data});
}
