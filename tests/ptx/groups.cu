// Tiles wider than a warp keep their state in shared memory that the driver reserves and clears.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
namespace cg = cooperative_groups;

__global__ void sum(int *totals)
{
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<64>(block);
    int total = cg::reduce(tile, (int)block.thread_rank(), cg::plus<int>());
    if (tile.thread_rank() == 0) totals[2 * blockIdx.x + tile.meta_group_rank()] = total;
}

int main()
{
    int *totals, got[4];
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, sum);
    cudaMalloc(&totals, sizeof got);
    sum<<<2, 128>>>(totals);
    cudaMemcpy(got, totals, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d, %zu shared\n", got[0], got[1], got[2], got[3], attributes.sharedSizeBytes);
}
