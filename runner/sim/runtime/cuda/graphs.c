// Copying, instantiating and launching graphs.
#include "sim/runtime/cuda/graphs.h"

#include "sim/report/findings.h"
#include "sim/runtime/cuda/clusters.h"
#include "sim/runtime/graph_buffers.h"
#include "sim/runtime/scheduler.h"
#include "sim/schedule/coverage.h"

#include <stdio.h>

bool nodes_include(const GraphNodeList *nodes, const GraphNode *node)
{
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == node)
            return true;
    return false;
}

GraphNode *graph_add(Graph *graph, const Work *work, GraphNode *const *after, size_t after_count)
{
    GraphNode *node = handle_new(HANDLE_NODE, sizeof *node);
    node->graph = graph;
    node->work = *work;
    graph_buffers_keep(&node->work);
    for (size_t i = 0; i < after_count; i++)
        *LIST_ADD(node->after) = after[i];
    *LIST_ADD(graph->nodes) = node;
    return node;
}

static bool predecessors_are_copied(const GraphNode *node)
{
    for (size_t i = 0; i < node->after.count; i++)
        if (!node->after.items[i]->scratch)
            return false;
    return true;
}

static void copy_node(Graph *to, GraphNode *node)
{
    GraphNode *copy = graph_add(to, &node->work, node->after.items, node->after.count);
    for (size_t i = 0; i < copy->after.count; i++)
        copy->after.items[i] = copy->after.items[i]->scratch;
    for (size_t i = 0; i < node->primaries.count; i++)
        *LIST_ADD(copy->primaries) = node->primaries.items[i]->scratch;
    if (node->work.kind == WORK_GRAPH)
        copy->work.graph = graph_copy(node->work.graph, HANDLE_GRAPH);
    copy->source = node;
    node->scratch = copy;
}

// In the copy each node comes after all that it follows; nodes on a cycle are left out.
Graph *graph_copy(const Graph *graph, HandleKind kind)
{
    Graph *copy = handle_new(kind, sizeof *copy);
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i]->scratch = NULL;
    for (size_t before = SIZE_MAX; before != copy->nodes.count;) {
        before = copy->nodes.count;
        for (size_t i = 0; i < graph->nodes.count; i++)
            if (!graph->nodes.items[i]->scratch && predecessors_are_copied(graph->nodes.items[i]))
                copy_node(copy, graph->nodes.items[i]);
    }
    return copy;
}

CudaError graph_find_copy(Graph *executable, const GraphNode *source, GraphNode **copy)
{
    for (size_t i = 0; i < executable->nodes.count; i++) {
        *copy = executable->nodes.items[i];
        if ((*copy)->source == source)
            return cudaSuccess;
    }
    return call_fail(cudaErrorInvalidValue, "the node was not part of the graph that this one was made from");
}

static CudaError instantiate(Graph **executable, const Graph *graph)
{
    TRY(need_pointer((void *)executable));
    TRY(need_handle(HANDLE_GRAPH, graph));
    *executable = graph_copy(graph, HANDLE_GRAPH_EXEC);
    if ((*executable)->nodes.count < graph->nodes.count)
        return call_fail(cudaErrorInvalidValue, "the graph's dependencies form a cycle");
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->work.kind == WORK_KERNEL)
            TRY(need_valid_cluster(&graph->nodes.items[i]->work.kernel));
    return cudaSuccess;
}

// Its flags concern launches from the device, priorities and the reuse of addresses.
EXPORT CudaError cudaGraphInstantiate(Graph **executable, const Graph *graph)
{
    ENTER();
    return instantiate(executable, graph);
}

SAME_AS(cudaGraphInstantiateWithFlags, cudaGraphInstantiate);

typedef struct {
    unsigned long long flags;
    void *upload_stream;
    GraphNode *failed_node;
    int result;
} InstantiateParameters;

