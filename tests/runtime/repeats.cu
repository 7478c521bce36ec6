// Timing loops, whose launches are reused, and loops that only look like them.
#include "fixtures.h"

#include <vector>

constexpr int BLOCKS = 1024, COUNT = BLOCKS * N, ROUNDS = 20;

__global__ void scale(int *out, const int *in, int factor)
{
    int i = blockIdx.x * N + threadIdx.x;
    out[i] = factor * in[i];
}

__global__ void sum(int *total, const int *in, bool prints)
{
    if (threadIdx.x == 0)
        atomicAdd(total, in[blockIdx.x * N]);
    if (prints && blockIdx.x + threadIdx.x == 0)
        printf("x");
}

static int *ones()
{
    int *data;
    cudaMalloc(&data, COUNT * sizeof(int));
    cudaMemcpy(data, std::vector<int>(COUNT, 1).data(), COUNT * sizeof(int), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    return data;
}

NAMED_RUN(one_launch)
{
    scale<<<BLOCKS, N>>>(ones(), ones(), 3);
}

SCENARIO(timing_loop, "note:unsupported/virtual-time")
{
    int *in = ones(), *out = ones();
    cudaEvent_t start = new_event(), stop = new_event();
    float times[ROUNDS];
    for (float &time : times) {
        cudaEventRecord(start);
        scale<<<BLOCKS, N>>>(out, in, 3);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&time, start, stop);
    }
    REQUIRE(last_of(out) == 3 && times[ROUNDS - 1] > 0.9 * times[0] && times[ROUNDS - 1] < 1.1 * times[0]);
}

SCENARIO(pipeline_ends_in_the_middle_of_a_round, "clean")
{
    int *in = ones(), *doubled = ones(), *totals = zeroed_device();
    for (int i = 0; i < ROUNDS; i++) {
        cudaMemsetAsync(totals, 0, BYTES);
        scale<<<BLOCKS, N>>>(doubled, in, 2);
        if (i < ROUNDS - 1)
            sum<<<BLOCKS, N>>>(totals + N - 1, doubled, false);
    }
    REQUIRE(last_of(totals) == 0);
    sum<<<BLOCKS, N>>>(totals + N - 1, doubled, false);
    REQUIRE(last_of(totals) == 2 * BLOCKS);
}

SCENARIO(rounds_that_feed_each_other, "clean")
{
    int *a = ones(), *b = ones(), *totals = zeroed_device();
    for (int i = 0; i < 4; i++) scale<<<BLOCKS, N>>>(a, a, 2);
    for (int i = 0; i < 4; i++) {
        scale<<<BLOCKS, N>>>(b, a, 2);
        scale<<<BLOCKS, N>>>(a, b, 1);
    }
    for (int i = 0; i < 4; i++) {
        cudaMemsetAsync(totals, 0, BYTES / 2);
        sum<<<BLOCKS, N>>>(totals + N - 1, a, false);
    }
    REQUIRE(last_of(totals) == 4 * 256 * BLOCKS);
}

SCENARIO(each_launch_prints, "clean", "xxxx")
{
    int *in = ones(), *total = zeroed_device();
    for (int i = 0; i < 4; i++) {
        cudaMemsetAsync(total, 0, BYTES);
        sum<<<BLOCKS, N>>>(total, in, true);
    }
}

SCENARIO(host_changes_the_input, "clean")
{
    int *in, *out = ones();
    cudaMallocManaged(&in, COUNT * sizeof(int));
    cudaMemset(in, 0, COUNT * sizeof(int));
    for (int i = 1; i <= 3; i++) {
        in[N - 1] = i;
        for (int k = 0; k < 4; k++) scale<<<BLOCKS, N>>>(out, in, 1);
        cudaDeviceSynchronize();
    }
    REQUIRE(last_of(out) == 3);
}

SCENARIO_AND_FIX(waits_for_an_early_round_only, "stream-race/event-recorded-too-early")
{
    int *in = ones(), *out = ones();
    cudaStream_t timed = new_stream(), other = new_stream();
    cudaEvent_t done = new_event();
    for (int i = 0; i < ROUNDS; i++) {
        scale<<<BLOCKS, N, 0, timed>>>(out, in, 3); // !
        if (fixed || i < ROUNDS - 1)
            cudaEventRecord(done, timed);
    }
    cudaStreamWaitEvent(other, done);
    fill<<<1, N, 0, other>>>(in, 5); // !
    cudaDeviceSynchronize();
}

SCENARIO(another_stream_uses_the_other_half, "clean")
{
    int *in = ones(), *out = ones();
    cudaStream_t timed = new_stream(), other = new_stream();
    for (int i = 0; i < ROUNDS; i++) scale<<<BLOCKS - 1, N, 0, timed>>>(out + N, in, 3);
    fill<<<1, N, 0, other>>>(out, 5);
    REQUIRE(last_of(out) == 5);
    cudaFree(in);
}
