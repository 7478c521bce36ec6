#include <cuda_pipeline.h>

constexpr int TILE = 32;

// out[t] is the sum over k of matrix[k * TILE + t] * x[k], for k below
// tiles * TILE. One block of TILE threads, and tiles >= 1.
// Bring x into shared memory with __pipeline_memcpy_async, a tile at a time,
// and keep the next tile in flight while you compute with this one.
__global__ void matrix_vector(const int *matrix, const int *x, int tiles,
                              int *out)
{
    __shared__ int stage[2][TILE];
    int t = threadIdx.x;

    auto start_tile = [&](int tile) {
        if (tile < tiles)
            __pipeline_memcpy_async(&stage[tile % 2][t], &x[tile * TILE + t],
                                    sizeof(int));
        __pipeline_commit();
    };

    int sum = 0;
    start_tile(0);
    for (int tile = 0; tile < tiles; tile++) {
        start_tile(tile + 1);
        __pipeline_wait_prior(1);
        __syncthreads();

        for (int k = 0; k < TILE; k++)
            sum += matrix[(tile * TILE + k) * TILE + t] * stage[tile % 2][k];
        __syncthreads();
    }
    out[t] = sum;
}
