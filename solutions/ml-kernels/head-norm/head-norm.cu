#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int THREADS = 64, HEAD = 16;

// Scales each head to length 1, and then exchanges its two halves.
// One block of THREADS threads. A tile of HEAD threads takes one head at a
// time. Keep it so, and use no block barrier.
__global__ void normalise_heads(float *values, int heads)
{
    __shared__ float staged[THREADS / HEAD][HEAD];
    auto tile = cg::tiled_partition<HEAD>(cg::this_thread_block());
    int rank = tile.thread_rank();
    float *row = staged[tile.meta_group_rank()];

    for (int head = tile.meta_group_rank(); head < heads;
         head += tile.meta_group_size()) {
        float x = values[head * HEAD + rank];
        float squares = x * x;
        for (int step = HEAD / 2; step > 0; step /= 2)
            squares += tile.shfl_xor(squares, step);

        row[rank] = x * rsqrtf(squares);
        tile.sync();
        values[head * HEAD + rank] = row[(rank + HEAD / 2) % HEAD];
        tile.sync();
    }
}