EXPORT CudaError cudaGraphInstantiateWithParams(Graph **executable, const Graph *graph,
                                                InstantiateParameters *parameters)
{
    ENTER();
    TRY(need_pointer(parameters));
    CudaError error = instantiate(executable, graph);
    parameters->failed_node = NULL;
    parameters->result = error != cudaSuccess;
    return error;
}

// A node carries on the branch of a predecessor if it is the first to ask, which adds no edge.
static Stream *branch_of(GraphNode *node)
{
    static unsigned branches;
    for (size_t i = 0; !node->branch && i < node->after.count; i++) {
        GraphNode *earlier = node->after.items[i];
        if (!earlier->branch_goes_on) {
            earlier->branch_goes_on = true;
            node->branch = earlier->branch;
        }
    }
    if (!node->branch)
        node->branch = stream_new(STREAM_GRAPH_BRANCH, sim_format("graph branch %u", ++branches));
    return node->branch;
}

static TaskList queue_nodes(Graph *graph, Task *start);

static Task *queue_node(GraphNode *node, Task *start)
{
    TaskList after = {0};
    for (size_t i = 0; i < node->after.count; i++)
        *LIST_ADD(after) = node->after.items[i]->scratch;
    if (!after.count)
        *LIST_ADD(after) = start;
    Work mark = {.kind = WORK_MARK, .call = node->work.call, .site = node->work.site};
    graph_buffers_note_launch(&node->work);
    bool is_child = node->work.kind == WORK_GRAPH;
    Task *task = stream_queue(branch_of(node), node->is_disabled || is_child ? &mark : &node->work, after);
    if (is_child)
        task = stream_queue(node->branch, &node->work, queue_nodes(node->work.graph, task));
    task->graph_launched_at = call_site();
    for (size_t i = 0; !node->is_disabled && i < node->primaries.count; i++)
        if (!node->primaries.items[i]->is_disabled)
            *LIST_ADD(task->primaries) = node->primaries.items[i]->scratch;
    // The host's accesses to pageable memory are checked only against copies that have run.
    if (task->work.kind == WORK_COPY && !(task->work.copy.to.allocation && task->work.copy.from.allocation))
        coverage_note(MATTERS_HOST_POLLING);
    return task;
}

// Gives the last task of each branch.
static TaskList queue_nodes(Graph *graph, Task *start)
{
    TaskList ends = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i]->scratch = queue_node(graph->nodes.items[i], start);
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!graph->nodes.items[i]->branch_goes_on)
            *LIST_ADD(ends) = graph->nodes.items[i]->scratch;
    return ends;
}

EXPORT CudaError cudaGraphLaunch(Graph *executable, void *handle)
{
    ENTER();
    Stream *stream = NULL;
    TRY(stream_find(handle, &stream));
    TRY(need_handle(HANDLE_GRAPH_EXEC, executable));
    TRY(capture_check_stream(stream));
    TRY(capture_forbid(stream, "a graph cannot be launched into a capture"));
    scheduler_charge((int64_t)executable->nodes.count * CALL_STEPS, running->call.caller);
    TaskList after = {0};
    stream_add_implicit_waits(stream, &after);
    if (executable->last_launch) // launches of one executable graph never overlap
        *LIST_ADD(after) = executable->last_launch;
    Work start = work_of_call(WORK_MARK), end = work_of_call(WORK_GRAPH);
    TaskList ends = queue_nodes(executable, stream_queue(stream, &start, after));
    executable->last_launch = stream_queue(stream, &end, ends);
    streams_pace();
    return cudaSuccess;
}

EXPORT CudaError cudaGraphUpload(Graph *executable, void *handle)
{
    ENTER();
    Stream *stream = NULL;
    TRY(stream_find(handle, &stream));
    return need_handle(HANDLE_GRAPH_EXEC, executable);
}

static size_t position_of(const GraphNode *node)
{
    size_t position = 0;
    while (node->graph->nodes.items[position] != node)
        position++;
    return position;
}

