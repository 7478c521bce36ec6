__device__ int blend(const int *ring, int n, int i)
{
    return (ring[(i + n - 1) % n] + 2 * ring[i] + ring[(i + 1) % n]) / 4;
}

// Spreads heat round a ring of n cells, and takes `count` sensor readings on
// the way. In each round every thread takes one reading and the whole ring
// moves one step. The last round may have fewer readings, but is a full step.
// One block. Keep the work spread over its threads.
__global__ void spread(int *heat, int n, const int *sensors, int *readings,
                       int count)
{
    extern __shared__ int now[];
    int *next = now + n;
    int t = threadIdx.x;

    for (int i = t; i < n; i += blockDim.x)
        now[i] = heat[i];

    for (int first = 0; first < count; first += blockDim.x) {
        __syncthreads();
        __threadfence_block();
        if (first + t < count)
            readings[first + t] = now[sensors[first + t]];
        for (int i = t; i < n; i += blockDim.x)
            next[i] = blend(now, n, i);

        __syncthreads();
        __threadfence_block();
        for (int i = t; i < n; i += blockDim.x)
            now[i] = next[i];
    }

    __syncthreads();
    for (int i = t; i < n; i += blockDim.x)
        heat[i] = now[i];
}
