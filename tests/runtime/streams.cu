// The edges between streams, events and the host, each with and without what makes it.
#include "fixtures.h"

#include <cuda/atomic>
#include <array>
#include <memory>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

SCENARIO_AND_FIX(launch_does_not_wait, "host-race/host-does-not-wait", "never waits")
{
    int *data = zeroed_pinned();
    fill<<<1, N>>>(data, 1); // !
    if (fixed)
        cudaStreamSynchronize(nullptr);
    REQUIRE(data[3] == 1); // !
}

SCENARIO_AND_FIX(sleeping_is_no_wait, "host-race", "never waits")
{
    int *data = zeroed_pinned();
    fill<<<1, N>>>(data, 1);
    fixed ? cudaDeviceSynchronize() : sleep(100);
    REQUIRE(data[3] == 1); // !
}

SCENARIO_AND_FIX(waits_on_another_stream, "host-race/waited-for-other-stream", "The host waited on stream `idle`")
{
    int *data = zeroed_pinned();
    cudaStream_t used = new_stream(), idle = new_stream();
    fill<<<1, N, 0, used>>>(data, 1);
    cudaStreamSynchronize(fixed ? used : idle); // !
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(legacy_wait_covers_blocking_streams_only, "host-race/waited-for-default-stream", "non-blocking")
{
    int *data = zeroed_pinned();
    fill<<<1, N, 0, new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking)>>>(data, 1);
    cudaStreamSynchronize(nullptr);
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(idle_blocking_stream_does_not_wait_for_legacy, "host-race/waited-for-other-stream", "waited on `stream`")
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream(cudaStreamDefault);
    fill<<<1, N>>>(data, 1);
    if (fixed)
        cudaEventRecord(new_event(), stream);
    cudaStreamSynchronize(stream);
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(legacy_work_joins_blocking_streams, "stream-race/streams-not-ordered", "Different streams")
{
    int *data = zeroed_device();
    fill<<<1, N, 0, new_stream(cudaStreamDefault)>>>(data, 1); // !
    if (fixed)
        cudaEventRecord(new_event(), nullptr);
    add<<<1, N, 0, new_stream(cudaStreamDefault)>>>(data, 1); // !
    REQUIRE(last_of(data) == 2);
}

SCENARIO_AND_FIX(per_thread_stream_is_tied_to_legacy_only, "stream-race/per-thread-default-stream", "per-thread")
{
    int *data = zeroed_device();
    fill<<<1, N, 0, cudaStreamPerThread>>>(data, 1);
    add<<<1, N, 0, fixed ? cudaStreamLegacy : new_stream(cudaStreamDefault)>>>(data, 1);
    REQUIRE(last_of(data) == 2);
}

SCENARIO_AND_FIX(event_recorded_too_early, "stream-race/event-recorded-too-early", "recorded before kernel fill")
{
    int *data = zeroed_device();
    cudaStream_t first = new_stream(), second = new_stream();
    cudaEvent_t event = new_event();
    cudaEventRecord(event, first);
    fill<<<1, N, 0, first>>>(data, 1);
    if (fixed)
        cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event); // !
    add<<<1, N, 0, second>>>(data, 1);
    REQUIRE(last_of(data) == 2);
}

SCENARIO_AND_FIX(wait_before_record, "stream-race/wait-before-record", "before event `event` was recorded")
{
    int *data = zeroed_device();
    cudaStream_t first = new_stream(), second = new_stream();
    cudaEvent_t event = new_event();
    fill<<<1, N, 0, first>>>(data, 1);
    cudaStreamWaitEvent(second, event);
    cudaEventRecord(event, first);
    if (fixed)
        cudaStreamWaitEvent(second, event);
    add<<<1, N, 0, second>>>(data, 1);
    REQUIRE(last_of(data) == 2);
}

