__global__ void count(const int *samples, int n, int limit, int *clipped)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i == 0)
        *clipped = 0;
    __syncthreads();

    if (i < n && abs(samples[i]) > limit)
        atomicAdd(clipped, 1);
}

// Sets *clipped to the number of samples beyond the limit. Both pointers are to
// device memory, and *clipped holds garbage at first. The caller waits for the
// GPU. Keep the counting on the GPU, spread over several blocks.
void count_clipped(const int *samples, int n, int limit, int *clipped)
{
    count<<<(n + 127) / 128, 128>>>(samples, n, limit, clipped);
}
