// Lists each visitor once, in any order, and counts them. `seen` has an entry
// for every id; it and `count` start at zero.
// Blocks of 128 threads, one thread for each visit. Keep it so.
__global__ void list_visitors(const int *visits, int n, int *seen,
                              int *visitors, int *count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    int id = visits[i];
    if (atomicExch(&seen[id], 1) == 0) {
        visitors[atomicAdd(count, 1)] = id;
    }
}
