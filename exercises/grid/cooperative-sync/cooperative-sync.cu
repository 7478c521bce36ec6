#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// Spreads heat round a ring that is too long for one block. `spare` is n ints
// that you may use. A cooperative launch with at least n threads, in blocks of
// 64. Keep one thread per cell.
__global__ void spread(int *heat, int *spare, int n, int rounds)
{
    cg::grid_group grid = cg::this_grid();
    cg::thread_block block = cg::this_thread_block();
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    for (int round = 0; round < rounds; round++) {
        int blended = 0;
        if (i < n) {
            int left = heat[(i + n - 1) % n], right = heat[(i + 1) % n];
            blended = (left + 2 * heat[i] + right) / 4;
        }
        block.sync();

        if (i < n)
            heat[i] = blended;
        grid.sync();
    }
}
