// flags: -arch=sm_90
// The host's side of Hopper: dependent launches and cluster launches, in streams and in graphs.
#include "fixtures.h"

#include <cooperative_groups.h>

enum { WAITS = 1, TRIGGERS_FIRST = 2, TRIGGERS_LAST = 4, WAITS_LATE = 8 };

__global__ void step(int *out, const int *in, int flags)
{
    if (flags & TRIGGERS_FIRST)
        cudaTriggerProgrammaticLaunchCompletion();
    if (flags & WAITS)
        cudaGridDependencySynchronize();
    int value = in[threadIdx.x];
    if (flags & WAITS_LATE)
        cudaGridDependencySynchronize();
    out[threadIdx.x] = value + 1;
    if (flags & TRIGGERS_LAST)
        cudaTriggerProgrammaticLaunchCompletion();
}

static void launch_early(cudaStream_t stream, int *out, const int *in, int flags)
{
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {1, N, 0, stream, &early, 1};
    cudaLaunchKernelEx(&config, step, out, in, flags);
}

static void run_graph(cudaGraph_t graph, cudaStream_t stream)
{
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph);
    for (int i = 0; i < 2; i++) cudaGraphLaunch(executable, stream);
}

SCENARIO_AND_FIX(dependent_does_not_wait, "stream-race/no-grid-dependency-wait")
{
    int *a = zeroed_device(), *b = zeroed_device(), *c = zeroed_device();
    cudaStream_t stream = new_stream();
    step<<<1, N, 0, stream>>>(b, a, TRIGGERS_LAST); // !
    launch_early(stream, c, b, fixed ? WAITS : 0);
    REQUIRE(last_of(c) == 2);
}

