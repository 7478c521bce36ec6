#include <cuda/ptx>

namespace ptx = cuda::ptx;

constexpr int WIDTH = 64;

// out[y][x] = codes[y][x] * scales[y]. One block of WIDTH threads. Keep a
// thread per column, and keep storing each row with a bulk copy.
__global__ void unpack(const signed char *codes, const int *scales, int height,
                       int *out)
{
    __shared__ alignas(16) int row[WIDTH];
    int x = threadIdx.x;

    for (int y = 0; y < height; y++) {
        row[x] = codes[y * WIDTH + x] * scales[y];
        __syncthreads();

        if (x == 0) {
            ptx::cp_async_bulk(ptx::space_global, ptx::space_shared,
                               out + y * WIDTH, row, sizeof row);
            ptx::cp_async_bulk_commit_group();
        }
        __syncthreads();
    }
    if (x == 0)
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}