SCENARIO_AND_FIX(event_in_another_stream, "host-race/event-in-other-stream", "recorded in the default stream")
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream();
    cudaEvent_t event = new_event();
    fill<<<1, N, 0, stream>>>(data, 1);
    cudaEventRecord(event, fixed ? stream : nullptr);
    cudaEventSynchronize(event);
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(stream_wait_does_not_hold_the_host, "host-race", "may still be writing")
{
    int *data = zeroed_pinned();
    cudaStream_t first = new_stream(), second = new_stream();
    cudaEvent_t event = new_event();
    fill<<<1, N, 0, first>>>(data, 1);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    if (fixed)
        cudaStreamSynchronize(second);
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(one_query_is_no_wait, "host-race/query-not-ready", "cudaErrorNotReady")
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(data, 1);
    while (cudaStreamQuery(stream) != cudaSuccess && fixed) {
    }
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(pinned_source_reused, "host-race/buffer-reused-in-flight", "may still be reading")
{
    int *source = zeroed_pinned(), *data = zeroed_device();
    cudaStream_t stream = new_stream();
    cudaMemcpyAsync(data, source, BYTES, cudaMemcpyHostToDevice, stream); // !
    if (fixed)
        cudaStreamSynchronize(stream);
    source[N - 1] = 7; // !
    REQUIRE(last_of(data) == 0);
}

SCENARIO(pageable_source_is_free_at_once, "clean")
{
    int source[N] = {}, *data = zeroed_device();
    source[N - 1] = 5;
    cudaMemcpyAsync(data, source, BYTES, cudaMemcpyHostToDevice, new_stream());
    source[N - 1] = 7;
    REQUIRE(last_of(data) == 5);
}

SCENARIO_AND_FIX(pageable_upload_may_be_pending, "stream-race/non-blocking-stream", "before the data has reached the device")
{
    int pageable[N] = {}, *pinned = zeroed_pinned(), *data = zeroed_device();
    cudaMemcpy(data, fixed ? pinned : pageable, BYTES, cudaMemcpyHostToDevice); // !
    add<<<1, N, 0, new_stream()>>>(data, 1);
    REQUIRE(last_of(data) == 1);
}

SCENARIO_AND_FIX(device_copy_does_not_wait, "stream-race", "within the device")
{
    int *from = zeroed_device(), *to = zeroed_device();
    cudaMemcpy(to, from, BYTES, cudaMemcpyDeviceToDevice);
    add<<<1, N, 0, new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking)>>>(to, 1);
    REQUIRE(last_of(to) == 1);
}

SCENARIO_AND_FIX(only_plain_memset_of_managed_memory_waits, "host-race", "never waits")
{
    int *data;
    cudaMallocManaged(&data, BYTES);
    fixed ? cudaMemset(data, 0, BYTES) : cudaMemsetAsync(data, 0, BYTES);
    REQUIRE(data[3] == 0);
}

SCENARIO_AND_FIX(async_download_to_pageable_memory, "host-race/pageable-download-not-awaited", "pageable")
{
    int result[N], *data = zeroed_device();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(data, 4);
    cudaMemcpyAsync(result, data, BYTES, cudaMemcpyDeviceToHost, stream); // !
    if (fixed)
        cudaStreamSynchronize(stream);
    REQUIRE(result[3] == 4); // !
}

SCENARIO_AND_FIX(free_waits_for_its_users_only, "host-race/free-is-no-wait", "may still be writing")
{
    int *used = zeroed_device(), *unused = zeroed_device(), *result = zeroed_pinned();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(used, 2);
    copy<<<1, N, 0, stream>>>(result, used);
    fill<<<1, N, 0, new_stream()>>>(unused, 2);
    cudaFree(fixed ? used : unused);
    REQUIRE(result[3] == 2);
}

__global__ void add_through(int **table) { (*table)[threadIdx.x]++; }

