#include <mma.h>

using namespace nvcuda;

constexpr int WIDTH = 16, WARPS = 2;

// The shared memory of one warp.
struct Tile {
    alignas(32) half tokens[16][WIDTH];
    alignas(32) float products[16][WIDTH];

    __device__ void multiply(const half *weights)
    {
        wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
        wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
        wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
        wmma::fill_fragment(c, 0);
        wmma::load_matrix_sync(a, tokens[0], WIDTH);
        wmma::load_matrix_sync(b, weights, WIDTH);
        wmma::mma_sync(c, a, b, c);
        wmma::store_matrix_sync(products[0], c, WIDTH, wmma::mem_row_major);
    }
};

// out = max(in * weights, 0). `in` and `out` are count x WIDTH, and `weights`
// is WIDTH x WIDTH. One block of WARPS warps. A warp takes 16 tokens, and two
// lanes move each token. Keep the tensor cores, and let no warp wait for
// another.
__global__ void linear(const half *in, int count, const half *weights,
                       float *out)
{
    __shared__ Tile tiles[WARPS];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    Tile &tile = tiles[warp];
    int row = lane / 2, first = lane % 2 * 8;
    int token = warp * 16 + row;

    bool exists = token < count;

    for (int k = first; k < first + 8; k++)
        tile.tokens[row][k] = exists ? in[token * WIDTH + k] : half(0);
    __syncwarp();

    tile.multiply(weights);
    __syncwarp();

    for (int k = first; exists && k < first + 8; k++)
        out[token * WIDTH + k] = fmaxf(tile.products[row][k], 0);
}
