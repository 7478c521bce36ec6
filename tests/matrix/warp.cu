// wmma, mma.sync and ldmatrix, with their faults.
#include "../scenario.h"

#include <mma.h>

using namespace nvcuda;
using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__device__ __align__(32) half ones[32 * 32];
__device__ __align__(32) float results[32 * 32];
__managed__ float seen;

template <class Body> __global__ void kernel(Body body, bool fixed)
{
    body(fixed);
}

// flags: --extended-lambda
#define RUN(threads, ...)                                                                                    \
    kernel<<<1, 1024>>>([] __device__(bool) { ones[threadIdx.x] = 1; }, fixed);                              \
    kernel<<<1, threads>>>([] __device__(bool fixed) __VA_ARGS__, fixed);                                    \
    cudaDeviceSynchronize()

__device__ Sums product(const half *a, const half *b, unsigned stride = 16)
{
    FragmentA left;
    FragmentB right;
    Sums sums;
    wmma::fill_fragment(sums, 0);
    wmma::load_matrix_sync(left, a, stride);
    wmma::load_matrix_sync(right, b, 16);
    wmma::mma_sync(sums, left, right, sums);
    return sums;
}

__device__ unsigned load_square(const void *row)
{
    unsigned word;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(word) : "l"(row));
    return word;
}

SCENARIO_AND_FIX(lanes_exit_first, "warp-mask/matrix-needs-whole-warp", "has exited")
{
    RUN(64, {
        if (threadIdx.x >= (fixed ? 32 : 48))
            return;
        product(ones, ones);
    });
}

SCENARIO_AND_FIX(lanes_skip_to_a_barrier, "warp-mask/matrix-needs-whole-warp", "Only 16 of the 32 lanes")
{
    RUN(64, {
        if (threadIdx.x < (fixed ? 32 : 16))
            product(ones, ones);
        __syncthreads();
    });
}

SCENARIO(block_is_half_a_warp, "warp-mask/matrix-needs-whole-warp", "is not in the block")
{
    RUN(16, { product(ones, ones); });
}

SCENARIO(lanes_use_two_calls, "warp-mask/matrix-needs-whole-warp", "wait here instead")
{
    RUN(32, {
        if (threadIdx.x % 2)
            product(ones, ones);
        else
            product(ones + 256, ones);
    });
}

SCENARIO(lanes_meet_after_a_lock, "clean")
{
    RUN(32, {
        __shared__ int turn;
        if (threadIdx.x == 0)
            turn = 31;
        __syncwarp();
        while (atomicCAS(&turn, threadIdx.x, threadIdx.x - 1) != threadIdx.x)
            continue;
        float sum = product(ones, ones).x[0];
        if (threadIdx.x == 0)
            seen = sum;
    });
    REQUIRE(seen == 16);
}

SCENARIO_AND_FIX(pointer_by_thread, "warp-mask/matrix-arguments-differ", "the pointer of load_matrix_sync")
{
    RUN(64, { product(ones + threadIdx.x / (fixed ? 32 : 16) * 256, ones); });
}

SCENARIO_AND_FIX(pointer_misaligned, "out-of-bounds/matrix-pointer-misaligned", "8 bytes past")
{
    RUN(32, { product(ones + (fixed ? 16 : 4), ones); });
}

SCENARIO(pointer_aligned_to_16, "note:out-of-bounds/matrix-pointer-misaligned")
{
    RUN(32, { product(ones + 8, ones); });
}

SCENARIO_AND_FIX(padded_by_one, "out-of-bounds/matrix-stride-misaligned", "17 elements")
{
    RUN(32, { product(ones, ones, fixed ? 24 : 17); });
}

SCENARIO_AND_FIX(tile_past_the_end, "out-of-bounds/index-out-of-range", "ones[1024]")
{
    RUN(32, { product(ones + 32 * (fixed ? 16 : 17), ones, 32); });
}

SCENARIO_AND_FIX(load_before_the_barrier, "shared-race")
{
    RUN(32, {
        __shared__ __align__(32) half tile[256];
        for (int i = threadIdx.x; i < 256; i += 32)
            tile[i] = 2;
        if (fixed)
            __syncwarp();
        product(tile, ones);
    });
}

SCENARIO_AND_FIX(warps_store_one_tile, "global-race")
{
    RUN(64, {
        wmma::store_matrix_sync(results + threadIdx.x / 32 * (fixed ? 16 : 8), product(ones, ones), 32,
                                wmma::mem_col_major);
    });
}

// Garbage in the rows of A spoils only those rows of the product.
SCENARIO_AND_FIX(unwritten_rows, "uninitialized-read/shared-not-initialized")
{
    RUN(32, {
        __shared__ __align__(32) half tile[256];
        for (int i = threadIdx.x; i < 15 * 16; i += 32)
            tile[i] = 2;
        __syncwarp();
        __shared__ __align__(32) float sums[256];
        wmma::store_matrix_sync(sums, product(tile, ones), 16, wmma::mem_row_major);
        __syncwarp();
        if (threadIdx.x == 0 && sums[(fixed ? 14 : 15) * 16] > 0)
            seen = 1;
    });
}

SCENARIO_AND_FIX(accumulator_not_filled, "uninitialized-read/local-not-initialized")
{
    RUN(32, {
        FragmentA left;
        FragmentB right;
        Sums sums;
        if (fixed)
            wmma::fill_fragment(sums, 0);
        wmma::fill_fragment(left, 1);
        wmma::fill_fragment(right, 1);
        wmma::mma_sync(sums, left, right, sums);
        if (threadIdx.x == 0 && sums.x[0] == 16)
            seen = 1;
    });
}

// Only the first eight lanes give addresses for one square.
SCENARIO_AND_FIX(row_misaligned, "out-of-bounds/misaligned-access")
{
    RUN(32, {
        __shared__ uint4 rows[9];
        load_square(threadIdx.x < 8 ? (char *)rows + threadIdx.x * (fixed ? 16 : 18) : nullptr);
    });
}

SCENARIO(rows_in_global_memory, "out-of-bounds/matrix-not-in-shared-memory")
{
    RUN(32, { load_square(ones + threadIdx.x * 8); });
}

SCENARIO_AND_FIX(rows_written_by_their_givers, "shared-race")
{
    RUN(32, {
        __shared__ uint4 rows[32];
        rows[threadIdx.x] = {1, 2, 3, 4};
        if (fixed)
            __syncwarp();
        load_square(&rows[threadIdx.x]);
    });
}

SCENARIO(four_bit_integers, "unsupported", "m8n8k32")
{
    RUN(32, {
        int d[2];
        asm volatile("mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32 {%0,%1}, {%2}, {%2}, {%2,%2};"
                     : "=r"(d[0]), "=r"(d[1])
                     : "r"(threadIdx.x));
    });
}

SCENARIO(sparse_matrix, "unsupported", "mma.sp")
{
    RUN(32, {
        int d[2];
        asm volatile(
            "mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%2}, {%2,%2}, {%2,%2}, %2, 0;"
            : "=r"(d[0]), "=r"(d[1])
            : "r"(threadIdx.x));
    });
}
