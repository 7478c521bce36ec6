// This file is compiled with --default-stream per-thread.
#include <cmath>
#include <cstring>
#include <thread>

// Writes the matches to the debug log. Give it the buffer that the GPU filled.
void dump(const float *matches, int n);

// Keeps each distance that is within the limit, and marks the others with NaN.
__global__ void mark_invalid(const float *distances, int n, float limit,
                             float *matches)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        matches[i] = distances[i] <= limit ? distances[i] : NAN;
}

// Marks the invalid matches on the GPU, and has a worker thread dump them.
// `distances` is in device memory. Meanwhile another thread is rendering, in a
// stream of its own. Do not wait for its work.
void stitch(const float *distances, int n, float limit)
{
    float *matches;
    cudaHostAlloc(&matches, n * sizeof(float), cudaHostAllocMapped);
    memset(matches, 0, n * sizeof(float));

    mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);
    cudaEvent_t marked;
    cudaEventCreateWithFlags(&marked, cudaEventDisableTiming);
    cudaEventRecord(marked);

    std::thread worker([&] {
        cudaEventSynchronize(marked);
        dump(matches, n);
    });
    worker.join();

    cudaEventDestroy(marked);
    cudaFreeHost(matches);
}
