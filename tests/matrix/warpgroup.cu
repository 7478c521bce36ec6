// wgmma, with its faults. tests/tuned has more: it leaves out each wait and fence of whole programs.
// flags: -arch=sm_90a
#include "../scenario.h"

#include <cstdint>

#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
#define FENCE() PTX("wgmma.fence.sync.aligned;")
#define COMMIT() PTX("wgmma.commit_group.sync.aligned;")
#define WAIT(count) PTX("wgmma.wait_group.sync.aligned " #count ";")

constexpr uint32_t ONES = 0x3c003c00, TWOS = 0x40004000;
__shared__ __align__(128) uint32_t a[512], b[128];
__managed__ float results[256];

struct Sums {
    float x[4];
};

__device__ uint64_t descriptor(const void *tile, uint64_t stride = 256)
{
    return (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 128 >> 4 << 16 | stride >> 4 << 32;
}

__device__ void fill(uint32_t pair, bool fences = true)
{
    for (int i = threadIdx.x; i < 512; i += blockDim.x)
        a[i] = ONES;
    for (int i = threadIdx.x; i < 128; i += blockDim.x)
        b[i] = pair;
    if (fences)
        PTX("fence.proxy.async;");
    __syncthreads();
}

__device__ void multiply(Sums &d, uint64_t left = descriptor(a))
{
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %5, 1, 1, 1, 0, 0;"
                 : "+f"(d.x[0]), "+f"(d.x[1]), "+f"(d.x[2]), "+f"(d.x[3])
                 : "l"(left), "l"(descriptor(b)));
}

__device__ void multiply(Sums &d, const uint32_t *left)
{
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, {%4,%5,%6,%7}, %8, 1, 1, 1, 0;"
        : "+f"(d.x[0]), "+f"(d.x[1]), "+f"(d.x[2]), "+f"(d.x[3])
        : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "l"(descriptor(b)));
}

__device__ void multiply_and_wait(uint64_t left = descriptor(a))
{
    Sums d = {};
    FENCE();
    multiply(d, left);
    COMMIT();
    WAIT(0);
    results[threadIdx.x] = d.x[0];
}

__device__ void set_factor(uint32_t *left, int round)
{
    for (int i = 0; i < 4; i++)
        left[i] = ONES + threadIdx.x + 256 * i + (round << 16);
}

#define RUN(kernel, threads) (kernel<<<1, threads>>>(fixed), cudaDeviceSynchronize())

__global__ void read_early(bool fixed)
{
    Sums d = {};
    fill(ONES);
    FENCE();
    multiply(d);
    COMMIT();
    fixed ? ({ WAIT(0); }) : __syncthreads();
    float twice = 2 * d.x[3];
    WAIT(0);
    results[threadIdx.x] = twice;
}

SCENARIO_AND_FIX(read_before_the_wait, "uninitialized-read/wgmma-not-waited", "tensor cores")
{
    RUN(read_early, 128);
    REQUIRE(results[127] == 32);
}

__global__ void two_in_flight(bool fixed)
{
    Sums d[2] = {};
    fill(ONES);
    for (int round = 0; round < 4; round++) {
        FENCE();
        multiply(d[round % 2]);
        COMMIT();
        WAIT(1);
        results[threadIdx.x] = d[(round + fixed) % 2].x[0];
    }
    WAIT(0);
}

SCENARIO_AND_FIX(read_the_newer_group, "uninitialized-read/wgmma-wait-count", "count of 1")
{
    RUN(two_in_flight, 128);
    REQUIRE(results[0] == 32);
}

__global__ void clear_early(bool fixed)
{
    Sums d = {};
    fill(ONES);
    FENCE();
    multiply(d);
    if (fixed)
        COMMIT();
    WAIT(0);
    for (float &x : d.x)
        x = 0;
}

SCENARIO_AND_FIX(write_without_a_commit, "uninitialized-read/wgmma-not-committed", "writes an accumulator")
{
    RUN(clear_early, 128);
}

__device__ Sums by_value(Sums d)
{
    multiply(d);
    return d;
}

// One fence is enough while only wgmma touches the accumulators, and copying them is no use of them.
__global__ void accumulate(bool)
{
    Sums d = {{float(threadIdx.x)}};
    fill(ONES);
    FENCE();
    for (int round = 0; round < 3; round++) {
        d = by_value(by_value(d));
        COMMIT();
        WAIT(0);
    }
    results[threadIdx.x] = d.x[0];
}