SCENARIO(free_waits_for_an_indirect_user, "clean")
{
    int *data = zeroed_device(), **table;
    cudaMalloc(&table, sizeof *table);
    cudaMemcpy(table, &data, sizeof data, cudaMemcpyHostToDevice);
    add_through<<<1, N>>>(table);
    REQUIRE(cudaFree(data) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
}

SCENARIO_AND_FIX(work_left_at_exit_is_checked, "stream-race", "nothing makes stream `second` wait")
{
    int *data = zeroed_device();
    cudaStream_t first = new_stream(), second = new_stream();
    fill<<<1, N, 0, first>>>(data, 1);
    fill<<<1, N, 0, fixed ? first : second>>>(data, 2);
    cudaStreamDestroy(first);
}

SCENARIO_AND_FIX(race_is_named_though_it_makes_the_host_crash, "stream-race", "may still be writing")
{
    int indices[N], table[4] = {}, *data;
    cudaMalloc(&data, BYTES);
    cudaMemset(data, 0x70, BYTES);
    cudaDeviceSynchronize();
    fill<<<1, N, 0, fixed ? nullptr : new_stream()>>>(data, 1);
    cudaMemcpy(indices, data, BYTES, cudaMemcpyDeviceToHost);
    REQUIRE(table[indices[0]] == 0);
}

SCENARIO(events_measure_time, "note:unsupported/virtual-time")
{
    int *data = zeroed_device();
    cudaEvent_t start = new_event(), stop = new_event();
    float milliseconds = 0;
    cudaEventRecord(start);
    add<<<1, N>>>(data, 1);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    REQUIRE(cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess && milliseconds > 0);
}

SCENARIO(long_queue, "clean")
{
    int *data = zeroed_device();
    cudaStream_t streams[] = {new_stream(cudaStreamDefault), nullptr};
    for (int i = 0; i < 3000; i++)
        add<<<1, N, 0, streams[i % 2]>>>(data, 1);
    REQUIRE(last_of(data) == 3000);
}

using SystemFlag = cuda::atomic_ref<int, cuda::thread_scope_system>;

__global__ void publish(int *data, int *flag, bool releases)
{
    *data = 9;
    SystemFlag(*flag).store(1, releases ? cuda::memory_order_release : cuda::memory_order_relaxed);
}

SCENARIO_AND_FIX(host_spins_on_a_kernels_flag, "host-race", "may still be writing")
{
    int *data = zeroed_pinned(), *flag = zeroed_pinned();
    publish<<<1, 1>>>(data, flag, fixed);
    while (!SystemFlag(*flag).load(cuda::memory_order_acquire)) {
    }
    REQUIRE(*data == 9); // !
}

__global__ void answer(int *turn, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        while (SystemFlag(*turn).load() != 2 * round + 1) {
        }
        SystemFlag(*turn).store(2 * round + 2);
    }
}

SCENARIO(host_and_kernel_take_turns, "clean")
{
    int *turn = zeroed_pinned();
    answer<<<1, 1>>>(turn, 20);
    for (int round = 0; round < 20; round++) {
        SystemFlag(*turn).store(2 * round + 1);
        while (SystemFlag(*turn).load() != 2 * round + 2) {
        }
    }
}

SCENARIO(kernel_spins_on_another_stream, "note:deadlock/kernels-must-overlap", "does not promise")
{
    int *turn = zeroed_device(), *data = zeroed_device();
    answer<<<1, 1, 0, new_stream()>>>(turn, 1);             // !
    publish<<<1, 1, 0, new_stream()>>>(data, turn, true); // !
}

SCENARIO_AND_FIX(host_waits_before_it_signals, "deadlock", "wait")
{
    int *turn = zeroed_pinned();
    answer<<<1, 1>>>(turn, 1);
    if (!fixed)
        cudaDeviceSynchronize();
    SystemFlag(*turn).store(1);
}

SCENARIO_AND_FIX(query_loop_on_a_stuck_kernel, "deadlock", "wait")
{
    int *turn = zeroed_pinned();
    *turn = fixed;
    answer<<<1, 1>>>(turn, 1);
    while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
    }
}

SCENARIO_AND_FIX(host_spins_on_a_flag_that_nobody_sets, "deadlock/host-waits-for-ever", "never changes")
{
    int *data = zeroed_pinned(), *flag = zeroed_pinned();
    publish<<<1, 1>>>(data, fixed ? flag : flag + 1, true);
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) { // !
    }
}

SCENARIO(host_spins_on_a_volatile_flag, "host-race/volatile-across-host-and-device", "volatile")
{
    volatile int *flag = zeroed_pinned();
    fill<<<1, 1>>>(const_cast<int *>(flag), 1);
    while (!*flag) { // !
    }
}

