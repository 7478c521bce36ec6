#include <cuda/atomic>

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

// Turns daily sales into running totals, in place: each row has the row above
// added to it, once that row is finished. One block per row, one thread per
// column; keep it so. The launch is cooperative, so a block may wait for
// another. `ready` has a flag for each row, and starts at zero.
__global__ void accumulate(int *table, int *ready)
{
    int row = blockIdx.x, col = threadIdx.x, cols = blockDim.x;

    if (row > 0) {
        if (col == 0)
            while (!Flag(ready[row - 1]).load(cuda::memory_order_relaxed)) {
            }
        __syncthreads();
        table[row * cols + col] += table[(row - 1) * cols + col];
    }

    __syncthreads();
    if (col == 0)
        Flag(ready[row]).store(1, cuda::memory_order_relaxed);
}
