constexpr int THREADS = 256;

// Each block of 256 threads adds up its 256 values. The last block may have
// fewer.
__global__ void block_sums(const int *values, int *sums, int n)
{
    __shared__ int part[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    part[t] = i < n ? values[i] : 0;
    __syncthreads();

    for (int step = 1; step < THREADS; step *= 2)
        if (t % (2 * step) == 0)
            part[t] += part[t + step];

    if (t == 0)
        sums[blockIdx.x] = part[0];
}
