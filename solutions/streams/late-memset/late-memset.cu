constexpr int BINS = 16;

__global__ void tally(const int *pixels, int n, int *bins)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[pixels[i] / 16], 1);
}

// Queues a histogram of one frame. `bins` still holds the last frame's. Both
// arrays are on the device. The caller goes on to use `bins` in `stream`, which
// is non-blocking. The host must not wait.
void queue_histogram(const int *pixels, int n, int *bins, cudaStream_t stream)
{
    cudaMemsetAsync(bins, 0, BINS * sizeof(int), stream);
    tally<<<(n + 127) / 128, 128, 0, stream>>>(pixels, n, bins);
}