SCENARIO(one_fence_and_copies, "clean")
{
    RUN(accumulate, 256);
    REQUIRE(results[255] == 255 + 6 * 16);
}

__global__ void rescale(bool fixed)
{
    Sums d = {};
    fill(ONES);
    FENCE();
    for (int round = 0; round < 2; round++) {
        multiply(d);
        COMMIT();
        WAIT(0);
        d.x[1] *= threadIdx.x;
        if (fixed)
            FENCE();
    }
}

SCENARIO_AND_FIX(rescale_without_a_fence, "uninitialized-read/wgmma-fence-missing", "writes the accumulators")
{
    RUN(rescale, 128);
}

__global__ void reload(bool fixed)
{
    Sums d = {};
    uint32_t left[2][4];
    fill(ONES);
    for (int round = 0; round < 3; round++) {
        set_factor(left[fixed ? round % 2 : 0], round);
        FENCE();
        multiply(d, left[fixed ? round % 2 : 0]);
        COMMIT();
        WAIT(1);
    }
    WAIT(0);
}

SCENARIO_AND_FIX(factor_overwritten, "uninitialized-read/wgmma-wait-count", "writes the registers of A")
{
    RUN(reload, 128);
}

__global__ void late_factor(bool fixed)
{
    Sums d = {};
    uint32_t left[4];
    fill(ONES);
    FENCE();
    set_factor(left, 0);
    if (fixed)
        FENCE();
    multiply(d, left);
    COMMIT();
    WAIT(0);
}

SCENARIO_AND_FIX(factor_after_the_fence, "uninitialized-read/wgmma-fence-missing", "the A registers")
{
    RUN(late_factor, 128);
}

__global__ void refill(bool fixed)
{
    Sums d = {};
    fill(ONES);
    FENCE();
    multiply(d);
    COMMIT();
    fixed ? ({ WAIT(0); }) : __syncthreads();
    // No barrier is needed after the wait, which covers the other warps' reads too.
    fill(TWOS);
    WAIT(0);
}

SCENARIO_AND_FIX(refill_before_the_wait, "shared-race/wgmma-operand-overwritten")
{
    RUN(refill, 128);
}

__global__ void unfenced(bool fixed)
{
    fill(ONES, fixed);
    multiply_and_wait();
}

SCENARIO_AND_FIX(stores_without_a_proxy_fence, "shared-race/missing-proxy-fence")
{
    RUN(unfenced, 128);
}

// The wait orders the warpgroup's wgmma, but not its other accesses.
__global__ void wait_as_barrier(bool fixed)
{
    __shared__ int flag;
    fill(ONES);
    if (threadIdx.x == 0)
        flag = 1;
    multiply_and_wait();
    if (fixed)
        __syncthreads();
    results[threadIdx.x] = flag;
}

SCENARIO_AND_FIX(wait_is_no_barrier, "shared-race", "flag")
{
    RUN(wait_as_barrier, 128);
}

__global__ void after_a_producer(bool fixed, bool meets)
{
    fill(ONES);
    if (threadIdx.x >= (fixed ? 128 : 32))
        multiply_and_wait();
    if (meets)
        __syncthreads();
}

SCENARIO_AND_FIX(consumers_start_at_warp_1, "warp-mask/wgmma-needs-whole-warpgroup")
{
    after_a_producer<<<1, fixed ? 256 : 160>>>(fixed, false);
    cudaDeviceSynchronize();
}

SCENARIO(one_warp_at_a_barrier, "warp-mask/wgmma-needs-whole-warpgroup", "waits at a barrier")
{
    after_a_producer<<<1, 128>>>(false, true);
    cudaDeviceSynchronize();
}

__global__ void by_warp(bool fixed)
{
    fill(ONES);
    multiply_and_wait(descriptor(a + (fixed ? 0 : threadIdx.x / 32 * 128), 0));
}

SCENARIO_AND_FIX(descriptor_by_warp, "warp-mask/matrix-arguments-differ", "descriptors for A")
{
    RUN(by_warp, 128);
}

__global__ void wide_stride(bool fixed)
{
    fill(ONES);
    multiply_and_wait(descriptor(a, fixed ? 256 : 512));
}

SCENARIO_AND_FIX(stride_too_large, "out-of-bounds/wgmma-descriptor-out-of-range", "as part of A")
{
    RUN(wide_stride, 128);
}

__global__ void never_filled(bool)
{
    multiply_and_wait();
}

SCENARIO(operands_never_written, "uninitialized-read/shared-not-initialized")
{
    RUN(never_filled, 128);
    REQUIRE(results[0] != 1);
}
