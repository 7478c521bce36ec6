// The edges between streams, events and the host, each with and without what makes it.
#include "scenario.h"

#include <cuda/atomic>
#include <sys/mman.h>
#include <unistd.h>

// expect: host-race, never waits
SCENARIO(launch_does_not_wait)
{
    int *data = zeroed_pinned();
    fill<<<1, N>>>(data, 1); // !
    if (fixed)
        cudaStreamSynchronize(nullptr);
    REQUIRE(data[3] == 1); // !
}

// expect: host-race, never waits
SCENARIO(sleeping_is_no_wait)
{
    int *data = zeroed_pinned();
    fill<<<1, N>>>(data, 1);
    fixed ? cudaDeviceSynchronize() : sleep(100);
    REQUIRE(data[3] == 1); // !
}

// expect: host-race, The host waited on stream `idle`
SCENARIO(waits_on_another_stream)
{
    int *data = zeroed_pinned();
    cudaStream_t used = new_stream(), idle = new_stream();
    fill<<<1, N, 0, used>>>(data, 1);
    cudaStreamSynchronize(fixed ? used : idle); // !
    REQUIRE(data[3] == 1);
}

// expect: host-race, non-blocking
SCENARIO(legacy_wait_covers_blocking_streams_only)
{
    int *data = zeroed_pinned();
    fill<<<1, N, 0, new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking)>>>(data, 1);
    cudaStreamSynchronize(nullptr);
    REQUIRE(data[3] == 1);
}

// expect: host-race, waited on stream `stream`
SCENARIO(idle_blocking_stream_does_not_wait_for_legacy)
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream(cudaStreamDefault);
    fill<<<1, N>>>(data, 1);
    if (fixed)
        cudaEventRecord(new_event(), stream);
    cudaStreamSynchronize(stream);
    REQUIRE(data[3] == 1);
}

// expect: stream-race, Different streams
SCENARIO(legacy_work_joins_blocking_streams)
{
    int *data = zeroed_device();
    fill<<<1, N, 0, new_stream(cudaStreamDefault)>>>(data, 1); // !
    if (fixed)
        cudaEventRecord(new_event(), nullptr);
    add<<<1, N, 0, new_stream(cudaStreamDefault)>>>(data, 1); // !
    REQUIRE(last_of(data) == 2);
}

// expect: stream-race, per-thread
SCENARIO(per_thread_stream_is_tied_to_legacy_only)
{
    int *data = zeroed_device();
    fill<<<1, N, 0, cudaStreamPerThread>>>(data, 1);
    add<<<1, N, 0, fixed ? cudaStreamLegacy : new_stream(cudaStreamDefault)>>>(data, 1);
    REQUIRE(last_of(data) == 2);
}

// expect: stream-race, recorded before kernel fill
SCENARIO(event_recorded_too_early)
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

// expect: stream-race, before event `event` was recorded
SCENARIO(wait_before_record)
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

// expect: host-race, recorded in the default stream
SCENARIO(event_in_another_stream)
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream();
    cudaEvent_t event = new_event();
    fill<<<1, N, 0, stream>>>(data, 1);
    cudaEventRecord(event, fixed ? stream : nullptr);
    cudaEventSynchronize(event);
    REQUIRE(data[3] == 1);
}

// expect: host-race, may still be writing
SCENARIO(stream_wait_does_not_hold_the_host)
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

// expect: host-race, cudaErrorNotReady
SCENARIO(one_query_is_no_wait)
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(data, 1);
    while (cudaStreamQuery(stream) != cudaSuccess && fixed) {
    }
    REQUIRE(data[3] == 1);
}

// expect: host-race, may still be reading
SCENARIO(pinned_source_reused)
{
    int *source = zeroed_pinned(), *data = zeroed_device();
    cudaStream_t stream = new_stream();
    cudaMemcpyAsync(data, source, BYTES, cudaMemcpyHostToDevice, stream); // !
    if (fixed)
        cudaStreamSynchronize(stream);
    source[N - 1] = 7; // !
    REQUIRE(last_of(data) == 0);
}

SCENARIO(pageable_source_is_free_at_once)
{
    int source[N] = {}, *data = zeroed_device();
    source[N - 1] = 5;
    cudaMemcpyAsync(data, source, BYTES, cudaMemcpyHostToDevice, new_stream());
    source[N - 1] = 7;
    REQUIRE(last_of(data) == 5);
}

