#include "sim/runtime/cuda/streams.h"

#include "sim/report/findings.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/dependent_launch.h"
#include "sim/runtime/players.h"
#include "sim/runtime/scheduler.h"

enum {
    NON_BLOCKING_FLAG = 1,
    LEGACY_HANDLE = 1,
    PER_THREAD_HANDLE = 2,
    GREATEST_PRIORITY = -5,
    QUEUE_DEPTH = 1024,
    MANY_STREAMS = 256,
    CATCH_UP_TURNS = 4096,
};

static LIST(Stream *) streams; // all but the branches of graphs

static void set_up(Stream *stream, StreamKind kind, char *name)
{
    stream->kind = kind;
    stream->name = name;
    stream->agent = agent_for((AgentOwner){.stream = stream});
    if (kind != STREAM_GRAPH_BRANCH)
        *LIST_ADD(streams) = stream;
}

Stream *stream_new(StreamKind kind, char *name)
{
    Stream *stream = sim_zeroed(sizeof *stream);
    set_up(stream, kind, name);
    return stream;
}

static Stream *legacy_stream(void)
{
    static Stream *legacy;
    if (!legacy)
        legacy = stream_new(STREAM_LEGACY, sim_format("the default stream"));
    return legacy;
}

static Stream *own_stream(void)
{
    if (!running->default_stream)
        running->default_stream =
            stream_new(STREAM_PER_THREAD, sim_format("%s's default stream", running->name));
    return running->default_stream;
}

CudaError stream_find(void *handle, Stream **stream)
{
    uintptr_t value = (uintptr_t)handle;
    if (value > PER_THREAD_HANDLE) {
        *stream = handle;
        TRY(need_handle(HANDLE_STREAM, handle));
        source_name_note(&(*stream)->source_name, value, call_site());
        return cudaSuccess;
    }
    *stream = value == PER_THREAD_HANDLE || (value == 0 && running->call.per_thread) ? own_stream()
                                                                                     : legacy_stream();
    return cudaSuccess;
}

Stream *stream_of_handle(void *handle)
{
    uintptr_t value = (uintptr_t)handle;
    if (value <= PER_THREAD_HANDLE)
        return value == PER_THREAD_HANDLE ? own_stream() : legacy_stream();
    for (size_t i = 0; i < streams.count; i++)
        if (streams.items[i] == handle)
            return handle;
    return NULL;
}

static bool is_tied_to_legacy(const Stream *stream)
{
    return stream->kind == STREAM_BLOCKING || stream->kind == STREAM_PER_THREAD;
}

// Anything older than the stream's own last task is already behind that one.
static void add_if_newer(const Stream *stream, const Stream *other, TaskList *tasks)
{
    Task *own = stream_last_task(stream), *last = stream_last_task(other);
    if (last && (!own || last->index > own->index))
        *LIST_ADD(*tasks) = last;
}

void stream_add_implicit_waits(const Stream *stream, TaskList *tasks)
{
    if (is_tied_to_legacy(stream))
        add_if_newer(stream, legacy_stream(), tasks);
    for (size_t i = 0; stream->kind == STREAM_LEGACY && i < streams.count; i++)
        if (is_tied_to_legacy(streams.items[i]))
            add_if_newer(stream, streams.items[i], tasks);
}

Task *stream_queue(Stream *stream, const Work *work, TaskList after)
{
    Task *task = task_queue(stream, work, after);
    if (work->kind == WORK_RECORD) {
        work->event.event->record = task;
        work->event.event->capture = NULL;
    }
    if (work->kind == WORK_AWAIT && work->event.event->record)
        *LIST_ADD(task->after) = task->work.event.record = work->event.event->record;
    return task;
}

void streams_pace(void)
{
    for (unsigned i = 0; i < CATCH_UP_TURNS && tasks_pending() > QUEUE_DEPTH; i++)
        if (tasks_advance() != DEVICE_WORKED) {
            scheduler_yield();
            break;
        }
    scheduler_offer_turn();
}

CudaError stream_submit(Stream *stream, const Work *work, Task **queued)
{
    if (queued)
        *queued = NULL;
    TRY(capture_check_stream(stream));
    if (stream->capture)
        return capture_add(stream, work);
    if (settings.plays_streams)
        players_pause_before_work(work, stream);
    TaskList after = {0};
    stream_add_implicit_waits(stream, &after);
    bool starts_early = work->kind == WORK_KERNEL && work->kernel.options.starts_early;
    Task *primary = starts_early ? dependent_launch_primary(stream) : NULL;
    Task *task = stream_queue(stream, work, after);
    if (primary)
        *LIST_ADD(task->primaries) = primary;
    if (queued)
        *queued = task;
    streams_pace();
    return cudaSuccess;
}

