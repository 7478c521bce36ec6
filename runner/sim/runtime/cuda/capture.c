// Stream capture: work that is given to a capturing stream becomes a graph's node and does not run.
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/dependent_launch.h"

enum { MODE_GLOBAL, MODE_THREAD_LOCAL, MODE_RELAXED };
enum { STATUS_NONE, STATUS_ACTIVE, STATUS_INVALIDATED };

typedef struct Capture {
    unsigned long long id;
    Graph *graph;
    LIST(Stream *) streams; // the first began it
    HostThread *thread;
    int mode;
    SiteId begun_at;
    bool is_invalidated, has_ended;
} Capture;

static LIST(Capture *) captures; // in progress

static CudaError invalidate(Capture *capture, CudaError error, const char *reason)
{
    capture->is_invalidated = true;
    call_fail(error, "%s", reason);
    call_set_cause((Cause){CAUSE_CALL_DURING_CAPTURE, .call = running->call.name});
    call_blame(capture->begun_at, "the capture begins here");
    return error;
}

static Capture *capture_tied_to_legacy(void)
{
    for (size_t i = 0; i < captures.count; i++)
        for (size_t j = 0; j < captures.items[i]->streams.count; j++)
            if (captures.items[i]->streams.items[j]->kind != STREAM_NON_BLOCKING)
                return captures.items[i];
    return NULL;
}

CudaError capture_check_stream(Stream *stream)
{
    if (stream->capture && stream->capture->is_invalidated)
        return call_fail_quietly(cudaErrorStreamCaptureInvalidated);
    Capture *tied = stream->kind == STREAM_LEGACY ? capture_tied_to_legacy() : NULL;
    if (tied)
        return invalidate(
            tied, cudaErrorStreamCaptureImplicit,
            "it uses the default stream, which is tied to a blocking stream that is being captured");
    return cudaSuccess;
}

CudaError capture_forbid_wait(Stream *stream)
{
    Capture *capture = stream ? stream->capture : captures.count ? captures.items[0] : NULL;
    if (capture)
        return invalidate(
            capture, cudaErrorStreamCaptureUnsupported,
            "captured work does not run until its graph is launched, so the host cannot wait for it");
    return stream ? capture_check_stream(stream) : cudaSuccess;
}

CudaError capture_forbid(Stream *stream, const char *reason)
{
    return stream->capture ? invalidate(stream->capture, cudaErrorStreamCaptureUnsupported, reason)
                           : cudaSuccess;
}

CudaError capture_forbid_event(CudaEvent *event)
{
    if (!event->capture)
        return cudaSuccess;
    return invalidate(event->capture,
                      event->capture->has_ended ? cudaErrorInvalidValue : cudaErrorCapturedEvent,
                      "the event was last recorded in a capture, where it is only an edge of the graph");
}

CudaError capture_forbid_unsafe_call(void)
{
    for (size_t i = 0; running->capture_mode != MODE_RELAXED && i < captures.count; i++) {
        Capture *capture = captures.items[i];
        if (capture->thread == running ? capture->mode != MODE_RELAXED
                                       : capture->mode == MODE_GLOBAL && running->capture_mode == MODE_GLOBAL)
            return invalidate(capture, cudaErrorStreamCaptureUnsupported,
                              "it cannot become part of a graph, and a stream is being captured");
    }
    return cudaSuccess;
}

CudaError capture_add(Stream *stream, const Work *work)
{
    GraphNode *node = graph_add(stream->capture->graph, work, stream->frontier.items, stream->frontier.count);
    if (work->kind == WORK_KERNEL && work->kernel.options.starts_early && stream->last_captured &&
        work_can_be_primary(&stream->last_captured->work))
        *LIST_ADD(node->primaries) = stream->last_captured;
    stream->last_captured = node;
    stream->frontier.count = 0;
    *LIST_ADD(stream->frontier) = node;
    return cudaSuccess;
}

static void add_missing(GraphNodeList *to, const GraphNodeList *from)
{
    for (size_t i = 0; i < from->count; i++)
        if (!nodes_include(to, from->items[i]))
            *LIST_ADD(*to) = from->items[i];
}

CudaError capture_record(Stream *stream, CudaEvent *event)
{
    TRY(capture_check_stream(stream));
    event->capture = stream->capture;
    event->frontier.count = 0;
    add_missing(&event->frontier, &stream->frontier);
    return cudaSuccess;
}

static void join(Capture *capture, Stream *stream)
{
    stream->capture = capture;
    stream->last_captured = NULL;
    stream->frontier.count = 0;
    *LIST_ADD(capture->streams) = stream;
}

CudaError capture_await(Stream *stream, CudaEvent *event)
{
    Capture *capture = event->capture;
    TRY(capture_check_stream(stream));
    if (!capture && !event->record)
        return cudaSuccess;
    if (!capture)
        return invalidate(
            stream->capture, cudaErrorStreamCaptureIsolation,
            "a stream that is being captured cannot wait for an event from outside the capture");
    if (capture->has_ended)
        return capture_forbid_event(event);
    if (stream->kind == STREAM_LEGACY)
        return invalidate(capture, cudaErrorStreamCaptureImplicit,
                          "the default stream cannot take part in a capture");
    if (stream->capture && stream->capture != capture)
        return invalidate(stream->capture, cudaErrorStreamCaptureMerge,
                          "the event belongs to another capture");
    if (!stream->capture)
        join(capture, stream);
    add_missing(&stream->frontier, &event->frontier);
    return cudaSuccess;
}

