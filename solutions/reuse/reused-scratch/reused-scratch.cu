// Returns, to every thread, the sum of `value` over the block.
__device__ int block_sum(int value)
{
    __shared__ int scratch[256];
    int t = threadIdx.x;

    scratch[t] = value;
    __syncthreads();
    for (int live = blockDim.x; live > 1; live = (live + 1) / 2) {
        int half = (live + 1) / 2;
        if (t + half < live)
            scratch[t] += scratch[t + half];
        __syncthreads();
    }
    int total = scratch[0];
    __syncthreads();
    return total;
}

// Scores each mark by its distance from its class's mean, in hundredths of the
// mean distance. One block per class of n <= 256 marks; keep a thread per mark.
__global__ void score(const int *marks, int n, int *scores)
{
    int i = blockIdx.x * n + threadIdx.x;
    int offset = marks[i] - block_sum(marks[i]) / n;
    int spread = block_sum(abs(offset)) / n;
    scores[i] = 100 * offset / max(spread, 1);
}
