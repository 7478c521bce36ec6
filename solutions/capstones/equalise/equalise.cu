constexpr int BINS = 64, LEVELS = 256;

// Builds the table that equalises an image: each grey level maps to 255 times
// the share of pixels that lie in its bin or a darker one.
// Blocks of 128 threads. Each counts a part of the image and adds its bins to
// `totals`; the last to finish makes the table. Keep that plan, and count in
// shared memory. `totals` and `finished` start at zero.
__global__ void build_table(const unsigned char *pixels, int n, int *totals,
                            unsigned *finished, int *table)
{
    __shared__ int bins[BINS];
    __shared__ bool last;
    int t = threadIdx.x, stride = gridDim.x * blockDim.x;

    if (t < BINS)
        bins[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        atomicAdd(&bins[pixels[i] * BINS / LEVELS], 1);
    __syncthreads();

    if (t < BINS)
        atomicAdd(&totals[t], bins[t]);
    __syncthreads();
    if (t == 0) {
        __threadfence();
        last = atomicAdd(finished, 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last)
        return;

    if (t < BINS)
        bins[t] = totals[t];
    for (int step = 1; step < BINS; step *= 2) {
        __syncthreads();
        int before = t < BINS && t >= step ? bins[t - step] : 0;
        __syncthreads();
        if (t < BINS)
            bins[t] += before;
    }
    __syncthreads();

    for (int level = t; level < LEVELS; level += blockDim.x)
        table[level] = 255 * bins[level * BINS / LEVELS] / n;
}