// Only the graph's shape is drawn.
EXPORT CudaError cudaGraphDebugDotPrint(const Graph *graph, const char *path)
{
    ENTER();
    TRY(need_handle(HANDLE_GRAPH, graph));
    TRY(need_pointer(path));
    FILE *file = fopen(path, "w");
    if (!file)
        return call_fail(cudaErrorInvalidValue, "the file cannot be written");
    fputs("digraph dot {\n", file);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const GraphNode *node = graph->nodes.items[i];
        fprintf(file, "%zu [label=\"%s\"];\n", i, node->work.call);
        for (size_t k = 0; k < node->after.count; k++)
            fprintf(file, "%zu -> %zu;\n", position_of(node->after.items[k]), i);
    }
    fputs("}\n", file);
    fclose(file);
    return cudaSuccess;
}

enum { UPDATED, TOPOLOGY_CHANGED = 2, NODE_TYPE_CHANGED = 3 };

static int compare_shapes(const Graph *old, const Graph *new)
{
    if (old->nodes.count != new->nodes.count)
        return TOPOLOGY_CHANGED;
    for (size_t i = 0; i < old->nodes.count; i++) {
        const GraphNode *a = old->nodes.items[i], *b = new->nodes.items[i];
        if (a->after.count != b->after.count || a->primaries.count != b->primaries.count)
            return TOPOLOGY_CHANGED;
        for (size_t j = 0; j < a->after.count; j++)
            if (position_of(a->after.items[j]) != position_of(b->after.items[j]))
                return TOPOLOGY_CHANGED;
        if (a->work.kind != b->work.kind)
            return NODE_TYPE_CHANGED;
    }
    return UPDATED;
}

typedef struct {
    int result;
    GraphNode *failed_node, *failed_from;
} UpdateResult;

// Programs try an update and instantiate anew if it is refused, so a refusal is an answer and no finding.
EXPORT CudaError cudaGraphExecUpdate(Graph *executable, const Graph *graph, UpdateResult *result)
{
    ENTER();
    TRY(need_handle(HANDLE_GRAPH_EXEC, executable));
    TRY(need_handle(HANDLE_GRAPH, graph));
    TRY(need_pointer(result));
    const Graph *copy = graph_copy(graph, HANDLE_GRAPH);
    *result = (UpdateResult){.result = compare_shapes(executable, copy)};
    if (result->result != UPDATED)
        return call_fail_quietly(cudaErrorGraphExecUpdateFailure);
    for (size_t i = 0; i < copy->nodes.count; i++)
        executable->nodes.items[i]->work = copy->nodes.items[i]->work;
    return cudaSuccess;
}

EXPORT CudaError cudaGraphClone(Graph **clone, const Graph *graph)
{
    ENTER();
    TRY(need_pointer((void *)clone));
    TRY(need_handle(HANDLE_GRAPH, graph));
    *clone = graph_copy(graph, HANDLE_GRAPH);
    return cudaSuccess;
}

EXPORT CudaError cudaGraphNodeFindInClone(GraphNode **copy, const GraphNode *node, Graph *clone)
{
    ENTER();
    TRY(need_pointer((void *)copy));
    TRY(need_handle(HANDLE_GRAPH, clone));
    return graph_find_copy(clone, node, copy);
}

EXPORT CudaError cudaGraphCreate(Graph **graph, unsigned flags)
{
    ENTER();
    TRY(need_pointer((void *)graph));
    if (flags)
        return call_fail(cudaErrorInvalidValue, "its flags must be 0");
    *graph = handle_new(HANDLE_GRAPH, sizeof(Graph));
    return cudaSuccess;
}

EXPORT CudaError cudaGraphDestroy(Graph *graph)
{
    ENTER();
    TRY(need_handle(HANDLE_GRAPH, graph));
    handle_destroy(HANDLE_GRAPH, graph);
    return cudaSuccess;
}

EXPORT CudaError cudaGraphExecDestroy(Graph *executable)
{
    ENTER();
    TRY(need_handle(HANDLE_GRAPH_EXEC, executable));
    handle_destroy(HANDLE_GRAPH_EXEC, executable);
    return cudaSuccess;
}
