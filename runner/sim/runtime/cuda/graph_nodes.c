// Building a graph by hand, changing its nodes, and asking about them.
#include "sim/report/findings.h"
#include "sim/runtime/cuda/clusters.h"
#include "sim/runtime/cuda/copies.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/memory_calls.h"
#include "sim/runtime/cuda/modules.h"
#include "sim/runtime/graph_buffers.h"

typedef struct {
    void *function;
    Dim3 grid, block;
    unsigned dynamic_shared;
    void **arguments, **extra;
} KernelParameters;

typedef struct {
    void *to;
    size_t pitch;
    unsigned value, value_size;
    size_t width, height;
} FillParameters;

typedef struct {
    void (*function)(void *);
    void *data;
} HostParameters;

static CudaError describe_kernel(const KernelParameters *given, Work *work)
{
    TRY(need_pointer(given));
    if (given->extra)
        stop_unsupported(call_site(), "kernel arguments packed into `extra`");
    LaunchShape shape = {.grid = given->grid, .block = given->block, .dynamic_shared = given->dynamic_shared};
    return kernel_work(given->function, &shape, given->arguments, work);
}

static CudaError describe_fill(const FillParameters *given, Work *work)
{
    TRY(need_pointer(given));
    if (given->value_size != 1 && given->value_size != 2 && given->value_size != 4)
        return call_fail(cudaErrorInvalidValue, "the element size must be 1, 2 or 4");
    CopyExtent extent = {given->width * given->value_size, given->height, 1};
    return fill_work(place_at(given->to, given->pitch), extent, given->value, given->value_size, work);
}

static CudaError describe_flat_copy(void *to, const void *from, size_t size, CopyDirection direction,
                                    Work *work)
{
    return copy_work(place_at(to, size), place_at(from, size), (CopyExtent){size, 1, 1}, direction, work);
}

static CudaError describe_host(const HostParameters *given, Work *work)
{
    TRY(need_pointer(given));
    if (!given->function)
        return need_pointer(NULL);
    *work = work_of_call(WORK_HOST_FUNCTION);
    work->host = (HostWork){.function = given->function, .data = given->data};
    return cudaSuccess;
}

static CudaError describe_event(WorkKind kind, CudaEvent *event, Work *work)
{
    *work = work_of_call(kind);
    work->event.event = event;
    return need_handle(HANDLE_EVENT, event);
}

static CudaError describe_record(CudaEvent *event, Work *work)
{
    return describe_event(WORK_RECORD, event, work);
}

static CudaError describe_await(CudaEvent *event, Work *work)
{
    return describe_event(WORK_AWAIT, event, work);
}

static CudaError describe_child(const Graph *child, Work *work)
{
    TRY(need_handle(HANDLE_GRAPH, child));
    *work = work_of_call(WORK_GRAPH);
    work->graph = graph_copy(child, HANDLE_GRAPH);
    return cudaSuccess;
}

CudaError need_node_of(const Graph *graph, const GraphNode *node)
{
    TRY(need_handle(HANDLE_NODE, node));
    return node->graph == graph ? cudaSuccess
                                : call_fail(cudaErrorInvalidValue, "a node belongs to another graph");
}

CudaError need_kernel_node(const GraphNode *node)
{
    TRY(need_handle(HANDLE_NODE, node));
    if (node->work.kind == WORK_ROUTINE)
        stop_unsupported(call_site(), "looking into the node of a library's kernel");
    return node->work.kind == WORK_KERNEL ? cudaSuccess
                                          : call_fail(cudaErrorInvalidValue, "the node is not a kernel");
}

static CudaError add(GraphNode **node, Graph *graph, GraphNode *const *after, size_t after_count,
                     const Work *work)
{
    TRY(need_pointer((void *)node));
    TRY(need_handle(HANDLE_GRAPH, graph));
    if (after_count)
        TRY(need_pointer((const void *)after));
    for (size_t i = 0; i < after_count; i++)
        TRY(need_node_of(graph, after[i]));
    *node = graph_add(graph, work, after, after_count);
    return cudaSuccess;
}

static CudaError set(GraphNode *node, Work *work)
{
    TRY(need_handle(HANDLE_NODE, node));
    if (node->work.kind != work->kind && node->work.kind != WORK_MARK && work->kind != WORK_MARK)
        return call_fail(cudaErrorInvalidValue, "the node is of another type");
    if (node->work.kind == WORK_KERNEL)
        work->kernel.options = node->work.kernel.options;
    node->work = *work;
    graph_buffers_keep(&node->work);
    return cudaSuccess;
}

static CudaError set_in_executable(Graph *executable, const GraphNode *node, Work *work)
{
    GraphNode *copy = NULL;
    TRY(need_handle(HANDLE_GRAPH_EXEC, executable));
    TRY(graph_find_copy(executable, node, &copy));
    TRY(set(copy, work));
    return work->kind == WORK_KERNEL ? need_valid_cluster(&work->kernel) : cudaSuccess;
}

