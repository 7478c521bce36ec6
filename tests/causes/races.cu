// Each cause of a race within a launch. Where its page names a remedy, `fixed` applies that remedy.
#include "../scenario.h"
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
enum { FLAG = 1000, COUNT = 1001 };

static int *zeroed()
{
    int *memory;
    cudaMalloc(&memory, 4096);
    cudaMemset(memory, 0, 4096);
    return memory;
}

template <class... Extra> static void run(void (*kernel)(int *, bool, Extra...), int blocks, dim3 threads, Extra... extra)
{
    kernel<<<blocks, threads, 1024>>>(zeroed(), fixed, extra...);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

// Lanes of one warp race first, but __syncwarp() would not be enough.
__global__ void neighbours(int *out, bool fixed)
{
    __shared__ int a[64], b[64];
    int t = threadIdx.x;
    a[t] = t;
    b[t] = t;
    if (fixed) __syncthreads();
    out[t] = a[(t + 1) % blockDim.x];
    out[t] += b[(t + 2) % blockDim.x];
}
SCENARIO_AND_FIX(widest_pair, "shared-race/missing-barrier", "warps") { run(neighbours, 1, 64); }
SCENARIO(block_of_three, "shared-race/missing-barrier", "lanes") { run(neighbours, 1, 3); }

__global__ void tiles(int *out, bool fixed)
{
    __shared__ int tile[64];
    int t = threadIdx.x;
    for (int round = 0; round < 3; round++) {
        tile[t] = round;
        __syncthreads();
        for (int k = 0; k < 2; k++) out[t] += tile[63 - t];
        if (fixed) __syncthreads();
    }
}
SCENARIO_AND_FIX(next_round, "shared-race/overwritten-too-soon", "next round") { run(tiles, 1, 64); }

__global__ void clear_then_mark(int *out, bool fixed)
{
    __shared__ int seen[64];
    seen[threadIdx.x] = 0;
    if (fixed) __syncthreads();
    seen[63 - threadIdx.x] = 1;
}
SCENARIO_AND_FIX(two_writes, "shared-race/unordered-writes") { run(clear_then_mark, 1, 64); }

__global__ void within_warps(int *out, bool fixed)
{
    __shared__ int slots[64];
    slots[threadIdx.x] = 1;
    if (fixed) __syncwarp();
    out[threadIdx.x] = slots[threadIdx.x ^ 1];
}
SCENARIO_AND_FIX(lanes_only, "shared-race/missing-warp-sync") { run(within_warps, 1, 64); }

__global__ void fence_for_barrier(int *out, bool fixed)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    fixed ? __syncthreads() : __threadfence_block();
    out[threadIdx.x] = tile[63 - threadIdx.x];
}
SCENARIO_AND_FIX(fence, "shared-race/fence-is-no-barrier") { run(fence_for_barrier, 1, 64); }

__global__ void tail(int *out, bool fixed)
{
    __shared__ volatile int part[64];
    int t = threadIdx.x;
    part[t] = part[t + 32] = 1;
    __syncthreads();
    for (int d = 16; d; d /= 2) {
        int other = part[t + d];
        if (fixed) __syncwarp();
        part[t] += other;
        if (fixed) __syncwarp();
    }
}
SCENARIO_AND_FIX(volatile_tail, "shared-race/volatile-is-no-barrier") { run(tail, 1, 32); }

__global__ void leaves_early(int *out, bool fixed)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    if (!fixed && threadIdx.x >= 32) return;
    __syncthreads();
    if (threadIdx.x < 32) out[threadIdx.x] = tile[63 - threadIdx.x];
}
SCENARIO_AND_FIX(exits, "shared-race/exited-before-barrier") { run(leaves_early, 1, 64); }

