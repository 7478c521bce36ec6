// Each block of 256 threads adds up its 256 values; those past n count as 0.
// Keep the work spread over the threads, with at most five block barriers.
__global__ void block_sums(const int *values, int n, int *sums)
{
    __shared__ int part[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;

    part[t] = i < n ? values[i] : 0;
    __syncthreads();

    for (int half = 128; half > 32; half /= 2) {
        if (t < half)
            part[t] += part[t + half];
        __syncthreads();
    }

    if (t < 32) {
        volatile int *tail = part;
        tail[t] += tail[t + 32];
        tail[t] += tail[t + 16];
        tail[t] += tail[t + 8];
        tail[t] += tail[t + 4];
        tail[t] += tail[t + 2];
        tail[t] += tail[t + 1];
    }

    if (t == 0)
        sums[blockIdx.x] = part[0];
}
