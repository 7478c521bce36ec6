// Carries out kernels, host functions, and stream-ordered allocations and frees.
#include "sim/exec/launch.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/dependent_launch.h"
#include "sim/runtime/overlap.h"
#include "sim/runtime/scheduler.h"

#include <string.h>

Launch *kernel_start(Task *task)
{
    const KernelWork *work = &task->work.kernel;
    Dim3 cluster = cluster_size(work);
    allocations_prepare_for(task);
    return launch_start(&(LaunchRequest){
        .kernel = work->kernel->function,
        .grid = {work->grid.x, work->grid.y, work->grid.z},
        .block = {work->block.x, work->block.y, work->block.z},
        .cluster = {cluster.x, cluster.y, cluster.z},
        .dynamic_shared = work->dynamic_shared,
        .parameters = work->parameters,
        .cooperative = work->options.cooperative,
        .agent = task->agent,
        .prerequisites = task->prerequisites,
    });
}

void kernel_note_use(Task *task, const AllocationUse *use)
{
    allocation_note_user(use->allocation, task);
    if (use->reads)
        overlap_note_use(task, use->allocation, false);
    if (use->writes)
        overlap_note_use(task, use->allocation, true);
}

void kernel_end(Task *task)
{
    const AllocationUse *use = NULL;
    for (size_t i = 0; (use = launch_use(task->launch, i)); i++)
        kernel_note_use(task, use);
    dependent_launch_end(task);
    launch_free(task->launch);
    task->launch = NULL;
}

// CUDA may run all host functions on one thread, so one that waits for another can hang. We always do.
static struct {
    HostThread *thread;
    TaskList ready;
    size_t begun; // how many of them
} host_functions;

bool host_function_waits_its_turn(void)
{
    return host_functions.begun < host_functions.ready.count;
}

static void begin_next_host_function(void)
{
    HostThread *thread = host_functions.thread;
    if (thread->callback || !host_function_waits_its_turn())
        return;
    thread->callback = host_functions.ready.items[host_functions.begun++];
    thread->agent = thread->callback->stream->agent;
}

static bool has_work(const void *thread)
{
    return ((const HostThread *)thread)->callback != NULL;
}

// A host function may block, so it runs on a thread of ours. It acts as its stream.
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
        begin_next_host_function();
        scheduler_note_progress();
        scheduler_offer_device_turns();
    }
    return NULL;
}

void host_function_start(Task *task)
{
    if (!host_functions.thread)
        host_functions.thread = thread_for_callbacks(serve);
    *LIST_ADD(host_functions.ready) = task;
    begin_next_host_function();
}

void allocation_task_run(Task *task)
{
    Allocation *allocation = task->work.allocation;
    if (allocation->freed)
        return;
    agent_access(task->stream->agent, allocation, 0, allocation->size, true, task->work.site);
    if (task->graph_launched_at != NO_SITE) {
        // A graph gets the same address at each launch, and never the same contents.
        memset(allocation->defined, 0, allocation->size);
        memset(allocation->origins, 0, (allocation->size + 3) / 4 * sizeof(Origin));
    } else if (task->work.kind == WORK_FREE && !allocation_state(allocation)->belongs_to_graph) {
        allocation_release(allocation, task->work.site);
    }
}
