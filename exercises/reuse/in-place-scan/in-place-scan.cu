// Replaces each value with the sum of itself and all those before it.
// After the round with step s, each element holds the sum of up to 2s values.
// One block of n threads. Shared memory has room for 3 * n ints.
// Keep the work spread over the threads.
__global__ void running_totals(int *data, int n)
{
    extern __shared__ int sums[];
    int t = threadIdx.x;

    sums[t] = data[t];
    __syncthreads();

    for (int step = 1; step < n; step *= 2) {
        if (t >= step)
            sums[t] += sums[t - step];
        __syncthreads();
    }

    data[t] = sums[t];
}