__global__ void copies(int *out, bool fixed)
{
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &out[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    if (fixed) __syncthreads();
    out[64 + threadIdx.x] = tile[63 - threadIdx.x];
}
SCENARIO_AND_FIX(async_copy, "shared-race/async-copy-in-flight") { run(copies, 1, 64); }

__global__ void shift(int *out, bool fixed, bool meets_in_block)
{
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank();
    for (int round = 0; round < 2; round++) {
        int next = out[(i + 32) % grid.size()];
        if (fixed) grid.sync();
        else if (meets_in_block) __syncthreads();
        out[i] = next + 1;
        grid.sync();
    }
}
static void run_shift(bool meets_in_block)
{
    int *out = zeroed();
    void *arguments[] = {&out, &fixed, &meets_in_block};
    cudaLaunchCooperativeKernel((void *)shift, 3, 32, arguments);
    cudaDeviceSynchronize();
}
SCENARIO_AND_FIX(block_for_grid, "global-race/block-barrier-only") { run_shift(true); }
SCENARIO_AND_FIX(second_grid_barrier, "global-race/blocks-unordered") { run_shift(false); }

__global__ void flatten(int *out, bool fixed) { out[threadIdx.y * (fixed ? blockDim.x : blockDim.y) + threadIdx.x] = threadIdx.x; }
SCENARIO_AND_FIX(wrong_index, "global-race/same-element") { run(flatten, 1, dim3(16, 4)); }

__global__ void two_arrays(int *out, bool fixed)
{
    extern __shared__ short narrow[];
    extern __shared__ int wide[];
    (fixed ? (short *)(wide + 64) : narrow)[threadIdx.x] = 1;
    wide[threadIdx.x] = 2;
}
SCENARIO_AND_FIX(dynamic_arrays, "shared-race/overlapping-shared-arrays") { run(two_arrays, 1, 64); }

// The tickets make a chain of relaxed atomics, which is beside the point.
__global__ void count(int *out, bool fixed)
{
    for (int round = 0; round < 2; round++) {
        int bin = atomicAdd(out + COUNT, 1) % 3;
        if (fixed) {
            atomicAdd(out + bin, 1);
            continue;
        }
        int before = out[bin];
        out[bin] = before + 1;
    }
}
SCENARIO_AND_FIX(lost_update, "global-race/update-not-atomic", "blocks") { run(count, 3, 64); }

__global__ void append(int *out, bool fixed)
{
    unsigned slot = fixed ? atomicAdd(out + COUNT, 1) : atomicInc((unsigned *)out + COUNT, 49);
    if (slot < 50) out[slot] = threadIdx.x;
}
SCENARIO_AND_FIX(log_wraps, "global-race/counter-wraps") { run(append, 2, 64); }

enum Fence { NONE, BLOCK, DEVICE };
__device__ void fence(Fence kind, bool fixed)
{
    if (kind == DEVICE || fixed) __threadfence();
    else if (kind == BLOCK) __threadfence_block();
}

__global__ void last_block(int *out, bool fixed, Fence release, Fence acquire)
{
    __shared__ bool last;
    out[blockIdx.x * 64 + threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        fence(release, fixed);
        last = atomicAdd(out + COUNT, 1) == gridDim.x - 1;
        fence(acquire, fixed);
    }
    __syncthreads();
    if (last) out[512 + threadIdx.x] = out[threadIdx.x] + out[64 + threadIdx.x];
}
SCENARIO_AND_FIX(no_fences, "global-race/missing-fences", "one_order") { run(last_block, 3, 64, NONE, NONE); }
SCENARIO(no_release, "global-race/missing-release") { run(last_block, 3, 64, NONE, DEVICE); }
SCENARIO(no_acquire, "global-race/missing-acquire") { run(last_block, 3, 64, DEVICE, NONE); }
SCENARIO(narrow_fence, "global-race/scope-too-narrow") { run(last_block, 3, 64, DEVICE, BLOCK); }

__global__ void block_atomic(int *out, bool fixed) { fixed ? atomicAdd(out, 1) : atomicAdd_block(out, 1); }
SCENARIO_AND_FIX(narrow_atomic, "global-race/scope-too-narrow") { run(block_atomic, 2, 1); }

__global__ void announce(int *out, bool fixed, bool flag_first)
{
    Atomic flag(out[FLAG]);
    if (blockIdx.x == 1) {
        while (!flag.load(cuda::memory_order_acquire)) {}
        out[512 + threadIdx.x] = out[threadIdx.x];
        return;
    }
    if (flag_first && !fixed) flag.store(1, cuda::memory_order_release);
    out[threadIdx.x] = 1;
    if (fixed) __syncthreads();
    if (threadIdx.x == 0 && (fixed || !flag_first)) flag.store(1, cuda::memory_order_release);
}
SCENARIO_AND_FIX(speaks_for_block, "global-race/signal-before-barrier") { run(announce, 2, 64, false); }
SCENARIO_AND_FIX(flag_first, "global-race/signal-before-access") { run(announce, 2, 1, true); }

enum Flaw { INVERTED, UNFENCED, PLAIN_UNLOCK };
__global__ void locked(int *out, bool fixed, Flaw flaw)
{
    bool fences = fixed || flaw != UNFENCED;
    int goes_on = !fixed && flaw == INVERTED;
    while (atomicCAS(out + FLAG, 0, 1) != goes_on) {}
    if (fences) __threadfence();
    out[0]++;
    out[1]++;
    if (fences) __threadfence();
    if (!fixed && flaw == PLAIN_UNLOCK) out[FLAG] = 0;
    else atomicExch(out + FLAG, 0);
}
SCENARIO_AND_FIX(inverted_lock, "global-race/lock-excludes-nobody") { run(locked, 2, 4, INVERTED); }
SCENARIO(unfenced_lock, "global-race/missing-fences") { run(locked, 3, 1, UNFENCED); }
SCENARIO(plain_unlock, "global-race/atomic-and-plain") { run(locked, 3, 1, PLAIN_UNLOCK); }

__global__ void relay(int *out, bool fixed)
{
    Atomic flag(out[FLAG]);
    while (flag.load(cuda::memory_order_relaxed) != blockIdx.x) {}
    if (blockIdx.x == 0) out[0] = 42;
    if (blockIdx.x != 1) __threadfence();
    if (blockIdx.x == 2) out[1] = out[0];
    fixed ? (void)flag.fetch_add(1, cuda::memory_order_relaxed) : flag.store(blockIdx.x + 1, cuda::memory_order_relaxed);
}
SCENARIO_AND_FIX(store_breaks_chain, "global-race/missing-order") { run(relay, 3, 1); }

__global__ void two_sizes(int *out, bool fixed)
{
    threadIdx.x || fixed ? atomicAdd((unsigned long long *)out, 1ULL) : atomicAdd(out, 1);
}
SCENARIO_AND_FIX(sizes, "global-race/atomic-sizes-differ") { run(two_sizes, 1, 2); }

__global__ void cached(int *out, bool fixed, bool writes_first)
{
    if (writes_first) out[threadIdx.x] = 1;
    __syncthreads();
    int *other = out + 63 - threadIdx.x, seen = fixed ? *other : __ldg(other);
    __syncthreads();
    out[threadIdx.x] = seen;
}
SCENARIO_AND_FIX(ldg_after_write, "global-race/read-only-cache") { run(cached, 1, 64, true); }
SCENARIO(ldg_before_write, "clean") { run(cached, 1, 64, false); }

// The notes, and programs close to them that are races.

__device__ void fence_outside(bool is_sc)
{
    if (is_sc) __threadfence();
    else asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

__global__ void fences_outside(int *out, bool fixed, bool first_is_sc, bool second_is_sc)
{
    __shared__ bool last;
    out[blockIdx.x * 64 + threadIdx.x] = 1;
    fence_outside(first_is_sc);
    __syncthreads();
    if (threadIdx.x == 0) {
        if (fixed) __threadfence();
        last = atomicAdd(out + COUNT, 1) == gridDim.x - 1;
        if (fixed) __threadfence();
    }
    __syncthreads();
    fence_outside(second_is_sc);
    if (last) out[512 + threadIdx.x] = out[threadIdx.x] + out[64 + threadIdx.x];
}
SCENARIO_AND_FIX(sc_outside, "note:global-race/fence-beyond-barrier") { run(fences_outside, 3, 64, true, true); }
SCENARIO(weaker_release_outside, "global-race/missing-release") { run(fences_outside, 3, 64, false, true); }
SCENARIO(weaker_acquire_outside, "global-race/missing-acquire") { run(fences_outside, 3, 64, true, false); }

__global__ void search(int *out, bool fixed, bool reports_thread)
{
    volatile int *found = out + FLAG;
    if (fixed && !Atomic(out[FLAG]).load(cuda::memory_order_relaxed)) Atomic(out[FLAG]).store(1, cuda::memory_order_relaxed);
    if (!fixed && !*found) *found = reports_thread ? threadIdx.x + 1 : 1;
}
SCENARIO_AND_FIX(stop_flag, "note:global-race/volatile-flag") { run(search, 2, 32, false); }
SCENARIO(different_values, "global-race/update-not-atomic") { run(search, 2, 32, true); }

__global__ void look_first(int *out, bool)
{
    int mine = blockIdx.x * 32 + threadIdx.x;
    if (*(volatile int *)out < mine) atomicMax(out, mine);
}
SCENARIO(look_before_max, "note:global-race/volatile-flag") { run(look_first, 2, 32); }

__global__ void unfenced_volatile(int *out, bool)
{
    volatile int *flag = out + FLAG;
    if (blockIdx.x == 0) out[0] = 42, *flag = 1;
    while (!*flag) {}
    if (blockIdx.x == 1) out[1] = out[0];
}
SCENARIO(data_behind_volatile, "global-race/missing-fences") { run(unfenced_volatile, 2, 1); }

__global__ void ticket_lock(int *out, bool)
{
    volatile int *serving = out + FLAG;
    int ticket = atomicAdd(out + COUNT, 1);
    while (*serving != ticket) {}
    __threadfence();
    out[0]++;
    __threadfence();
    *serving = *serving + 1;
}
SCENARIO(volatile_ticket_lock, "note:global-race/volatile-flag") { run(ticket_lock, 4, 1); }

__global__ void doubled(int *out, bool fixed)
{
    int old = fixed ? Atomic(*out).load(cuda::memory_order_relaxed) : *out, assumed;
    do assumed = old, old = atomicCAS(out, assumed, 2 * assumed + 1);
    while (old != assumed);
}
SCENARIO_AND_FIX(seed, "note:global-race/cas-seed") { run(doubled, 2, 4); }

// The last block to arrive passes the signal on through another word.
__global__ void relayed_signal(int *data, bool has_fence)
{
    int *arrivals = data + 8, *gate = data + 9;
    data[blockIdx.x] = 1;
    __threadfence();
    if (atomicAdd(arrivals, 1) == gridDim.x - 1) {
        if (has_fence)
            __threadfence();
        atomicExch(gate, 1);
    }
    while (!atomicAdd(gate, 0)) {
    }
    __threadfence();
    data[16 + blockIdx.x] = blockIdx.x == 1 ? data[0] : 0;
}
SCENARIO_AND_FIX(signal_relayed_without_a_fence, "global-race/missing-order")
{
    relayed_signal<<<3, 1>>>(zeroed(), fixed);
    cudaDeviceSynchronize();
}

__global__ void fill_rows(int *out, int width)
{
    __shared__ int rows[2][4];
    for (int i = 0; i < width; i++)
        rows[threadIdx.x][i] = i;
    out[threadIdx.x] = 0;
}
SCENARIO_AND_FIX(overrun_is_the_root_of_its_race, "out-of-bounds")
{
    fill_rows<<<1, 2>>>(zeroed(), fixed ? 4 : 6);
    cudaDeviceSynchronize();
}