// expect: stream-race, before the data has reached the device
SCENARIO(pageable_upload_may_be_pending)
{
    int pageable[N] = {}, *pinned = zeroed_pinned(), *data = zeroed_device();
    cudaMemcpy(data, fixed ? pinned : pageable, BYTES, cudaMemcpyHostToDevice); // !
    add<<<1, N, 0, new_stream()>>>(data, 1);
    REQUIRE(last_of(data) == 1);
}

// expect: stream-race, within the device
SCENARIO(device_copy_does_not_wait)
{
    int *from = zeroed_device(), *to = zeroed_device();
    cudaMemcpy(to, from, BYTES, cudaMemcpyDeviceToDevice);
    add<<<1, N, 0, new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking)>>>(to, 1);
    REQUIRE(last_of(to) == 1);
}

// expect: host-race, never waits
SCENARIO(only_plain_memset_of_managed_memory_waits)
{
    int *data;
    cudaMallocManaged(&data, BYTES);
    fixed ? cudaMemset(data, 0, BYTES) : cudaMemsetAsync(data, 0, BYTES);
    REQUIRE(data[3] == 0);
}

// expect: host-race, pageable
SCENARIO(async_download_to_pageable_memory)
{
    int result[N], *data = zeroed_device();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(data, 4);
    cudaMemcpyAsync(result, data, BYTES, cudaMemcpyDeviceToHost, stream); // !
    if (fixed)
        cudaStreamSynchronize(stream);
    REQUIRE(result[3] == 4); // !
}

// expect: host-race, may still be writing
SCENARIO(free_waits_for_its_users_only)
{
    int *used = zeroed_device(), *unused = zeroed_device(), *result = zeroed_pinned();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(used, 2);
    copy<<<1, N, 0, stream>>>(result, used);
    cudaFree(fixed ? used : unused);
    REQUIRE(result[3] == 2);
}

__global__ void add_through(int **table) { (*table)[threadIdx.x]++; }

SCENARIO(free_waits_for_an_indirect_user)
{
    int *data = zeroed_device(), **table;
    cudaMalloc(&table, sizeof *table);
    cudaMemcpy(table, &data, sizeof data, cudaMemcpyHostToDevice);
    add_through<<<1, N>>>(table);
    REQUIRE(cudaFree(data) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
}

// expect: stream-race, nothing makes stream `second` wait
SCENARIO(work_left_at_exit_is_checked)
{
    int *data = zeroed_device();
    cudaStream_t first = new_stream(), second = new_stream();
    fill<<<1, N, 0, first>>>(data, 1);
    fill<<<1, N, 0, fixed ? first : second>>>(data, 2);
    cudaStreamDestroy(first);
}

// expect: stream-race, may still be writing
SCENARIO(race_is_named_though_it_makes_the_host_crash)
{
    int indices[N], table[4] = {}, *data;
    cudaMalloc(&data, BYTES);
    cudaMemset(data, 0x70, BYTES);
    cudaDeviceSynchronize();
    fill<<<1, N, 0, fixed ? nullptr : new_stream()>>>(data, 1);
    cudaMemcpy(indices, data, BYTES, cudaMemcpyDeviceToHost);
    REQUIRE(table[indices[0]] == 0);
}

SCENARIO(events_measure_time)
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

SCENARIO(long_queue)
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

// expect: host-race, may still be writing
SCENARIO(host_spins_on_a_kernels_flag)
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

SCENARIO(host_and_kernel_take_turns)
{
    int *turn = zeroed_pinned();
    answer<<<1, 1>>>(turn, 20);
    for (int round = 0; round < 20; round++) {
        SystemFlag(*turn).store(2 * round + 1);
        while (SystemFlag(*turn).load() != 2 * round + 2) {
        }
    }
}

// expect: note deadlock, does not promise
SCENARIO(kernel_spins_on_another_stream)
{
    int *turn = zeroed_device(), *data = zeroed_device();
    answer<<<1, 1, 0, new_stream()>>>(turn, 1);             // !
    publish<<<1, 1, 0, new_stream()>>>(data, turn, true); // !
}

// expect: deadlock, wait
SCENARIO(host_waits_before_it_signals)
{
    int *turn = zeroed_pinned();
    answer<<<1, 1>>>(turn, 1);
    if (!fixed)
        cudaDeviceSynchronize();
    SystemFlag(*turn).store(1);
}

// expect: deadlock, wait
SCENARIO(query_loop_on_a_stuck_kernel)
{
    int *turn = zeroed_pinned();
    *turn = fixed;
    answer<<<1, 1>>>(turn, 1);
    while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
    }
}

