__device__ int blend(const int *ring, int n, int i)
{
    return (ring[(i + n - 1) % n] + 2 * ring[i] + ring[(i + 1) % n]) / 4;
}

// Spreads heat round a ring of n cells for the given number of rounds.
// One block. Shared memory has room for 4 * n ints.
// Keep the work spread over the threads.
__global__ void spread(int *heat, int n, int rounds)
{
    extern __shared__ int cells[];
    int *now = cells, *next = cells + n;
    int t = threadIdx.x;

    for (int i = t; i < n; i += blockDim.x)
        now[i] = heat[i];

    for (int round = 0; round < rounds; round++) {
        __syncthreads();
        __threadfence_block();
        for (int i = t; i < n; i += blockDim.x)
            next[i] = blend(now, n, i);

        __syncthreads();
        __threadfence_block();
        for (int i = t; i < n; i += blockDim.x)
            now[i] = next[i];
    }

    for (int i = t; i < n; i += blockDim.x)
        heat[i] = now[i];
}
