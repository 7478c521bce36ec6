__global__ void find_peak(const int *levels, int n, int *peak)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        atomicMax(peak, levels[i]);
}

__global__ void normalise(int *levels, int n, const int *peak)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        levels[i] = levels[i] * 1000 / max(*peak, 1);
}

// Scales the levels, which are in device memory and not negative, so that the
// highest becomes 1000. There may be more levels than the GPU has threads.
// The caller waits for the GPU.
// Keep the work on the GPU, spread over several blocks.
void normalise_levels(int *levels, int n)
{
    int *peak;
    cudaMalloc(&peak, sizeof(int));
    cudaMemset(peak, 0, sizeof(int));
    find_peak<<<(n + 127) / 128, 128>>>(levels, n, peak);
    normalise<<<(n + 127) / 128, 128>>>(levels, n, peak);
    cudaDeviceSynchronize();
    cudaFree(peak);
}