// Each type of node has a call that adds one, one that changes it, and one that changes its executable copy.
#define NODE_CALLS(add_name, set_name, executable_set_name, Given, describe)                                 \
    EXPORT CudaError add_name(GraphNode **node, Graph *graph, GraphNode *const *after, size_t after_count,   \
                              Given given)                                                                   \
    {                                                                                                        \
        ENTER();                                                                                             \
        Work work;                                                                                           \
        TRY(describe(given, &work));                                                                         \
        return add(node, graph, after, after_count, &work);                                                  \
    }                                                                                                        \
    EXPORT CudaError set_name(GraphNode *node, Given given)                                                  \
    {                                                                                                        \
        ENTER();                                                                                             \
        Work work;                                                                                           \
        TRY(describe(given, &work));                                                                         \
        return set(node, &work);                                                                             \
    }                                                                                                        \
    EXPORT CudaError executable_set_name(Graph *executable, const GraphNode *node, Given given)              \
    {                                                                                                        \
        ENTER();                                                                                             \
        Work work;                                                                                           \
        TRY(describe(given, &work));                                                                         \
        return set_in_executable(executable, node, &work);                                                   \
    }

NODE_CALLS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams,
           const KernelParameters *, describe_kernel)
NODE_CALLS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams,
           const Copy3D *, copy_work_3d)
NODE_CALLS(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams,
           const FillParameters *, describe_fill)
NODE_CALLS(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
           const HostParameters *, describe_host)
NODE_CALLS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
           cudaGraphExecEventRecordNodeSetEvent, CudaEvent *, describe_record)
NODE_CALLS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent,
           CudaEvent *, describe_await)

EXPORT CudaError cudaGraphAddChildGraphNode(GraphNode **node, Graph *graph, GraphNode *const *after,
                                            size_t after_count, const Graph *child)
{
    ENTER();
    Work work;
    TRY(describe_child(child, &work));
    return add(node, graph, after, after_count, &work);
}

typedef struct {
    char pool_properties[88];
    const void *access;
    size_t access_count, size;
    void *result;
} AllocationParameters;

EXPORT CudaError cudaGraphAddMemAllocNode(GraphNode **node, Graph *graph, GraphNode *const *after,
                                          size_t after_count, AllocationParameters *given)
{
    ENTER();
    Work work;
    TRY(need_pointer(given));
    TRY(allocation_work(&given->result, given->size, NULL, true, &work));
    return add(node, graph, after, after_count, &work);
}

EXPORT CudaError cudaGraphAddMemFreeNode(GraphNode **node, Graph *graph, GraphNode *const *after,
                                         size_t after_count, void *pointer)
{
    ENTER();
    Work work;
    TRY(checked_free_work(pointer, true, &work));
    return add(node, graph, after, after_count, &work);
}

EXPORT CudaError cudaGraphAddEmptyNode(GraphNode **node, Graph *graph, GraphNode *const *after,
                                       size_t after_count)
{
    ENTER();
    Work work = work_of_call(WORK_MARK);
    return add(node, graph, after, after_count, &work);
}

EXPORT CudaError cudaGraphAddMemcpyNode1D(GraphNode **node, Graph *graph, GraphNode *const *after,
                                          size_t after_count, void *to, const void *from, size_t size,
                                          CopyDirection direction)
{
    ENTER();
    Work work;
    TRY(describe_flat_copy(to, from, size, direction, &work));
    return add(node, graph, after, after_count, &work);
}

EXPORT CudaError cudaGraphExecMemcpyNodeSetParams1D(Graph *executable, const GraphNode *node, void *to,
                                                    const void *from, size_t size, CopyDirection direction)
{
    ENTER();
    Work work;
    TRY(describe_flat_copy(to, from, size, direction, &work));
    return set_in_executable(executable, node, &work);
}

EXPORT CudaError cudaGraphMemcpyNodeSetParams1D(GraphNode *node, void *to, const void *from, size_t size,
                                                CopyDirection direction)
{
    ENTER();
    Work work;
    TRY(describe_flat_copy(to, from, size, direction, &work));
    return set(node, &work);
}

EXPORT CudaError cudaGraphAddMemcpyNodeToSymbol(GraphNode **node, Graph *graph, GraphNode *const *after,
                                                size_t after_count, const void *symbol, const void *from,
                                                size_t size, size_t offset, CopyDirection direction)
{
    ENTER();
    Work work;
    CopyEnd to;
    TRY(symbol_place(symbol, offset, size, &to));
    TRY(copy_work(to, place_at(from, size), (CopyExtent){size, 1, 1}, direction, &work));
    return add(node, graph, after, after_count, &work);
}

