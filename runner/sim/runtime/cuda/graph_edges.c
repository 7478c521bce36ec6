// A graph's edges: adding them, and listing them and the nodes that they join.
#include "sim/report/findings.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/dependent_launch.h"

#include <string.h>

enum { PORT_COMPLETION, PORT_TRIGGER };
enum { EDGE_ORDINARY, EDGE_PROGRAMMATIC };

CudaError graph_edge_set_data(GraphNode *from, GraphNode *to, const EdgeData *data)
{
    if (!data || (data->from_port == PORT_COMPLETION && data->type == EDGE_ORDINARY))
        return cudaSuccess;
    if (!work_can_be_primary(&from->work) || to->work.kind != WORK_KERNEL)
        return call_fail(cudaErrorInvalidValue, "only an edge between two kernels can be programmatic");
    if (data->from_port != PORT_TRIGGER || data->type != EDGE_PROGRAMMATIC)
        stop_unsupported(call_site(), "this kind of graph edge");
    *LIST_ADD(to->primaries) = from;
    return cudaSuccess;
}

// CUDA 13 put the edges' data before their count.
EXPORT CudaError cudaGraphAddDependencies(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                                          size_t fourth, size_t fifth)
{
    ENTER();
    TRY(need_handle(HANDLE_GRAPH, graph));
    size_t count = toolkit_version >= CUDA_13 ? fifth : fourth;
    const EdgeData *data = toolkit_version >= CUDA_13 ? (const EdgeData *)fourth : NULL;
    for (size_t i = 0; i < count; i++) {
        TRY(need_node_of(graph, from[i]));
        TRY(need_node_of(graph, to[i]));
        if (from[i] == to[i] || nodes_include(&to[i]->after, from[i]))
            return call_fail(cudaErrorInvalidValue,
                             "the dependency is there already, or joins a node to itself");
        *LIST_ADD(to[i]->after) = from[i];
        TRY(graph_edge_set_data(from[i], to[i], data ? &data[i] : NULL));
    }
    return cudaSuccess;
}

static CudaError list_nodes(const Graph *graph, bool roots_only, GraphNode **nodes, size_t *count)
{
    TRY(need_handle(HANDLE_GRAPH, graph));
    TRY(need_pointer(count));
    size_t found = 0;
    for (size_t i = 0; i < graph->nodes.count && (!nodes || found < *count); i++) {
        if (roots_only && graph->nodes.items[i]->after.count)
            continue;
        if (nodes)
            nodes[found] = graph->nodes.items[i];
        found++;
    }
    for (size_t i = found; nodes && i < *count; i++)
        nodes[i] = NULL;
    *count = found;
    return cudaSuccess;
}

EXPORT CudaError cudaGraphGetNodes(const Graph *graph, GraphNode **nodes, size_t *count)
{
    ENTER();
    return list_nodes(graph, false, nodes, count);
}

EXPORT CudaError cudaGraphGetRootNodes(const Graph *graph, GraphNode **nodes, size_t *count)
{
    ENTER();
    return list_nodes(graph, true, nodes, count);
}

EXPORT CudaError cudaGraphGetEdges(const Graph *graph, GraphNode **from, GraphNode **to, void *fourth,
                                   size_t *fifth)
{
    ENTER();
    size_t *count = toolkit_version >= CUDA_13 ? fifth : fourth, found = 0;
    TRY(need_handle(HANDLE_GRAPH, graph));
    TRY(need_pointer(count));
    bool lists = from && to;
    for (size_t i = 0; lists && i < *count; i++)
        from[i] = to[i] = NULL;
    EdgeData *data = lists && toolkit_version >= CUDA_13 ? fourth : NULL;
    if (data)
        memset(data, 0, *count * sizeof *data);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        GraphNode *node = graph->nodes.items[i];
        for (size_t k = 0; k < node->after.count && (!lists || found < *count); k++, found++) {
            if (lists)
                from[found] = node->after.items[k], to[found] = node;
            if (data && nodes_include(&node->primaries, node->after.items[k]))
                data[found] = (EdgeData){.from_port = PORT_TRIGGER, .type = EDGE_PROGRAMMATIC};
        }
    }
    *count = found;
    return cudaSuccess;
}