static CudaError create(void **handle, unsigned flags, int priority)
{
    static unsigned made;
    TRY(need_pointer(handle));
    if (flags > NON_BLOCKING_FLAG)
        return call_fail(cudaErrorInvalidValue, "%u is not a stream flag", flags);
    Stream *stream = handle_new(HANDLE_STREAM, sizeof *stream);
    stream->number = ++made;
    stream->priority = priority > 0 ? 0 : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
    set_up(stream, flags ? STREAM_NON_BLOCKING : STREAM_BLOCKING, sim_format("stream %u", made));
    *handle = stream;
    source_name_note(&stream->source_name, (uintptr_t)stream, call_site());
    return cudaSuccess;
}

EXPORT CudaError cudaStreamCreate(void **handle)
{
    ENTER();
    return create(handle, 0, 0);
}

EXPORT CudaError cudaStreamCreateWithFlags(void **handle, unsigned flags)
{
    ENTER();
    return create(handle, flags, 0);
}

EXPORT CudaError cudaStreamCreateWithPriority(void **handle, unsigned flags, int priority)
{
    ENTER();
    return create(handle, flags, priority);
}

EXPORT CudaError cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    ENTER();
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

// Device-wide waits and the legacy stream look at every stream, which a program that makes one for each job
// would pay for.
static void forget_if_spent(const Stream *stream)
{
    const Task *last = stream_last_task(stream);
    if (host_is_concurrent || (last && !task_is_covered(last, running->agent->seen)))
        return;
    size_t at = streams.count - 1;
    while (streams.items[at] != stream)
        at--;
    streams.items[at] = streams.items[--streams.count];
}

EXPORT CudaError cudaStreamDestroy(void *handle)
{
    ENTER();
    if ((uintptr_t)handle <= PER_THREAD_HANDLE)
        return call_fail(cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed");
    TRY(need_handle(HANDLE_STREAM, handle));
    handle_destroy(HANDLE_STREAM, handle);
    if (streams.count > MANY_STREAMS)
        forget_if_spent(handle);
    return cudaSuccess;
}

static CudaError find_to_describe(void *handle, const void *result, Stream **stream)
{
    TRY(need_pointer(result));
    return stream_find(handle, stream);
}

EXPORT CudaError cudaStreamGetFlags(void *handle, unsigned *flags)
{
    ENTER();
    Stream *stream = NULL;
    TRY(find_to_describe(handle, flags, &stream));
    *flags = stream->kind == STREAM_NON_BLOCKING ? NON_BLOCKING_FLAG : 0;
    return cudaSuccess;
}

EXPORT CudaError cudaStreamGetPriority(void *handle, int *priority)
{
    ENTER();
    Stream *stream = NULL;
    TRY(find_to_describe(handle, priority, &stream));
    *priority = stream->priority;
    return cudaSuccess;
}

EXPORT CudaError cudaStreamGetId(void *handle, unsigned long long *id)
{
    ENTER();
    Stream *stream = NULL;
    TRY(find_to_describe(handle, id, &stream));
    *id = stream->agent->id;
    return cudaSuccess;
}

EXPORT CudaError cudaStreamGetDevice(void *handle, int *device)
{
    ENTER();
    Stream *stream = NULL;
    TRY(find_to_describe(handle, device, &stream));
    *device = 0;
    return cudaSuccess;
}

// A stream's attributes are hints about caches and priority.
EXPORT CudaError cudaStreamSetAttribute(void *handle, int attribute, const void *value)
{
    ENTER();
    (void)attribute;
    Stream *stream = NULL;
    return find_to_describe(handle, value, &stream);
}

static CudaError wait_on_stream(void *handle, CudaError (*wait)(HostWait))
{
    Stream *stream = NULL;
    TRY(stream_find(handle, &stream));
    TRY(capture_forbid_wait(stream));
    TRY(capture_forbid_unsafe_call());
    TaskList tasks = {0};
    if (stream->tasks.count)
        *LIST_ADD(tasks) = stream_last_task(stream);
    if (stream->kind == STREAM_LEGACY)
        stream_add_implicit_waits(stream, &tasks);
    return wait((HostWait){.tasks = tasks, .stream = stream});
}

EXPORT CudaError cudaStreamSynchronize(void *handle)
{
    ENTER();
    return wait_on_stream(handle, host_wait);
}

EXPORT CudaError cudaStreamQuery(void *handle)
{
    ENTER();
    return wait_on_stream(handle, host_query);
}

CudaError host_wait_for_device(void)
{
    TaskList tasks = {0};
    for (size_t i = 0; i < streams.count; i++) {
        Task *last = stream_last_task(streams.items[i]);
        if (last && !task_is_covered(last, running->agent->seen))
            *LIST_ADD(tasks) = last;
    }
    return host_wait((HostWait){.tasks = tasks});
}
