#include <climits>

// Finds the highest temperature in each row of `width` readings, width <= 32.
// One block, with one warp for each row. Keep a lane per reading.
__global__ void row_maxima(const int *readings, int width, int *warmest)
{
    int lane = threadIdx.x % 32, row = threadIdx.x / 32;

    if (lane < width) {
        int best = readings[row * width + lane];
        for (int step = 16; step > 0; step /= 2)
            best = max(best, __shfl_down_sync(0xffffffff, best, step));
        if (lane == 0)
            warmest[row] = best;
    }
}