EXPORT CudaError cudaGraphAddMemcpyNodeFromSymbol(GraphNode **node, Graph *graph, GraphNode *const *after,
                                                  size_t after_count, void *to, const void *symbol,
                                                  size_t size, size_t offset, CopyDirection direction)
{
    ENTER();
    Work work;
    CopyEnd from;
    TRY(symbol_place(symbol, offset, size, &from));
    TRY(copy_work(place_at(to, size), from, (CopyExtent){size, 1, 1}, direction, &work));
    return add(node, graph, after, after_count, &work);
}

enum {
    NODE_KERNEL,
    NODE_COPY,
    NODE_FILL,
    NODE_HOST,
    NODE_GRAPH,
    NODE_EMPTY,
    NODE_AWAIT,
    NODE_RECORD,
    NODE_ALLOCATE = 10,
    NODE_FREE
};

typedef struct {
    int type, reserved[3];
    union {
        KernelParameters kernel;
        struct {
            int flags[4];
            Copy3D parameters;
        } copy;
        FillParameters fill;
        HostParameters host;
        AllocationParameters allocation;
        void *handle;
    };
} NodeParameters;

static CudaError describe_any(NodeParameters *given, Work *work)
{
    TRY(need_pointer(given));
    switch (given->type) {
    case NODE_KERNEL:
        return describe_kernel(&given->kernel, work);
    case NODE_COPY:
        return copy_work_3d(&given->copy.parameters, work);
    case NODE_FILL:
        return describe_fill(&given->fill, work);
    case NODE_HOST:
        return describe_host(&given->host, work);
    case NODE_GRAPH:
        return describe_child(given->handle, work);
    case NODE_EMPTY:
        *work = work_of_call(WORK_MARK);
        return cudaSuccess;
    case NODE_AWAIT:
        return describe_await(given->handle, work);
    case NODE_RECORD:
        return describe_record(given->handle, work);
    case NODE_ALLOCATE:
        return allocation_work(&given->allocation.result, given->allocation.size, NULL, true, work);
    case NODE_FREE:
        return checked_free_work(given->handle, true, work);
    default:
        stop_unsupported(call_site(), "conditional and semaphore nodes in graphs");
    }
}

// CUDA 13 put the edges' data before their count.
EXPORT CudaError cudaGraphAddNode(GraphNode **node, Graph *graph, GraphNode *const *after, size_t fourth,
                                  size_t fifth, NodeParameters *sixth)
{
    ENTER();
    bool has_data = toolkit_version >= CUDA_13;
    const EdgeData *data = has_data ? (const EdgeData *)fourth : NULL;
    Work work;
    TRY(describe_any(has_data ? sixth : (NodeParameters *)fifth, &work));
    TRY(add(node, graph, after, has_data ? fifth : fourth, &work));
    for (size_t i = 0; data && i < fifth; i++)
        TRY(graph_edge_set_data(after[i], *node, &data[i]));
    return cudaSuccess;
}

EXPORT CudaError cudaGraphKernelNodeGetParams(const GraphNode *node, KernelParameters *result)
{
    ENTER();
    TRY(need_kernel_node(node));
    TRY(need_pointer(result));
    const KernelWork *work = &node->work.kernel;
    const PtxFunction *function = work->kernel->function;
    void **arguments = (void **)sim_zeroed((function->parameter_count + 1) * sizeof *arguments);
    for (size_t i = 0; i < function->parameter_count; i++)
        arguments[i] = work->parameters + function->parameters[i].offset;
    *result = (KernelParameters){(void *)work->kernel->host_function, work->grid, work->block,
                                 (unsigned)work->dynamic_shared,      arguments,  NULL};
    return cudaSuccess;
}

EXPORT CudaError cudaGraphNodeSetEnabled(Graph *executable, const GraphNode *node, unsigned is_enabled)
{
    ENTER();
    GraphNode *copy = NULL;
    TRY(need_handle(HANDLE_GRAPH_EXEC, executable));
    TRY(graph_find_copy(executable, node, &copy));
    copy->is_disabled = !is_enabled;
    return cudaSuccess;
}

EXPORT CudaError cudaGraphNodeGetType(const GraphNode *node, int *type)
{
    static const int types[] = {
        [WORK_KERNEL] = NODE_KERNEL,      [WORK_COPY] = NODE_COPY,      [WORK_FILL] = NODE_FILL,
        [WORK_HOST_FUNCTION] = NODE_HOST, [WORK_GRAPH] = NODE_GRAPH,    [WORK_MARK] = NODE_EMPTY,
        [WORK_AWAIT] = NODE_AWAIT,        [WORK_RECORD] = NODE_RECORD,  [WORK_ALLOCATE] = NODE_ALLOCATE,
        [WORK_FREE] = NODE_FREE,          [WORK_ROUTINE] = NODE_KERNEL,
    };
    ENTER();
    TRY(need_handle(HANDLE_NODE, node));
    TRY(need_pointer(type));
    *type = types[node->work.kind];
    return cudaSuccess;
}