EXPORT CudaError cudaStreamBeginCapture(void *handle, int mode)
{
    static unsigned long long begun;
    ENTER();
    Stream *stream = NULL;
    TRY(stream_find(handle, &stream));
    if (stream->kind == STREAM_LEGACY)
        return call_fail(cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured");
    if (stream->capture)
        return call_fail(cudaErrorIllegalState, "the stream is being captured already");
    Capture *capture = sim_zeroed(sizeof *capture);
    *capture = (Capture){.id = ++begun, .thread = running, .mode = mode, .begun_at = call_site()};
    capture->graph = handle_new(HANDLE_GRAPH, sizeof(Graph));
    join(capture, stream);
    *LIST_ADD(captures) = capture;
    return cudaSuccess;
}

// The last node that the first stream's frontier does not follow. Nodes come after all that they follow.
static const GraphNode *unjoined_node(const Capture *capture)
{
    const GraphNodeList *nodes = &capture->graph->nodes, *frontier = &capture->streams.items[0]->frontier;
    for (size_t i = 0; i < nodes->count; i++)
        nodes->items[i]->scratch = NULL;
    for (size_t i = 0; i < frontier->count; i++)
        frontier->items[i]->scratch = frontier->items[i];
    for (size_t i = nodes->count; i-- > 0;) {
        GraphNode *node = nodes->items[i];
        if (!node->scratch)
            return node;
        for (size_t j = 0; j < node->after.count; j++)
            node->after.items[j]->scratch = node;
    }
    return NULL;
}

static void end(Capture *capture)
{
    capture->has_ended = true;
    for (size_t i = 0; i < capture->streams.count; i++)
        capture->streams.items[i]->capture = NULL;
    for (size_t i = 0; i < captures.count; i++)
        if (captures.items[i] == capture)
            captures.items[i] = captures.items[--captures.count];
}

EXPORT CudaError cudaStreamEndCapture(void *handle, Graph **graph)
{
    ENTER();
    Stream *stream = NULL;
    TRY(stream_find(handle, &stream));
    TRY(need_pointer((void *)graph));
    *graph = NULL;
    Capture *capture = stream->capture;
    if (!capture)
        return call_fail(cudaErrorIllegalState, "the stream is not being captured");
    if (capture->streams.items[0] != stream)
        return invalidate(capture, cudaErrorStreamCaptureUnmatched,
                          "a capture must end in the stream where it began");
    if (capture->thread != running && capture->mode != MODE_RELAXED)
        return invalidate(capture, cudaErrorStreamCaptureWrongThread,
                          "a capture must end in the thread that began it");
    end(capture);
    if (capture->is_invalidated)
        return call_fail_quietly(cudaErrorStreamCaptureInvalidated);
    const GraphNode *unjoined = unjoined_node(capture);
    if (unjoined) {
        call_fail(cudaErrorStreamCaptureUnjoined,
                  "work was forked onto another stream and never joined back with an event");
        call_set_cause((Cause){.id = CAUSE_CAPTURE_NOT_JOINED});
        call_blame(unjoined->work.site, "the first stream never waits for this");
        return cudaErrorStreamCaptureUnjoined;
    }
    *graph = capture->graph;
    return cudaSuccess;
}

static CudaError describe(void *handle, int *status, Stream **stream)
{
    TRY(stream_find(handle, stream));
    TRY(need_pointer(status));
    // Libraries ask in order to find out, so this answer is no finding.
    if ((*stream)->kind == STREAM_LEGACY && capture_tied_to_legacy())
        return call_fail_quietly(cudaErrorStreamCaptureImplicit);
    const Capture *capture = (*stream)->capture;
    *status = !capture ? STATUS_NONE : capture->is_invalidated ? STATUS_INVALIDATED : STATUS_ACTIVE;
    return cudaSuccess;
}

EXPORT CudaError cudaStreamIsCapturing(void *handle, int *status)
{
    ENTER();
    Stream *stream = NULL;
    return describe(handle, status, &stream);
}

static CudaError give_details(void *handle, int *status, unsigned long long *id, Graph **graph,
                              GraphNode ***frontier, size_t *frontier_count)
{
    Stream *stream = NULL;
    TRY(describe(handle, status, &stream));
    if (*status != STATUS_ACTIVE)
        return cudaSuccess;
    if (id)
        *id = stream->capture->id;
    if (graph)
        *graph = stream->capture->graph;
    if (frontier)
        *frontier = stream->frontier.items;
    if (frontier_count)
        *frontier_count = stream->frontier.count;
    return cudaSuccess;
}

EXPORT CudaError cudaStreamGetCaptureInfo_v2(void *handle, int *status, unsigned long long *id, Graph **graph,
                                             GraphNode ***frontier, size_t *frontier_count)
{
    ENTER();
    return give_details(handle, status, id, graph, frontier, frontier_count);
}

EXPORT CudaError cudaStreamGetCaptureInfo(void *handle, int *status, unsigned long long *id, Graph **graph,
                                          GraphNode ***frontier, void **edge_data, size_t *frontier_count)
{
    ENTER();
    if (edge_data)
        *edge_data = NULL;
    return give_details(handle, status, id, graph, frontier, frontier_count);
}

EXPORT CudaError cudaThreadExchangeStreamCaptureMode(int *mode)
{
    ENTER();
    TRY(need_pointer(mode));
    int old = running->capture_mode;
    running->capture_mode = *mode;
    *mode = old;
    return cudaSuccess;
}
