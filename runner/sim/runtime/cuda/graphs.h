// Graphs, whether built by hand or captured from streams.
#pragma once
#include "sim/runtime/cuda/streams.h"

typedef struct GraphNode {
    struct Graph *graph;
    Work work;
    GraphNodeList after;
    GraphNodeList primaries; // those of `after` whose edges are programmatic
    bool is_disabled;
    struct GraphNode *source; // in a copy of a graph, the node that it was copied from
    Stream *branch;           // in an executable graph
    bool branch_goes_on;      // a later node has taken over the branch
    void *scratch;            // the copy or the task, while its graph is being copied or launched
} GraphNode;

typedef struct Graph {
    GraphNodeList nodes;
    Task *last_launch; // of an executable graph
} Graph;

GraphNode *graph_add(Graph *graph, const Work *work, GraphNode *const *after, size_t after_count);
Graph *graph_copy(const Graph *graph, HandleKind kind);
bool nodes_include(const GraphNodeList *nodes, const GraphNode *node);

CudaError need_node_of(const Graph *graph, const GraphNode *node);
CudaError need_kernel_node(const GraphNode *node);

// What an edge means; all zeros for an ordinary one.
typedef struct {
    uint8_t from_port, to_port, type, reserved[5];
} EdgeData;

// Gives the edge, which is there already, its meaning. `data` may be NULL.
CudaError graph_edge_set_data(GraphNode *from, GraphNode *to, const EdgeData *data);

// The node of an executable graph that was copied from `source`.
CudaError graph_find_copy(Graph *executable, const GraphNode *source, GraphNode **copy);

// Whether the stream can take work: its capture is intact, and it is not the legacy stream during one.
CudaError capture_check_stream(Stream *stream);
CudaError capture_add(Stream *stream, const Work *work);
CudaError capture_record(Stream *stream, CudaEvent *event);
CudaError capture_await(Stream *stream, CudaEvent *event);

// These fail, and invalidate the capture, if one is in the way. A NULL stream stands for the whole device.
CudaError capture_forbid_wait(Stream *stream);
CudaError capture_forbid(Stream *stream, const char *reason);
CudaError capture_forbid_event(CudaEvent *event);
CudaError capture_forbid_unsafe_call(void);
