// out[t] is the weighted sum of samples t - 1, t and t + 1, where they exist.
// One block of n threads, n <= 256, with 8 * n bytes of dynamic shared memory.
// Keep one thread per sample, and load each sample from global memory once.
__global__ void smooth(const int *samples, const short *confidence, int n,
                       int *out)
{
    extern __shared__ short weights[];
    extern __shared__ int values[];
    int t = threadIdx.x;

    weights[t] = confidence[t];
    values[t] = samples[t];
    __syncthreads();

    int sum = 0;
    for (int i = max(t - 1, 0); i <= min(t + 1, n - 1); i++)
        sum += weights[i] * values[i];
    out[t] = sum;
}
