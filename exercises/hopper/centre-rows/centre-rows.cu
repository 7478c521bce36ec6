#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int PARTS = 4, THREADS = 32;

// Subtracts from each row of PARTS * THREADS values its mean, rounded down.
// The values are not negative. A cluster of PARTS blocks takes each row, with a
// thread per value. Keep it so, and load each value only once.
__global__ void __cluster_dims__(PARTS, 1, 1) centre(int *rows)
{
    __shared__ int part_sum;
    cg::cluster_group cluster = cg::this_cluster();
    int i = blockIdx.x * THREADS + threadIdx.x, value = rows[i];

    int sum = __reduce_add_sync(0xffffffff, value);
    if (threadIdx.x == 0)
        part_sum = sum;
    __syncthreads();

    int total = 0;
    for (int part = 0; part < PARTS; part++)
        total += *cluster.map_shared_rank(&part_sum, part);

    rows[i] = value - total / (PARTS * THREADS);
}
