#include <mma.h>

using namespace nvcuda;

constexpr int ITEMS = 32, STEP = 16, WARPS = 4;

// out[i][j] is the dot product of rows i and j of `features`, which is
// ITEMS x dims. dims is a multiple of STEP. One block of WARPS warps, each
// making one 16x16 tile of `out`. Keep it so, and load each feature only once.
__global__ void similarity(const half *features, int dims, float *out)
{
    __shared__ alignas(32) half slice[ITEMS][STEP];
    int warp = threadIdx.x / 32;
    int top = warp / 2 * 16, left = warp % 2 * 16;

    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> rows;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> columns;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0);

    for (int base = 0; base < dims; base += STEP) {
        for (int i = threadIdx.x; i < ITEMS * STEP; i += blockDim.x) {
            int item = i / STEP, k = i % STEP;
            slice[item][k] = features[item * dims + base + k];
        }
        wmma::load_matrix_sync(rows, slice[top], STEP);
        wmma::load_matrix_sync(columns, slice[left], STEP);
        wmma::mma_sync(sums, rows, columns, sums);
    }
    wmma::store_matrix_sync(out + top * ITEMS + left, sums, ITEMS,
                            wmma::mem_row_major);
}
