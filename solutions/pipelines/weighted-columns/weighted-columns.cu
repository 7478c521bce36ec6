#include <cuda_pipeline.h>

constexpr int WIDTH = 64, STAGES = 3;

// out[x] is the sum over all rows y of (y + 1) * table[y][x].
// One block of WIDTH threads. Keep it so, and keep later rows loading while
// this one is used from shared memory.
__global__ void weighted_columns(const int *table, int rows, int *out)
{
    __shared__ int stage[STAGES][WIDTH];
    int x = threadIdx.x;

    auto start_row = [&](int y) {
        __pipeline_memcpy_async(&stage[y % STAGES][x], &table[y * WIDTH + x],
                                sizeof(int));
    };

    for (int y = 0; y < STAGES - 1; y++) {
        if (y < rows)
            start_row(y);
        __pipeline_commit();
    }

    int sum = 0;
    for (int y = 0; y < rows; y++) {
        if (y + STAGES - 1 < rows)
            start_row(y + STAGES - 1);
        __pipeline_commit();
        __pipeline_wait_prior(STAGES - 1);
        sum += (y + 1) * stage[y % STAGES][x];
    }
    out[x] = sum;
}
