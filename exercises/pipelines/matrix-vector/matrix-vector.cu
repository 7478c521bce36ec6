#include <cuda_pipeline.h>

constexpr int TILE = 32;

// out[t] is the sum over k of matrix[k * TILE + t] * x[k], for k below
// tiles * TILE. One block of TILE threads, and tiles >= 1.
// Bring x into shared memory with __pipeline_memcpy_async, a tile at a time,
// and keep the next tile in flight while you compute with this one.
__global__ void matrix_vector(const int *matrix, const int *x, int tiles,
                              int *out)
{
    // Write your code here.
}