SCENARIO_AND_FIX(dependent_waits_too_late, "stream-race/no-grid-dependency-wait")
{
    int *a = zeroed_device(), *b = zeroed_device(), *c = zeroed_device();
    step<<<1, N>>>(b, a, 0);
    launch_early(nullptr, c, fixed ? a : b, WAITS_LATE);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(dependent_overwrites_the_input, "stream-race/no-grid-dependency-wait", "may still be reading")
{
    int *a = zeroed_device(), *b = zeroed_device(), *c = zeroed_device();
    step<<<1, N>>>(b, a, fixed ? 0 : TRIGGERS_FIRST);
    launch_early(nullptr, a, c, 0);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(dependent_overtakes_two_kernels, "stream-race/trigger-before-grid-wait")
{
    int *a = zeroed_device(), *b = zeroed_device(), *c = zeroed_device(), *d = zeroed_device();
    step<<<1, N>>>(b, a, TRIGGERS_FIRST);
    launch_early(nullptr, c, b, WAITS | (fixed ? TRIGGERS_LAST : TRIGGERS_FIRST));
    launch_early(nullptr, d, b, WAITS_LATE);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(an_event_without_timing_is_overtaken_too, "stream-race/no-grid-dependency-wait")
{
    int *a = zeroed_device(), *b = zeroed_device();
    cudaStream_t stream = new_stream(), other = new_stream();
    cudaEvent_t between, filled = new_event();
    cudaEventCreateWithFlags(&between, fixed ? cudaEventDefault : cudaEventDisableTiming);
    step<<<1, N, 0, stream>>>(b, b, TRIGGERS_FIRST);
    cudaEventRecord(between, stream);
    launch_early(stream, b, b, 0);
    fill<<<1, N, 0, other>>>(a, 1);
    cudaEventRecord(filled, other);
    cudaStreamWaitEvent(stream, filled);
    launch_early(stream, a, a, 0);
    REQUIRE(last_of(a) == 2);
}

SCENARIO(long_chain_of_dependents, "clean")
{
    int *data = zeroed_device();
    for (int i = 0; i < 500; i++) launch_early(nullptr, data, data, TRIGGERS_FIRST | WAITS);
    add<<<1, N>>>(data, 1);
    REQUIRE(last_of(data) == 501);
}

SCENARIO(only_a_kernel_is_overtaken, "clean")
{
    int *data = zeroed_device();
    cudaMemsetAsync(data, 0, BYTES);
    launch_early(nullptr, data, data, 0);
    cudaDeviceSynchronize();
    launch_early(nullptr, data, data, TRIGGERS_FIRST);
    launch_early(nullptr, data, data, WAITS);
    launch_early(nullptr, data, data, WAITS); // the one before does not trigger
    REQUIRE(last_of(data) == 4);
}

SCENARIO_AND_FIX(captured_dependent_does_not_wait, "stream-race/no-grid-dependency-wait")
{
    int *a = zeroed_device(), *b = zeroed_device();
    cudaStream_t stream = new_stream();
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launch_early(stream, b, a, TRIGGERS_FIRST);
    launch_early(stream, a, b, fixed ? WAITS : 0);
    cudaStreamEndCapture(stream, &graph);
    run_graph(graph, stream);
    REQUIRE(last_of(a) == 4);
}

#if CUDART_VERSION >= 13000
SCENARIO_AND_FIX(programmatic_edge_without_a_wait, "stream-race/no-grid-dependency-wait")
{
    int *data = zeroed_device(), flags = fixed ? WAITS : 0;
    void *arguments[] = {&data, &data, &flags};
    cudaKernelNodeParams kernel = {(void *)step, 1, N, 0, arguments};
    cudaGraph_t graph;
    cudaGraphNode_t nodes[2];
    cudaGraphCreate(&graph, 0);
    for (cudaGraphNode_t &node : nodes) cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
    cudaGraphEdgeData edge = {cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic};
    cudaGraphAddDependencies(graph, nodes, nodes + 1, &edge, 1);
    run_graph(graph, nullptr);
    REQUIRE(last_of(data) == 4);
}
#endif

__global__ void count_cluster(int *out) { out[blockIdx.x] = cooperative_groups::this_cluster().num_blocks(); }

static void launch_clusters(int *out, unsigned blocks, unsigned together)
{
    cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
    shape.val.clusterDim = {together, 1, 1};
    cudaLaunchConfig_t config = {blocks, 1, 0, nullptr, &shape, 1};
    cudaLaunchKernelEx(&config, count_cluster, out);
}

SCENARIO_AND_FIX(grid_ends_in_half_a_cluster, "api-error/grid-not-multiple-of-cluster")
{
    launch_clusters(zeroed_device(), fixed ? 8 : 6, 4);
}

SCENARIO_AND_FIX(cluster_is_not_portable, "api-error/cluster-too-large", "at most 8")
{
    int *sizes = zeroed_device();
    cudaFuncSetAttribute(count_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, fixed);
    launch_clusters(sizes, N, 16);
    REQUIRE(!fixed || last_of(sizes) == 16);
}

SCENARIO(node_keeps_its_cluster, "clean")
{
    int *sizes = zeroed_device();
    void *arguments[] = {&sizes};
    cudaKernelNodeParams kernel = {(void *)count_cluster, 4, 1, 0, arguments};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
    cudaLaunchAttributeValue shape = {};
    shape.clusterDim = {4, 1, 1};
    cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeClusterDimension, &shape);
    kernel.gridDim = N;
    cudaGraphKernelNodeSetParams(node, &kernel);
    run_graph(graph, nullptr);
    REQUIRE(last_of(sizes) == 4);
}

SCENARIO_AND_FIX(looks_up_a_driver_call_that_we_lack, "unsupported", "cuMemCreate")
{
    int (*create)(), (*start)(unsigned);
    cudaGetDriverEntryPointByVersion("cuMemCreate", (void **)&create, 12000, 0);
    cudaGetDriverEntryPointByVersion("cuInit", (void **)&start, 12000, 0);
    REQUIRE((fixed ? start(0) : create()) == 0); // !
}
