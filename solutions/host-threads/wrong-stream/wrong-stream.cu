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

static void match_clouds(const float *distances, int n, float limit,
                         float *matches, cudaStream_t stream)
{
    int blocks = (n + 127) / 128;
    mark_invalid<<<blocks, 128, 0, stream>>>(distances, n, limit, matches);
}

// Has a worker thread mark the invalid matches on the GPU and dump them.
// `distances` is in device memory.
void stitch(const float *distances, int n, float limit)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    float *matches;
    cudaHostAlloc(&matches, n * sizeof(float), cudaHostAllocMapped);
    memset(matches, 0, n * sizeof(float));

    std::thread worker([&] {
        match_clouds(distances, n, limit, matches, stream);
        cudaStreamSynchronize(stream);
        dump(matches, n);
    });
    worker.join();

    cudaFreeHost(matches);
    cudaStreamDestroy(stream);
}