SCENARIO_AND_FIX(use_before_the_allocations_place, "use-after-free/use-before-allocation", "may not have allocated yet")
{
    int *data;
    cudaStream_t owner = new_stream(), user = new_stream();
    cudaMallocAsync(&data, BYTES, owner); // !
    fill<<<1, N, 0, fixed ? owner : user>>>(data, 1);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(copy_after_the_frees_place, "use-after-free", "freed")
{
    int *data, *result = zeroed_pinned();
    cudaStream_t stream = new_stream();
    cudaMallocAsync(&data, BYTES, stream);
    fill<<<1, N, 0, stream>>>(data, 1);
    if (!fixed)
        cudaFreeAsync(data, stream);                                      // !
    cudaMemcpyAsync(result, data, BYTES, cudaMemcpyDeviceToHost, stream); // !
}

SCENARIO_AND_FIX(plain_free_of_stream_ordered_memory, "use-after-free/free-of-stream-ordered-memory", "cudaFree does not wait")
{
    int *data;
    cudaStream_t stream = new_stream();
    cudaMallocAsync(&data, BYTES, stream);
    fill<<<1, N, 0, stream>>>(data, 1);
    if (fixed)
        cudaStreamSynchronize(stream);
    cudaFree(data); // !
}

static cudaGraphExec_t instantiated(cudaGraph_t graph)
{
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    return executable;
}

static cudaGraphNode_t add_node(cudaGraph_t graph, int *data, int value)
{
    void *arguments[] = {&data, &value};
    cudaKernelNodeParams parameters = {(void *)add, 1, N, 0, arguments};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters);
    return node;
}

SCENARIO_AND_FIX(graph_built_by_hand, "stream-race/graph-edge-missing", "no path between")
{
    int *data = zeroed_device();
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaGraphNode_t later = add_node(graph, data, 1), earlier = add_node(graph, data, 2);
#if CUDART_VERSION >= 13000
    cudaGraphAddDependencies(graph, &earlier, &later, nullptr, fixed);
#else
    cudaGraphAddDependencies(graph, &earlier, &later, fixed);
#endif
    cudaGraphExec_t executable = instantiated(graph);
    cudaGraphLaunch(executable, new_stream());
    cudaGraphLaunch(executable, new_stream());
    REQUIRE(last_of(data) == 6);
}

SCENARIO(graph_with_every_kind_of_node, "clean")
{
    static int calls;
    int *data = zeroed_device(), result[N];
    cudaGraph_t graph, child;
    cudaGraphNode_t cleared, added, copied, counted;
    cudaGraphCreate(&graph, 0);
    cudaGraphCreate(&child, 0);
    add_node(child, data, 1);
    cudaMemsetParams pattern = {data, 0, 300, sizeof(int), N, 1};
    cudaHostNodeParams count = {[](void *) { calls++; }, nullptr};
    cudaGraphAddMemsetNode(&cleared, graph, nullptr, 0, &pattern);
    cudaGraphAddChildGraphNode(&added, graph, &cleared, 1, child);
    cudaGraphAddMemcpyNode1D(&copied, graph, &added, 1, result, data, BYTES, cudaMemcpyDeviceToHost);
    cudaGraphAddHostNode(&counted, graph, &copied, 1, &count);
    cudaGraphExec_t executable = instantiated(graph);
    for (unsigned value : {300, 500}) {
        pattern.value = value;
        cudaGraphExecMemsetNodeSetParams(executable, cleared, &pattern);
        cudaGraphLaunch(executable, nullptr);
        cudaStreamSynchronize(nullptr);
        REQUIRE(result[N - 1] == int(value) + 1);
    }
    REQUIRE(calls == 2);
}

SCENARIO(captured_graph_is_updated_and_allocates, "clean")
{
    int *data = zeroed_device(), *scratch;
    cudaStream_t stream = new_stream();
    cudaGraphExec_t executable = nullptr;
    for (int value = 1; value <= 2; value++) {
        cudaGraph_t graph;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        cudaMallocAsync(&scratch, BYTES, stream);
        fill<<<1, N, 0, stream>>>(scratch, value);
        copy<<<1, N, 0, stream>>>(data, scratch);
        cudaFreeAsync(scratch, stream);
        cudaStreamEndCapture(stream, &graph);
        cudaGraphExecUpdateResultInfo result;
        if (!executable || cudaGraphExecUpdate(executable, graph, &result) != cudaSuccess)
            executable = instantiated(graph);
        cudaGraphLaunch(executable, stream);
        cudaGraphLaunch(executable, stream);
        REQUIRE(last_of(data) == value);
    }
}

SCENARIO_AND_FIX(queries_run_out, "host-race/query-not-ready", "cudaErrorNotReady")
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(data, 1);
    for (int tries = 0; (fixed || tries < 1000) && cudaStreamQuery(stream) != cudaSuccess; tries++)
        usleep(10);
    REQUIRE(data[0] == 1); // !
}

