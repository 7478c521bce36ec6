// The calls and measures that exercises' drivers use.
#include "../../harness/warpbook_sim.h"
#include "fixtures.h"

#include <cuda/atomic>
#include <vector>

SCENARIO(outputs, "clean")
{
    int *data = zeroed_device();
    std::vector<int> result(N);
    fill<<<1, N>>>(data, 1);
    cudaMemcpy(result.data(), data, BYTES, cudaMemcpyDeviceToHost);
    result[0] = result[1] = 1;
    warpbook_sim_output(result.data(), BYTES, "result");
    result[2] = 1;
    cudaMemcpy(data, result.data(), BYTES, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    warpbook_sim_output(data, BYTES, "data");
}

SCENARIO_AND_FIX(unwritten_output, "uninitialized-read", "graded output result")
{
    int *data, result[N];
    cudaMalloc(&data, BYTES);
    fill<<<1, fixed ? N : N - 1>>>(data, 1);
    cudaMemcpy(result, data, BYTES, cudaMemcpyDeviceToHost);
    warpbook_sim_output(result, BYTES, "result");
}

SCENARIO(overlap, "clean")
{
    int *a, *b, *host = zeroed_pinned();
    cudaMalloc(&a, BYTES);
    cudaMalloc(&b, BYTES);
    cudaStream_t first = new_stream(), second = new_stream(), third = new_stream();
    cudaEvent_t event = new_event();
    fill<<<1, N, 0, first>>>(a, 1);
    cudaEventRecord(event, first);
    fill<<<1, N, 0, second>>>(b, 1);
    cudaStreamWaitEvent(third, event);
    cudaMemcpyAsync(host, a, BYTES, cudaMemcpyDeviceToHost, third);
    REQUIRE(warpbook_sim_streams_ordered(first, third) && !warpbook_sim_streams_ordered(second, third));
    REQUIRE(!warpbook_sim_has_waited_for(first));
    while (cudaStreamQuery(third) != cudaSuccess) {
    }
    REQUIRE(warpbook_sim_has_waited_for(first) && !warpbook_sim_has_waited_for(second));
    cudaDeviceSynchronize();
    add<<<1, N, 0, first>>>(a, 1);
    cudaStreamSynchronize(first);
    warpbook_sim_output(a, BYTES, "a");
    warpbook_sim_output(b, BYTES, "b");
    REQUIRE(host[0] == 1);
    cudaFree(a);
    warpbook_sim_measure("own", 3);
}

__global__ void idle() {}

SCENARIO(overlap_with_useless_work, "clean")
{
    int *data = zeroed_device(), *unread = zeroed_device(), *also_unread = zeroed_device();
    cudaStream_t first = new_stream(), second = new_stream();
    idle<<<1, 1, 0, second>>>();
    fill<<<1, N, 0, second>>>(unread, 1);
    cudaMemcpyAsync(also_unread, unread, BYTES, cudaMemcpyDefault, second);
    fill<<<1, N, 0, first>>>(data, 1);
    REQUIRE(last_of(data) == 1);
}

SCENARIO(host_adds_up, "clean")
{
    std::vector<int> downloaded(N);
    int *pinned = zeroed_pinned(), sum = 0;
    cudaMemcpy(downloaded.data(), zeroed_device(), BYTES, cudaMemcpyDeviceToHost);
    cudaMemcpy(pinned, zeroed_device(), BYTES, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 10; i++) sum += pinned[i];
    REQUIRE(sum == 0);
}

using SystemFlag = cuda::atomic_ref<int, cuda::thread_scope_system>;
__global__ void raise_flag(int *flag) { SystemFlag(*flag).store(1); }

SCENARIO(waits_without_a_waiting_call, "clean")
{
    int *flag = zeroed_pinned();
    raise_flag<<<1, 1>>>(flag);
    while (!SystemFlag(*flag).load()) {
    }
}
