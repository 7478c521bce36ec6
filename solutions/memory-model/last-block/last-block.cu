// Returns, to thread 0, the sum of `value` over the block. All must call it.
__device__ int block_sum(int value)
{
    __shared__ int sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, value);
    __syncthreads();
    return threadIdx.x == 0 ? sum : 0;
}

// Adds up n values in one launch of at most 64 blocks of 64 threads. Each block
// leaves its sum in `partial`, and the last to finish adds those up; keep that
// plan. `finished` starts at zero, and *total holds garbage.
__global__ void add_up(const int *values, int n, int *partial,
                       unsigned *finished, int *total)
{
    __shared__ bool last;
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;

    int sum = block_sum(i < n ? values[i] : 0);
    if (t == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        last = atomicAdd(finished, 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();

    if (last) {
        sum = block_sum(t < gridDim.x ? partial[t] : 0);
        if (t == 0)
            *total = sum;
    }
}
