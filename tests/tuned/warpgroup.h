// wgmma and stmatrix on tiles of 64 halves a row, with the 128-byte swizzle.
#pragma once
#include "tuned.h"

DEVICE uint64_t descriptor(uint32_t address)
{
    return (address & 0x3ffff) >> 4 | uint64_t{1} << 16 | uint64_t{1024 >> 4} << 32 | uint64_t{1} << 62;
}

#define SUMS_8(d, i)                                                                                         \
    "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]),              \
        "+f"(d[i + 6]), "+f"(d[i + 7])
#define SUMS(d) SUMS_8(d, 0), SUMS_8(d, 8), SUMS_8(d, 16), SUMS_8(d, 24)
#define WGMMA_64_BY_64                                                                                       \
    "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14," \
    "%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, "

DEVICE void multiply(float (&d)[32], uint64_t a, uint64_t b, int adds)
{
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %34, 0; " WGMMA_64_BY_64 "%32, %33, p, 1, 1, 0, 0; }"
                 : SUMS(d)
                 : "l"(a), "l"(b), "r"(adds));
}

DEVICE void multiply_by_transposed(float (&d)[32], const uint32_t *a, uint64_t b)
{
    asm volatile(WGMMA_64_BY_64 "{%32,%33,%34,%35}, %36, 1, 1, 1, 1;"
                 : SUMS(d)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

// Keeps the compiler from moving a use of the accumulators across a wait or a fence.
DEVICE void pin(float (&d)[32])
{
    asm volatile("" : SUMS(d)::"memory");
}

// Stores a warp's 16 rows of accumulators as halves, from `first_row` on.
DEVICE void store_sums(uint32_t tile, int first_row, const float (&d)[32])
{
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int i = 0; i < 32; i += 8)
        PTX("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};",
            "r"(tile + swizzled(first_row + lane % 16, i / 4 + lane / 16)), "r"(pack_halves(d[i], d[i + 1])),
            "r"(pack_halves(d[i + 2], d[i + 3])), "r"(pack_halves(d[i + 4], d[i + 5])),
            "r"(pack_halves(d[i + 6], d[i + 7])));
}
