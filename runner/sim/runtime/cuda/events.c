#include "sim/report/findings.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/repeats.h"

enum { BLOCKING_SYNC = 1, DISABLE_TIMING = 2, INTERPROCESS = 4, EXTERNAL = 1 };

static CudaError create(CudaEvent **handle, unsigned flags)
{
    TRY(need_pointer(handle));
    if (flags > (BLOCKING_SYNC | DISABLE_TIMING | INTERPROCESS))
        return call_fail(cudaErrorInvalidValue, "%u is not a set of event flags", flags);
    *handle = handle_new(HANDLE_EVENT, sizeof(CudaEvent));
    (*handle)->has_timing = !(flags & DISABLE_TIMING);
    source_name_note(&(*handle)->source_name, (uintptr_t)*handle, call_site());
    return cudaSuccess;
}

EXPORT CudaError cudaEventCreate(CudaEvent **handle)
{
    ENTER();
    return create(handle, 0);
}

EXPORT CudaError cudaEventCreateWithFlags(CudaEvent **handle, unsigned flags)
{
    ENTER();
    return create(handle, flags);
}

EXPORT CudaError cudaEventDestroy(CudaEvent *event)
{
    ENTER();
    TRY(need_handle(HANDLE_EVENT, event));
    handle_destroy(HANDLE_EVENT, event);
    return cudaSuccess;
}

// In a capture, events only draw the graph's edges, unless the program marks them as external.
static CudaError submit(WorkKind kind, CudaEvent *event, void *handle, unsigned flags)
{
    Stream *stream = NULL;
    TRY(stream_find(handle, &stream));
    TRY(need_handle(HANDLE_EVENT, event));
    source_name_note(&event->source_name, (uintptr_t)event, call_site());
    if (flags > EXTERNAL)
        return call_fail(cudaErrorInvalidValue, "%u is not a flag that it takes", flags);
    if (kind == WORK_RECORD && stream->capture && !flags)
        return capture_record(stream, event);
    if (kind == WORK_AWAIT && (stream->capture || event->capture) && !flags)
        return capture_await(stream, event);
    Work work = work_of_call(kind);
    work.event.event = event;
    return stream_submit(stream, &work, NULL);
}

EXPORT CudaError cudaEventRecord(CudaEvent *event, void *stream)
{
    ENTER();
    return submit(WORK_RECORD, event, stream, 0);
}

EXPORT CudaError cudaEventRecordWithFlags(CudaEvent *event, void *stream, unsigned flags)
{
    ENTER();
    return submit(WORK_RECORD, event, stream, flags);
}

EXPORT CudaError cudaStreamWaitEvent(void *stream, CudaEvent *event, unsigned flags)
{
    ENTER();
    return submit(WORK_AWAIT, event, stream, flags);
}

static CudaError wait_on_event(CudaEvent *event, CudaError (*wait)(HostWait))
{
    TRY(need_handle(HANDLE_EVENT, event));
    source_name_note(&event->source_name, (uintptr_t)event, call_site());
    TRY(capture_forbid_event(event));
    TRY(capture_forbid_unsafe_call());
    TaskList tasks = {0};
    if (event->record)
        *LIST_ADD(tasks) = event->record;
    return wait((HostWait){.tasks = tasks, .event = event});
}

EXPORT CudaError cudaEventSynchronize(CudaEvent *event)
{
    ENTER();
    return wait_on_event(event, host_wait);
}

EXPORT CudaError cudaEventQuery(CudaEvent *event)
{
    ENTER();
    return wait_on_event(event, host_query);
}

static CudaError need_timed(CudaEvent *event)
{
    TRY(need_handle(HANDLE_EVENT, event));
    TRY(capture_forbid_event(event));
    if (!event->record)
        return call_fail(cudaErrorInvalidResourceHandle, "one of the events was never recorded");
    if (!event->has_timing)
        return call_fail(cudaErrorInvalidResourceHandle,
                         "one of the events was made with cudaEventDisableTiming");
    return cudaSuccess;
}

static void note_early_timing(void)
{
    Finding *finding = finding_open(KIND_API_ERROR, SEVERITY_NOTE, call_site(), NO_SITE);
    if (!finding)
        return;
    finding_set_message(finding,
                        "cudaEventElapsedTime can return cudaErrorNotReady here, and then it gives no time.");
    finding_set_cause(finding, (Cause){.id = CAUSE_EVENTS_NOT_AWAITED});
    finding_label(finding, call_site(), "asks too early");
}

// Success proves that both events have happened, so it orders as a query does. The time is virtual.
EXPORT CudaError cudaEventElapsedTime(float *milliseconds, CudaEvent *start, CudaEvent *end)
{
    ENTER();
    TRY(need_pointer(milliseconds));
    TRY(need_timed(start));
    TRY(need_timed(end));
    const Task *first = start->record, *last = end->record;
    if (first->state != TASK_DONE || last->state != TASK_DONE) {
        note_early_timing();
        return wait_on_event(first->state != TASK_DONE ? start : end, host_query);
    }
    if (!task_is_covered(first, running->agent->seen) || !task_is_covered(last, running->agent->seen))
        measures_note_wait(call_site(), false);
    agent_acquire(running->agent, first->done);
    agent_acquire(running->agent, last->done);
    repeats_note_host_turn();
    report_set("read_event_time", json_true());
    *milliseconds = (float)((double)(int64_t)(last->end_ns - first->end_ns) / 1e6);
    return cudaSuccess;
}

SAME_AS(cudaEventElapsedTime_v2, cudaEventElapsedTime);
