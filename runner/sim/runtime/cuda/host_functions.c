// A host function may block, so it runs on a thread of ours. It acts as its stream.
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/scheduler.h"

static bool has_work(const void *thread)
{
    return ((const HostThread *)thread)->callback != NULL;
}

static void *serve(void *unused)
{
    (void)unused;
    while (scheduler_wait(&(Wait){has_work, running, NO_DEADLINE, NULL, 0})) {
        Task *task = running->callback;
        const HostWork *work = &task->work.host;
        if (work->callback)
            work->callback(work->stream, device_error, work->data);
        else
            work->function(work->data);
        running->callback = NULL;
        task_finish(task);
        scheduler_note_progress();
        if (settings.schedule == SCHEDULE_REVERSED)
            scheduler_run_device();
    }
    return NULL;
}

static HostThread *idle_thread(void)
{
    for (size_t i = 0; i < live_threads.count; i++)
        if (live_threads.items[i]->runs_callbacks && !live_threads.items[i]->callback)
            return live_threads.items[i];
    return thread_for_callbacks(serve);
}

void host_function_start(Task *task)
{
    HostThread *thread = idle_thread();
    thread->callback = task;
    thread->agent = task->stream->agent;
}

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