SCENARIO(timed_too_early, "note:api-error/events-not-awaited note:unsupported/virtual-time", "gives no time")
{
    cudaEvent_t event = new_event();
    float milliseconds;
    cudaEventRecord(event);
    cudaEventElapsedTime(&milliseconds, event, event); // !
}

static void look_at(void *data)
{
    static volatile int seen;
    seen = static_cast<int *>(data)[5];
}

SCENARIO_AND_FIX(callback_data_deleted, "host-race", "host function")
{
    int *data = new int[8]();
    cudaLaunchHostFunc(0, look_at, data);
    if (fixed)
        cudaDeviceSynchronize();
    delete[] data; // !
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(callback_data_in_a_dead_frame, "host-race/host-function-data-out-of-scope", "has returned")
{
    [] {
        int data[8] = {};
        cudaLaunchHostFunc(0, look_at, data); // !
        if (fixed)
            cudaDeviceSynchronize();
    }();
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(graph_downloads_to_pageable_memory, "host-race", "pageable host memory")
{
    static int result[N];
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphNode_t first, second;
    cudaGraphNodeParams fill = {cudaGraphNodeTypeMemset};
    int *data = zeroed_device();
    fill.memset = {data, 0, 7, sizeof(int), N, 1};
    size_t edges = 0;
    cudaGraphCreate(&graph, 0);
#if CUDART_VERSION >= 13000
    cudaGraphAddNode(&first, graph, nullptr, nullptr, 0, &fill);
    cudaGraphAddMemcpyNode1D(&second, graph, &first, 1, result, data, BYTES, cudaMemcpyDefault);
    cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
#else
    cudaGraphAddNode(&first, graph, nullptr, 0, &fill);
    cudaGraphAddMemcpyNode1D(&second, graph, &first, 1, result, data, BYTES, cudaMemcpyDefault);
    cudaGraphGetEdges(graph, nullptr, nullptr, &edges);
#endif
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, 0);
    if (fixed)
        cudaDeviceSynchronize();
    REQUIRE(result[3] == 7 && edges == 1); // !
}

// As on an Arm kernel with 39-bit addresses, the usual place for pinned memory cannot be had.
SCENARIO_AND_FIX(pinned_memory_at_low_addresses, "host-race", "may still be writing")
{
    mmap(reinterpret_cast<void *>(0x200000000000), 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *data = zeroed_pinned();
    REQUIRE(reinterpret_cast<size_t>(data) >> 39 == 0);
    fill<<<1, N>>>(data, 1);
    if (fixed)
        cudaDeviceSynchronize();
    REQUIRE(data[3] == 1); // !
}

template <typename Queue> static cudaGraphExec_t captured(cudaStream_t stream, Queue queue)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    queue();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    return executable;
}

SCENARIO_AND_FIX(graph_reads_a_deleted_array, "use-after-free/graph-outlives-buffer", "has been freed")
{
    int *data = zeroed_device(), *source = new int[N]();
    cudaStream_t stream = new_stream();
    auto graph = captured(stream, [&] { cudaMemcpyAsync(data, source, BYTES, cudaMemcpyDefault, stream); }); // !
    if (!fixed)
        delete[] source; // !
    std::vector<int> takes_its_place(N, 5);
    cudaGraphLaunch(graph, stream); // !
    REQUIRE(last_of(data) == 0);
}

SCENARIO_AND_FIX(graph_reads_a_dead_local, "use-after-free/graph-outlives-buffer", "has returned")
{
    int *data = zeroed_device(), lasting[N] = {};
    cudaStream_t stream = new_stream();
    auto graph = captured(stream, [&] {
        int local[N] = {};
        cudaMemcpyAsync(data, fixed ? lasting : local, BYTES, cudaMemcpyDefault, stream); // !
    });
    [&] {
        volatile int takes_its_place[4 * N] = {};
        cudaGraphLaunch(graph, stream); // !
        REQUIRE(last_of(data) == takes_its_place[0]);
    }();
}

SCENARIO_AND_FIX(end_of_a_large_graph_download, "host-race/host-does-not-wait")
{
    std::vector<char> result(3 << 20);
    char *data;
    cudaMalloc(&data, result.size());
    cudaStream_t stream = new_stream();
    cudaMemsetAsync(data, 1, result.size(), stream);
    cudaGraphLaunch(captured(stream, [&] { cudaMemcpyAsync(&result[0], data, result.size(), cudaMemcpyDefault, stream); }), stream);
    if (fixed)
        cudaStreamSynchronize(stream);
    volatile char last = result.back(); // !
    cudaStreamSynchronize(stream);
}

SCENARIO_AND_FIX(pageable_download_is_no_wait_for_earlier_work, "host-race/host-does-not-wait")
{
    static int ignored[N];
    int *result = zeroed_pinned(), *data = zeroed_device();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(result, 4);
    cudaMemcpyAsync(ignored, data, BYTES, cudaMemcpyDeviceToHost, stream);
    if (fixed)
        cudaStreamSynchronize(stream);
    REQUIRE(result[3] == 4); // !
}

// Two kernels race in two streams, which this function knows only as `a` and `b`.
static void race_in(cudaStream_t a, cudaStream_t b)
{
    int *frames[] = {zeroed_device(), zeroed_device()};
    fill<<<1, N, 0, a>>>(frames[1], 1);
    fill<<<1, N, 0, b>>>(frames[1], 2);
    cudaDeviceSynchronize();
}

SCENARIO(names_in_arrays, "stream-race", "`lanes[1][0]` writes frames[1][0] while kernel fill in stream `pair[1]`")
{
    std::array<cudaStream_t, 2> pair = {new_stream(), new_stream()};
    cudaStream_t lanes[2][2] = {{}, {new_stream()}};
    race_in(pair[1], lanes[1][0]);
}

struct Pipeline {
    int depth = 2;
    cudaStream_t upload = new_stream();
};

SCENARIO(names_on_the_heap, "stream-race", "stream `streams[2]` wait for stream `pipeline->upload`")
{
    auto pipeline = std::make_unique<Pipeline>();
    std::vector<cudaStream_t> streams = {new_stream(), new_stream(), new_stream()};
    race_in(pipeline->upload, streams[2]);
}

SCENARIO(names_in_structs, "stream-race", "stream `everywhere.upload` wait for stream `here.upload`")
{
    static Pipeline everywhere;
    Pipeline here;
    race_in(here.upload, everywhere.upload);
}

NAMED_RUN(waits_for_the_wrong_stream_in_a_loop)
{
    int *result = zeroed_pinned();
    cudaStream_t compute = new_stream(), other = new_stream();
    cudaEvent_t tick = new_event();
    fill<<<1, N, 0, compute>>>(result, 1);
    for (int i = 0; i < 20; i++) cudaEventRecord(tick, compute);
    cudaStreamSynchronize(other);
    REQUIRE(result[0] == 1);
}

#if CUDART_VERSION >= 13000
static void copy_batch(std::vector<void *> to, std::vector<const void *> from, cudaMemcpySrcAccessOrder order, cudaStream_t stream)
{
    std::vector<size_t> sizes(to.size(), BYTES);
    cudaMemcpyAttributes attributes = {order};
    size_t first = 0;
    cudaMemcpyBatchAsync(to.data(), from.data(), sizes.data(), to.size(), &attributes, &first, 1, stream);
}
#else
static void copy_batch(std::vector<void *> to, std::vector<void *> from, cudaMemcpySrcAccessOrder order, cudaStream_t stream)
{
    std::vector<size_t> sizes(to.size(), BYTES);
    cudaMemcpyAttributes attributes = {order};
    size_t first = 0, failed;
    cudaMemcpyBatchAsync(to.data(), from.data(), sizes.data(), to.size(), &attributes, &first, 1, &failed, stream);
}
#endif

SCENARIO_AND_FIX(copies_of_a_batch_depend_on_each_other, "stream-race/batch-copies-not-ordered")
{
    int *a = zeroed_device(), *b = zeroed_device(), *c = zeroed_device();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(a, 3);
    copy_batch({b, c}, {a, fixed ? a : b}, cudaMemcpySrcAccessOrderStream, stream);
    add<<<1, N, 0, stream>>>(c, 1);
    REQUIRE(last_of(c) == 4);
}

SCENARIO_AND_FIX(source_of_a_batch_is_reused, "host-race/buffer-reused-in-flight", "stream `upload`")
{
    std::vector<int> source(N, 5);
    int *data = zeroed_device();
    cudaStream_t upload = new_stream();
    copy_batch({data}, {source.data()}, fixed ? cudaMemcpySrcAccessOrderDuringApiCall : cudaMemcpySrcAccessOrderAny, upload);
    source[N - 1] = 6; // !
    REQUIRE(last_of(data) == 5);
}

static void join(cudaStream_t later, cudaStream_t earlier)
{
    cudaEvent_t event = new_event();
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
}

SCENARIO_AND_FIX(input_is_overwritten, "stream-race/overwritten-while-read")
{
    int *in = zeroed_device(), *out = zeroed_device();
    cudaStream_t reader = new_stream(), writer = new_stream();
    copy<<<1, N, 0, reader>>>(out, in); // !
    if (fixed)
        join(writer, reader);
    fill<<<1, N, 0, writer>>>(in, 1); // !
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(freed_in_another_stream, "use-after-free/free-before-last-use")
{
    int *data;
    cudaStream_t user = new_stream(), other = new_stream();
    cudaMallocAsync(&data, BYTES, other);
    cudaDeviceSynchronize();
    fill<<<1, N, 0, user>>>(data, 1);          // !
    cudaFreeAsync(data, fixed ? user : other); // !
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(event_is_never_recorded, "host-race/event-never-recorded", "Event `done`")
{
    int *data = zeroed_pinned();
    cudaEvent_t done = new_event();
    fill<<<1, N>>>(data, 1);
    if (fixed)
        cudaEventRecord(done);
    cudaEventSynchronize(done); // !
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(copy_within_the_device_returns_early, "host-race/call-returns-early")
{
    int *from, *to;
    cudaMallocManaged(&from, BYTES);
    cudaMallocManaged(&to, BYTES);
    std::memset(from, 0, BYTES);
    cudaMemcpy(to, from, BYTES, cudaMemcpyDeviceToDevice); // !
    if (fixed)
        cudaStreamSynchronize(nullptr);
    REQUIRE(to[3] == 0); // !
}

SCENARIO_AND_FIX(capture_is_not_joined, "api-error/capture-not-joined")
{
    int *data = zeroed_device();
    cudaGraph_t graph;
    cudaStream_t origin = new_stream(), side = new_stream();
    cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    join(side, origin);
    fill<<<1, N, 0, side>>>(data, 1); // !
    if (fixed)
        join(origin, side);
    cudaStreamEndCapture(origin, &graph); // !
}

SCENARIO_AND_FIX(malloc_during_a_capture, "api-error/call-during-capture")
{
    int *data;
    cudaGraph_t graph;
    cudaStream_t stream = new_stream();
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    fixed ? cudaMallocAsync(&data, BYTES, stream) : cudaMalloc(&data, BYTES); // !
    cudaStreamEndCapture(stream, &graph);
}

__global__ void count(int *counter, bool reaches_host) { reaches_host ? atomicAdd_system(counter, 1) : atomicAdd(counter, 1); }

SCENARIO_AND_FIX(device_scope_against_the_host, "host-race/scope-excludes-other-side")
{
    int *counter;
    cudaMallocManaged(&counter, sizeof(int));
    *counter = 0;
    count<<<1, 1>>>(counter, fixed);
    SystemFlag(*counter)++; // !
    cudaDeviceSynchronize();
}

__global__ void tell_host(int *flag, int *data, bool reaches_host)
{
    *data = 1;
    reaches_host ? __threadfence_system() : __threadfence();
    SystemFlag(*flag).store(1, cuda::memory_order_relaxed);
}

SCENARIO_AND_FIX(device_fence_before_a_flag_for_the_host, "host-race/signal-lacks-system-scope")
{
    int *words;
    cudaMallocHost(&words, 2 * sizeof(int));
    words[0] = 0;
    tell_host<<<1, 1>>>(&words[0], &words[1], fixed);
    while (!SystemFlag(words[0]).load(cuda::memory_order_acquire))
        continue;
    REQUIRE(words[1] == 1); // !
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(an_event_for_other_work_is_not_blamed, "stream-race/non-blocking-stream")
{
    int *in = zeroed_device(), *out = zeroed_device();
    cudaStream_t upload = new_stream(), compute = new_stream();
    fill<<<1, N, 0, upload>>>(in, 1);
    cudaMemsetAsync(out, 0, BYTES, fixed ? compute : nullptr); // !
    join(compute, upload);
    copy<<<1, N, 0, compute>>>(out, in);
    cudaDeviceSynchronize();
}
