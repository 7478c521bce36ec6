// The calls and measures that exercises' drivers use.
#include "../../harness/warpbook_sim.h"
#include "scenario.h"

#include <vector>

SCENARIO(outputs)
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

// expect: uninitialized-read, graded output result
SCENARIO(unwritten_output)
{
    int *data, result[N];
    cudaMalloc(&data, BYTES);
    fill<<<1, fixed ? N : N - 1>>>(data, 1);
    cudaMemcpy(result, data, BYTES, cudaMemcpyDeviceToHost);
    warpbook_sim_output(result, BYTES, "result");
}

SCENARIO(overlap)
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
    cudaFree(a);
    warpbook_sim_measure("own", 3);
}
