__global__ void count_loud(const int *samples, int limit, int *counts)
{
    int sample = samples[blockIdx.x * blockDim.x + threadIdx.x];
    int loud = __syncthreads_count(sample > limit);
    if (threadIdx.x == 0)
        counts[blockIdx.x] = loud;
}

// Counts the loud samples in each second (128 samples) on the GPU, leaves those
// numbers in `counts`, and returns their sum. `counts` is pinned host memory;
// the other arrays are on the device. `stream` is non-blocking.
int total_loud(const int *samples, int seconds, int limit, int *on_device,
               int *counts, cudaStream_t stream)
{
    size_t bytes = seconds * sizeof(int);
    count_loud<<<seconds, 128, 0, stream>>>(samples, limit, on_device);
    cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);

    int total = 0;
    for (int i = 0; i < seconds; i++)
        total += counts[i];
    return total;
}
