// C = A * B as it is done on Ampere: three stages of cp.async into swizzled tiles, ldmatrix, and mma.sync.
// recorded: ok 3c83fdab
#include "tuned.h"

constexpr int M = 128, N = 128, K = 320;
constexpr int TILE = 64, STAGES = 3, THREADS = 128, TILE_BYTES = TILE * TILE * sizeof(half);

DEVICE void load_stage(uint32_t stage, const half *a, const half *b, int step)
{
#pragma unroll
    for (int i = threadIdx.x; i < TILE * 8; i += THREADS) {
        const int row = i / 8, piece = i % 8;
        copy_16_bytes(stage + swizzled(row, piece), a + row * K + step * TILE + piece * 8);
        copy_16_bytes(stage + TILE_BYTES + swizzled(row, piece), b + (step * TILE + row) * N + piece * 8);
    }
}

#define LOAD_SQUARES(r, modifiers, address)                                                                  \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" modifiers ".shared.b16 {%0,%1,%2,%3}, [%4];"                \
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])                                            \
                 : "r"(address))

DEVICE void mma(float (&d)[4], const uint32_t *a, const uint32_t *b)
{
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// Each warp has 32 x 32 of the block's tile.
DEVICE void multiply_stage(float (&sums)[2][4][4], uint32_t stage, int top, int left)
{
    const int row = threadIdx.x % 16, piece = threadIdx.x % 32 / 16;
#pragma unroll
    for (int k = 0; k < TILE; k += 16) {
        uint32_t a[2][4], b[2][4];
#pragma unroll
        for (int i = 0; i < 2; i++) {
            LOAD_SQUARES(a[i], "", stage + swizzled(top + 16 * i + row, k / 8 + piece));
            LOAD_SQUARES(b[i], ".trans", stage + TILE_BYTES + swizzled(k + row, left / 8 + 2 * i + piece));
        }
#pragma unroll
        for (int i = 0; i < 8; i++)
            mma(sums[i / 4][i % 4], a[i / 4], &b[i % 4 / 2][i % 2 * 2]);
    }
}

__global__ __launch_bounds__(THREADS) void gemm(const half *a, const half *b, half *c)
{
    __shared__ __align__(128) char stages[STAGES][2 * TILE_BYTES];
    const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 32;
    a += blockIdx.y * TILE * K;
    b += blockIdx.x * TILE;
    c += blockIdx.y * TILE * N + blockIdx.x * TILE;

    for (int step = 0; step < STAGES - 1; step++) {
        load_stage(shared_address(stages[step]), a, b, step);
        NEEDED(1, "shared-race/async-copy-wait-count", PTX("cp.async.commit_group;"));
    }
    float sums[2][4][4] = {};
    for (int step = 0; step < K / TILE; step++) {
        NEEDED(2, "shared-race/async-copy-not-waited", PTX("cp.async.wait_group %0;", "n"(STAGES - 2)));
        NEEDED(3, "shared-race", __syncthreads());
        const int ahead = step + STAGES - 1;
        if (ahead < K / TILE)
            load_stage(shared_address(stages[ahead % STAGES]), a, b, ahead);
        NEEDED(4, "shared-race", PTX("cp.async.commit_group;"));
        multiply_stage(sums, shared_address(stages[step % STAGES]), top, left);
    }

    // The results go through the last stage, so that the stores to global memory are 16 bytes wide.
    char *tile = stages[(K / TILE - 1) % STAGES];
    NEEDED(5, "shared-race", __syncthreads());
#pragma unroll
    for (int i = 0; i < 16; i++) {
        const float *pair = &sums[i / 8][i % 8 / 2][i % 2 * 2];
        const int row = top + i / 8 * 16 + i % 2 * 8 + lane / 4;
        *(uint32_t *)(tile + swizzled(row, left / 8 + i % 8 / 2) + lane % 4 * 4) =
            pack_halves(pair[0], pair[1]);
    }
    NEEDED(6, "shared-race", __syncthreads());
    for (int i = threadIdx.x; i < TILE * 8; i += THREADS)
        *(uint4 *)(c + i / 8 * N + i % 8 * 8) = *(const uint4 *)(tile + swizzled(i / 8, i % 8));
}

int main(int count, char **arguments)
{
    choose_omission(count, arguments);
    Input a(M * K, 1), b(K * N, 2);
    half *c;
    cudaMalloc(&c, M * N * sizeof(half));
    gemm<<<omits ? dim3() : dim3(N / TILE, M / TILE), THREADS>>>(a.device, b.device, c);
    return report(c, M, N, 0.02, [&](int row, int column) {
        double sum = 0;
        for (int k = 0; k < K; k++)
            sum += a[row * K + k] * b[k * N + column];
        return sum;
    });
}
