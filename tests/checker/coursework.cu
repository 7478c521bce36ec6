// Right programs as people write them, each a trap for a false alarm, and faulty ones that look like them.
#include "launch.h"
#include <cmath>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr unsigned ALL = 0xffffffff;

__device__ void add_by_swapping(double *address, double value)
{
    auto *word = (unsigned long long *)address;
    unsigned long long old = *word, assumed;
    do {
        assumed = old;
        old = atomicCAS(word, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != old);
}
__global__ void swaps(double *out) { add_by_swapping(out, threadIdx.x); }
SCENARIO(guess_then_swap, "note:global-race") { REQUIRE(launch(swaps, 4, 64) == 4 * 2016); }

__global__ void swaps_once(int *out)
{
    int old = *out;
    atomicCAS(out, old, old + 1);
}
SCENARIO(swap_without_a_loop, "global-race") { REQUIRE(launch(swaps_once, 2, 32)); }

__global__ void trusts_its_guess(int *out)
{
    int old = *out, assumed;
    if (old >= 40) return;
    do old = atomicCAS(out, assumed = old, old + 1);
    while (assumed != old);
}
SCENARIO(guess_that_decides, "global-race") { REQUIRE(launch(trusts_its_guess, 8, 32)); }

__global__ void reloads(int *out)
{
    int old;
    do old = *(volatile int *)out;
    while (atomicCAS(out, old, old + 2) != old);
}
SCENARIO(guess_on_every_turn, "note:global-race") { REQUIRE(launch(reloads, 3, 40) == 240); }

template <class T> __device__ T block_sum(T value)
{
    static __shared__ T partial[32];
    int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    for (int d = warpSize / 2; d; d /= 2) value += __shfl_down_sync(ALL, value, d);
    if (!lane) partial[warp] = value;
    __syncthreads();
    value = threadIdx.x < blockDim.x / warpSize ? partial[lane] : T(0);
    for (int d = warpSize / 2; !warp && d; d /= 2) value += __shfl_down_sync(ALL, value, d);
    return value;
}
template <class T> __global__ void sums(float *out)
{
    T sum = block_sum(T(1));
    if (!threadIdx.x) atomicAdd(out, float(sum));
}
SCENARIO(sum_of_doubles, "clean") { REQUIRE(launch(sums<double>, 3, 160) == 480); }
SCENARIO(sum_of_halves, "clean") { REQUIRE(launch(sums<__half>, 3, 160) == 480); }
SCENARIO(sum_of_bfloats, "clean") { REQUIRE(launch(sums<__nv_bfloat16>, 3, 128) == 384); }

__global__ void half_atomics(float *out)
{
    __shared__ __half bins[3];
    if (threadIdx.x < 2) bins[threadIdx.x + 1] = 0;
    __syncthreads();
    atomicAdd(&bins[1 + threadIdx.x % 2], __float2half(1));
    __syncthreads();
    if (!threadIdx.x) *out = __half2float(bins[1]);
}
SCENARIO(atomics_on_halves, "clean") { REQUIRE(launch(half_atomics, 1, 64) == 32); }

__global__ void softmax(float *out, int count)
{
    __shared__ float peak[128];
    int t = threadIdx.x;
    float x = t < count ? sinf(t) * 3 : -INFINITY;
    peak[t] = x;
    for (int d = blockDim.x / 2; __syncthreads(), d; d /= 2)
        if (t < d) peak[t] = fmaxf(peak[t], peak[t + d]);
    if (t < count) atomicAdd(out, expf(x - peak[0]) * powf(2, 0.5f) + erff(0.f) + (float)lgamma(1.0));
}
SCENARIO(math_library, "clean")
{
    float peak = -3, sum = 0;
    for (int t = 0; t < 100; t++) peak = fmaxf(peak, sinf(t) * 3);
    for (int t = 0; t < 100; t++) sum += expf(sinf(t) * 3 - peak) * sqrtf(2);
    REQUIRE(fabsf(launch(softmax, 1, 128, 100) - sum) < 1e-3);
}

__global__ void monte_carlo(int *out)
{
    unsigned long long state = blockIdx.x * blockDim.x + threadIdx.x;
    auto uniform = [&] { return ((state = state * 6364136223846793005ULL + 1442695040888963407ULL) >> 40) / 0x1p24f; };
    for (int i = 0; i < 50; i++) {
        cuFloatComplex point = make_cuFloatComplex(uniform(), uniform());
        if (cuCabsf(point) < 1) atomicAdd(out, 1);
    }
}
SCENARIO(random_numbers, "clean") { REQUIRE(abs(launch(monte_carlo, 2, 64) - 5027) < 150); }

__global__ void bitonic(int *out)
{
    extern __shared__ int keys[];
    unsigned t = threadIdx.x;
    keys[t] = t * 37 % 256;
    __syncthreads();
    for (unsigned k = 2; k <= blockDim.x; k <<= 1)
        for (unsigned j = k >> 1; j; j >>= 1) {
            unsigned other = t ^ j;
            if (other > t && (keys[t] > keys[other]) == !(t & k)) {
                int kept = keys[t];
                keys[t] = keys[other], keys[other] = kept;
            }
            j > 16 || (j == 1 && k >= 32) ? __syncthreads() : __syncwarp();
        }
    if (keys[t] == t) atomicAdd(out, 1);
}
SCENARIO(warp_and_block_barriers, "clean")
{
    int *out = zeroed(1);
    bitonic<<<1, 256, 1024>>>(out);
    REQUIRE(fetch(out) == 256);
}

struct Particle {
    float3 position;
    bool alive;
    float4 colour;
};
__global__ void particles(float *out, Particle *all)
{
    __shared__ Particle tile[32];
    Particle own;
    own.position = make_float3(threadIdx.x, 1, 2), own.alive = true, own.colour.x = 3;
    all[threadIdx.x] = tile[threadIdx.x] = own;
    __syncthreads();
    Particle other;
    memcpy(&other, &tile[31 - threadIdx.x], sizeof other);
    if (other.alive) out[threadIdx.x] = other.position.x + other.colour.x;
}
SCENARIO(partly_set_structs, "clean")
{
    Particle *all;
    cudaMalloc(&all, 32 * sizeof *all);
    REQUIRE(launch(particles, 1, 32, all) == 34 && fetch(all + 5).position.x == 5);
}

__global__ void hash_table(int *out)
{
    int key = 1 + (blockIdx.x * blockDim.x + threadIdx.x) % 300;
    for (int slot = key * 7 % 512;; slot = (slot + 1) % 512) {
        int found = atomicCAS(out + 1 + slot, 0, key);
        if (!found) atomicAdd(out, 1);
        if (!found || found == key) return;
    }
}
SCENARIO(open_addressing, "clean") { REQUIRE(launch(hash_table, 8, 128) == 300); }

__global__ void __launch_bounds__(128) chained_scan(int *out)
{
    __shared__ int ticket;
    if (!threadIdx.x) ticket = atomicAdd(out + 1, 1);
    __syncthreads();
    if (threadIdx.x) return;
    int *ready = out + 2, *totals = out + 4096;
    while (ticket && !atomicAdd(ready + ticket - 1, 0)) {}
    __threadfence();
    totals[ticket] = (ticket ? totals[ticket - 1] : 0) + 1;
    if (ticket == gridDim.x - 1) *out = totals[ticket];
    __threadfence();
    atomicExch(ready + ticket, 1);
}
SCENARIO(blocks_in_ticket_order, "clean") { REQUIRE(launch(chained_scan, 2500, 128) == 2500); }

__global__ void three_dimensions(long long *out, const int *__restrict__ table)
{
    int kind = (threadIdx.z + blockIdx.z * 2 + blockIdx.y) % 5;
    long long value = __ldg(table + kind);
    switch (kind) {
    case 0: value += 1LL << 33; break;
    case 1: value += __popcll(255) + __clz(1); break;
    case 2: value += __umulhi(1U << 31, 6); [[fallthrough]];
    case 3: value += __brev(1U << 31); break;
    default: value -= 7 / (kind - 2);
    }
    atomicAdd((unsigned long long *)out, value);
}
SCENARIO(switches_in_three_dimensions, "clean")
{
    const long long by_kind[] = {1LL << 33, 39, 4, 1, -3};
    long long want = 0;
    for (int i = 0; i < 3 * 2 * 3; i++) want += by_kind[(i % 3 + i / 3 % 2 * 2 + i / 6) % 5] * 10;
    REQUIRE(launch(three_dimensions, dim3(1, 3, 2), dim3(5, 2, 3), (const int *)zeroed(5)) == want);
}

__global__ void aggregated_filter(int *out)
{
    if (threadIdx.x % 3 == 0) {
        unsigned active = __activemask(), lane = threadIdx.x % 32;
        int leader = __ffs(active) - 1, first;
        if (lane == leader) first = atomicAdd(out, __popc(active));
        first = __shfl_sync(active, first, leader);
        out[1 + first + __popc(active & ((1U << lane) - 1))] = 1;
    }
}
SCENARIO(warp_aggregated_atomics, "clean") { REQUIRE(launch(aggregated_filter, 2, 96) == 64); }
