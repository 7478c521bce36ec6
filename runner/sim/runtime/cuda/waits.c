// The host's waits for device work.
#include "sim/report/findings.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/repeats.h"
#include "sim/runtime/scheduler.h"
#include "sim/schedule/coverage.h"

#include <stdlib.h>

static Task *note_in_journal(const HostWait *wait)
{
    Work work = work_of_call(WORK_HOST_WAIT);
    work.event = (EventWork){wait->event, wait->event ? wait->event->record : NULL};
    Task *entry = journal_add(&work, wait->stream);
    clock_assign(&entry->issued, NULL);
    entry->after = wait->tasks;
    return entry;
}

CudaError host_wait(HostWait wait)
{
    Task *entry = note_in_journal(&wait);
    measures_note_wait(call_site(), false);
    for (size_t i = 0; i < wait.tasks.count; i++)
        task_mark_needed(wait.tasks.items[i]);
    for (size_t i = 0; i < wait.tasks.count; i++) {
        Task *task = wait.tasks.items[i];
        task_await(task, running->call.caller);
        agent_acquire(running->agent, task->done);
    }
    entry->state = TASK_DONE;
    repeats_note_host_turn();
    if (host_is_concurrent)
        scheduler_offer_turn();
    return call_fail_quietly(device_error);
}

CudaError host_wait_for_task(Task *task)
{
    HostWait wait = {.stream = task->stream};
    *LIST_ADD(wait.tasks) = task;
    return host_wait(wait);
}

// The journal keeps one failed query of a loop, as an entry that never got done.
CudaError host_query(HostWait wait)
{
    Task *unfinished = NULL;
    for (size_t i = 0; i < wait.tasks.count; i++)
        if (wait.tasks.items[i]->state != TASK_DONE)
            unfinished = wait.tasks.items[i];
    if (!unfinished)
        return host_wait(wait);
    coverage_note(MATTERS_HOST_POLLING);
    if (unfinished->queries++ == 0)
        note_in_journal(&wait);
    else
        free(wait.tasks.items);
    task_mark_needed(unfinished);
    if (!scheduler_stall_query(unfinished->queries))
        scheduler_poll(POLL_CALL, running->call.caller);
    return cudaErrorNotReady;
}

static CudaError synchronize_device(void)
{
    TRY(capture_forbid_wait(NULL));
    measures_note_wait(call_site(), true);
    return host_wait_for_device();
}

EXPORT CudaError cudaDeviceSynchronize(void)
{
    ENTER();
    return synchronize_device();
}

EXPORT CudaError cudaThreadSynchronize(void)
{
    ENTER();
    return synchronize_device();
}
