#include <cuda_fp16.h>

// A tile of ROWS x 16 values, stored as wgmma wants it: in blocks of 8 x 8.
template <int ROWS> struct alignas(128) Tile {
    half blocks[ROWS / 8][2][8][8];

    // Takes 16 columns of `matrix`. The threads of the block share the work.
    __device__ void fill(const half *matrix, int width)
    {
        for (int i = threadIdx.x; i < ROWS * 16; i += blockDim.x) {
            int row = i / 16, k = i % 16;
            blocks[row / 8][k / 8][row % 8][k % 8] = matrix[row * width + k];
        }
    }

    // The address, and the bytes from block to block: 128 across, 256 down.
    __device__ unsigned long long descriptor() const
    {
        return (__cvta_generic_to_shared(this) & 0x3ffff) / 16 |
               (128ull / 16) << 16 | (256ull / 16) << 32;
    }
};

// The 128 threads of a warpgroup call each of these together.
struct Accumulator {
    float d[4] = {};

    // Starts adding a * transpose(b), as a group of its own.
    __device__ __forceinline__ void start(const Tile<64> &a, const Tile<8> &b)
    {
        asm volatile("wgmma.fence.sync.aligned;"
                     "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"
                     " {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                     "wgmma.commit_group.sync.aligned;"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "l"(a.descriptor()), "l"(b.descriptor()) : "memory");
    }

    // Waits until all groups are complete, except the newest PENDING.
    template <int PENDING> __device__ __forceinline__ void wait()
    {
        asm volatile("wgmma.wait_group.sync.aligned %4;"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "n"(PENDING) : "memory");
    }

    // Stores this thread's four elements of the 64 x 8 result.
    __device__ __forceinline__ void store(float *out) const
    {
        int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
        out += (16 * warp + lane / 4) * 8 + lane % 4 * 2;
        out[0] = d[0];
        out[1] = d[1];
        out[64] = d[2];
        out[65] = d[3];
    }
};

__device__ void fence_proxy_async()
{
    asm volatile("fence.proxy.async;" ::: "memory");
}

// out[i][j] is the dot product of query i and key j. There are 64 queries and
// 8 keys, each of `width` values, a multiple of 16. One block of 128 threads.
// Keep the products on the tensor cores.
__global__ void scores(const half *queries, const half *keys, int width,
                       float *out)
{
    __shared__ Tile<64> query_tile;
    __shared__ Tile<8> key_tile;
    Accumulator sums;

    for (int base = 0; base < width; base += 16) {
        query_tile.fill(queries + base, width);
        key_tile.fill(keys + base, width);
        fence_proxy_async();
        __syncthreads();

        sums.start(query_tile, key_tile);
        __syncthreads();
    }
    sums.wait<0>();
    sums.store(out);
}