// expect: deadlock, never changes
SCENARIO(host_spins_on_a_flag_that_nobody_sets)
{
    int *data = zeroed_pinned(), *flag = zeroed_pinned();
    publish<<<1, 1>>>(data, fixed ? flag : flag + 1, true);
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) { // !
    }
}

// expect: host-race, volatile
SCENARIO(host_spins_on_a_volatile_flag)
{
    volatile int *flag = zeroed_pinned();
    fill<<<1, 1>>>(const_cast<int *>(flag), 1);
    while (!*flag) { // !
    }
}

// expect: use-after-free, may not have allocated yet
SCENARIO(use_before_the_allocations_place)
{
    int *data;
    cudaStream_t owner = new_stream(), user = new_stream();
    cudaMallocAsync(&data, BYTES, owner); // !
    fill<<<1, N, 0, fixed ? owner : user>>>(data, 1);
    cudaDeviceSynchronize();
}

// expect: use-after-free, freed
SCENARIO(copy_after_the_frees_place)
{
    int *data, *result = zeroed_pinned();
    cudaStream_t stream = new_stream();
    cudaMallocAsync(&data, BYTES, stream);
    fill<<<1, N, 0, stream>>>(data, 1);
    if (!fixed)
        cudaFreeAsync(data, stream);                                      // !
    cudaMemcpyAsync(result, data, BYTES, cudaMemcpyDeviceToHost, stream); // !
}

// expect: use-after-free, cudaFree does not wait
SCENARIO(plain_free_of_stream_ordered_memory)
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

// expect: stream-race, no path between
SCENARIO(graph_built_by_hand)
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

SCENARIO(graph_with_every_kind_of_node)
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

SCENARIO(captured_graph_is_updated_and_allocates)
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

// expect: host-race, cudaErrorNotReady
SCENARIO(queries_run_out)
{
    int *data = zeroed_pinned();
    cudaStream_t stream = new_stream();
    fill<<<1, N, 0, stream>>>(data, 1);
    for (int tries = 0; (fixed || tries < 1000) && cudaStreamQuery(stream) != cudaSuccess; tries++)
        usleep(10);
    REQUIRE(data[0] == 1); // !
}

// expect: note api-error, gives no time
SCENARIO(timed_too_early)
{
    cudaEvent_t event = new_event();
    float milliseconds;
    cudaEventRecord(event);
    if (fixed)
        cudaEventSynchronize(event);
    cudaEventElapsedTime(&milliseconds, event, event); // !
}

static void look_at(void *data)
{
    static volatile int seen;
    seen = static_cast<int *>(data)[5];
}

// expect: host-race, host function
SCENARIO(callback_data_deleted)
{
    int *data = new int[8]();
    cudaLaunchHostFunc(0, look_at, data);
    if (fixed)
        cudaDeviceSynchronize();
    delete[] data; // !
    cudaDeviceSynchronize();
}

// expect: host-race, has returned
SCENARIO(callback_data_in_a_dead_frame)
{
    [] {
        int data[8] = {};
        cudaLaunchHostFunc(0, look_at, data); // !
        if (fixed)
            cudaDeviceSynchronize();
    }();
    cudaDeviceSynchronize();
}

// expect: host-race, pageable host memory
SCENARIO(graph_downloads_to_pageable_memory)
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
// expect: host-race, may still be writing
SCENARIO(pinned_memory_at_low_addresses)
{
    mmap(reinterpret_cast<void *>(0x200000000000), 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *data = zeroed_pinned();
    REQUIRE(reinterpret_cast<size_t>(data) >> 39 == 0);
    fill<<<1, N>>>(data, 1);
    if (fixed)
        cudaDeviceSynchronize();
    REQUIRE(data[3] == 1); // !
}
