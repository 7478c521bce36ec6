constexpr int BLOCK = 64, RADIUS = 4;

// out[i] = in[i - RADIUS] + ... + in[i + RADIUS], for each i below n. Samples
// outside the array count as 0. Blocks of BLOCK threads, enough to cover n.
// Use a thread per output. A block may load only the samples that it needs,
// and each only once.
__global__ void moving_sum(const int *in, int n, int *out)
{
    __shared__ int tile[BLOCK + 2 * RADIUS];
    int t = threadIdx.x, first = blockIdx.x * BLOCK;

    for (int k = t; k < BLOCK + 2 * RADIUS; k += BLOCK) {
        int i = first + k - RADIUS;
        tile[k] = i >= 0 && i < n ? in[i] : 0;
    }
    __syncthreads();

    int sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += tile[t + k];
    if (first + t < n)
        out[first + t] = sum;
}
