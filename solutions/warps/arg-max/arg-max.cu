#include <climits>

// best[row] is the position of the highest score in that row. Among equal
// scores, the lowest position wins. A score may be any int.
// One block of 128 threads for each row of `width` scores, width >= 1.
// Use at most two block barriers. Combine within each warp before any atomic.
__global__ void arg_max(const int *scores, int width, int *best)
{
    __shared__ int2 of_warp[4];
    int t = threadIdx.x;

    // A candidate is {score, position}.
    auto better = [](int2 a, int2 b) {
        return b.x > a.x || (b.x == a.x && b.y < a.y) ? b : a;
    };
    int2 mine = {INT_MIN, INT_MAX};
    for (int i = t; i < width; i += blockDim.x)
        mine = better(mine, {scores[blockIdx.x * width + i], i});

    for (int step = 16; step > 0; step /= 2)
        mine = better(mine, {__shfl_xor_sync(0xffffffff, mine.x, step),
                             __shfl_xor_sync(0xffffffff, mine.y, step)});
    if (t % 32 == 0)
        of_warp[t / 32] = mine;
    __syncthreads();

    if (t == 0) {
        for (int warp = 1; warp < 4; warp++)
            mine = better(mine, of_warp[warp]);
        best[blockIdx.x] = mine.y;
    }
}
