constexpr int LENGTH = 256;

// One of a sparse vector's values. Positions that have no entry hold 0.
struct Entry {
    int position, value;
};

__global__ void spread_out(const Entry *entries, int *dense)
{
    Entry entry = entries[threadIdx.x];
    dense[entry.position] = entry.value;
}

__global__ void add_products(const Entry *entries, const int *dense, int *dot)
{
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();

    Entry entry = entries[threadIdx.x];
    atomicAdd(&total, entry.value * dense[entry.position]);
    __syncthreads();
    if (threadIdx.x == 0)
        *dot = total;
}

// Sets *dot to the dot product of two sparse vectors of LENGTH values. Each has
// n entries, with different positions. All three pointers are to device memory.
// The work must be finished on return, and no memory may be left allocated.
void sparse_dot(const Entry *a, const Entry *b, int n, int *dot)
{
    int *dense;
    cudaMalloc(&dense, LENGTH * sizeof(int));
    cudaMemset(dense, 0, LENGTH * sizeof(int));
    spread_out<<<1, n>>>(a, dense);
    add_products<<<1, n>>>(b, dense, dot);
    cudaDeviceSynchronize();
    cudaFree(dense);
}
