// Cooperative groups, cuda::barrier, asynchronous copies and CUB's block algorithms.
#include "launch.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
#pragma nv_diag_suppress static_var_with_dynamic_init

template <int SIZE> __global__ void tiles(int *out, int distance)
{
    __shared__ int slot[128];
    auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
    slot[threadIdx.x] = cg::reduce(tile, 1, cg::plus<int>()) + cg::inclusive_scan(tile, 1);
    tile.sync();
    out[threadIdx.x] = slot[threadIdx.x ^ distance];
}
SCENARIO(small_tiles, "clean")
{
    REQUIRE(launch(tiles<8>, 1, 128, 7) == 16);
}
SCENARIO(across_small_tiles, "shared-race")
{
    REQUIRE(launch(tiles<8>, 1, 128, 8));
}
SCENARIO(tiles_of_two_warps, "clean")
{
    REQUIRE(launch(tiles<64>, 1, 128, 63) == 128);
}
SCENARIO(across_large_tiles, "shared-race")
{
    REQUIRE(launch(tiles<64>, 1, 128, 64));
}

__global__ void aggregated(int *out)
{
    if (threadIdx.x % 3)
        return;
    auto active = cg::coalesced_threads();
    int first = 0;
    if (!active.thread_rank())
        first = atomicAdd(out, active.size());
    out[1 + active.shfl(first, 0) + active.thread_rank()] = 1;
}
SCENARIO(coalesced_group, "clean")
{
    REQUIRE(launch(aggregated, 2, 96) == 64);
}

__global__ void grid_rounds(int *out)
{
    auto grid = cg::this_grid();
    int own = grid.thread_rank(), next = (own + 33) % grid.size();
    for (int round = 0; round < 3; round++) {
        int seen = out[next];
        grid.sync();
        out[own] = seen + 1;
        grid.sync();
    }
}
SCENARIO(grid_sync, "clean")
{
    int *out = zeroed(108 * 64);
    void *arguments[] = {&out};
    cudaLaunchCooperativeKernel((void *)grid_rounds, 108, 64, arguments);
    REQUIRE(fetch(out) == 3);
}
SCENARIO(grid_sync_in_a_plain_launch, "crash", "cudaLaunchCooperativeKernel")
{
    REQUIRE(launch(grid_rounds, 1, 32));
}

__global__ void split_barrier(int *out, bool waits)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int slot[2][64];
    if (!threadIdx.x)
        init(&barrier, blockDim.x);
    __syncthreads();
    int value = threadIdx.x;
    for (int round = 0; round < 4; round++) {
        slot[round % 2][threadIdx.x] = value;
        auto token = barrier.arrive();
        if (!waits)
            value = slot[round % 2][(threadIdx.x + 33) % 64];
        barrier.wait(std::move(token));
        value = slot[round % 2][(threadIdx.x + 33) % 64];
    }
    out[threadIdx.x] = value;
}
__global__ void one_phase_a_round(int *out)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int slot[64];
    if (!threadIdx.x)
        init(&barrier, blockDim.x);
    __syncthreads();
    for (int round = 0; round < 2; round++) {
        slot[threadIdx.x] = round;
        barrier.arrive_and_wait();
        out[threadIdx.x] = slot[63 - threadIdx.x];
    }
}
SCENARIO(second_phase_missing, "shared-race")
{
    REQUIRE(launch(one_phase_a_round, 1, 64));
}
SCENARIO(arrive_and_wait, "clean")
{
    REQUIRE(launch(split_barrier, 1, 64, true) == 4);
}
SCENARIO(read_before_the_wait, "shared-race")
{
    REQUIRE(launch(split_barrier, 1, 64, false));
}

__global__ void group_copy(int *out, bool waits)
{
    __shared__ alignas(16) int staged[256];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, staged, out + 256, sizeof staged);
    waits ? cg::wait(block) : block.sync();
    out[threadIdx.x] = staged[255 - threadIdx.x] + 1;
}
SCENARIO(async_copy_awaited, "clean")
{
    REQUIRE(launch(group_copy, 1, 64, true) == 1);
}
SCENARIO(async_copy_not_awaited, "shared-race")
{
    REQUIRE(launch(group_copy, 1, 64, false) == 1);
}

__global__ void own_copy(int *out, bool commits, int spared)
{
    __shared__ int staged[32];
    __pipeline_memcpy_async(staged + threadIdx.x, out + 32 + threadIdx.x, sizeof(int));
    if (commits)
        __pipeline_commit();
    if (spared >= 0)
        __pipeline_wait_prior(spared);
    out[threadIdx.x] = staged[threadIdx.x] + 1;
}
SCENARIO_AND_FIX(wait_spares_the_copy, "shared-race/async-copy-wait-count")
{
    REQUIRE(launch(own_copy, 1, 32, true, !fixed) == 1);
}
SCENARIO(copy_not_committed, "shared-race/async-copy-not-committed")
{
    launch(own_copy, 1, 32, false, 0);
}
SCENARIO(copy_never_awaited, "shared-race/async-copy-not-waited")
{
    launch(own_copy, 1, 32, true, -1);
}

enum Meddling { STORES, OVERWRITES_SOURCE, COPIES_AGAIN, READS };
__global__ void meddles(int *out, Meddling how, int waits_before)
{
    __shared__ int staged[64];
    int t = threadIdx.x, other = 63 - t;
    __pipeline_memcpy_async(staged + t, out + 64 + t, sizeof(int));
    __pipeline_commit();
    if (t < waits_before)
        __pipeline_wait_prior(0);
    __syncthreads();
    if (how == STORES)
        staged[other] = 7;
    if (how == OVERWRITES_SOURCE)
        out[64 + other] = 7;
    if (how == COPIES_AGAIN)
        __pipeline_memcpy_async(staged + other, out + 128 + t, sizeof(int));
    if (how == READS && t < 32)
        out[t] = staged[other];
    __syncthreads();
    __pipeline_commit();
    __pipeline_wait_prior(0);
}
SCENARIO_AND_FIX(store_under_a_copy, "shared-race/async-copy-not-waited")
{
    launch(meddles, 1, 64, STORES, fixed ? 64 : 0);
}
SCENARIO_AND_FIX(source_changed_under_a_copy, "global-race/async-copy-not-waited")
{
    launch(meddles, 1, 64, OVERWRITES_SOURCE, fixed ? 64 : 0);
}
SCENARIO_AND_FIX(copy_under_a_copy, "shared-race")
{
    launch(meddles, 1, 64, COPIES_AGAIN, fixed ? 64 : 0);
}
SCENARIO_AND_FIX(copier_waits_after_the_barrier, "shared-race/async-copy-of-another-thread")
{
    launch(meddles, 1, 64, READS, fixed ? 64 : 32);
}

__global__ void ragged_copy(int *out, const char *text, int length)
{
    __shared__ alignas(16) char staged[64];
    int first = threadIdx.x * 16, present = max(0, min(16, length - first)), sum = 0;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(
                     (unsigned)__cvta_generic_to_shared(staged + first)),
                 "l"(text + first), "r"(present)
                 : "memory");
    __syncthreads();
    for (char c : staged)
        sum += c;
    out[threadIdx.x] = sum;
}
SCENARIO_AND_FIX(copy_past_its_source, "out-of-bounds")
{
    char *text = zeroed<char>(21);
    cudaMemset(text, 1, 21);
    REQUIRE(launch(ragged_copy, 1, 4, (const char *)text, fixed ? 21 : 22) == 21);
}

__global__ void barrier_copy(int *out, bool waits, int extra_arrivals)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int staged[128];
    auto block = cg::this_thread_block();
    if (!threadIdx.x)
        init(&barrier, block.size() + extra_arrivals);
    block.sync();
    cuda::memcpy_async(block, staged, out + 128, sizeof staged, barrier);
    waits ? barrier.arrive_and_wait() : block.sync();
    out[threadIdx.x] = staged[127 - threadIdx.x] + 1;
}
SCENARIO_AND_FIX(barrier_of_a_copy_ignored, "shared-race/async-copy-barrier-not-waited")
{
    REQUIRE(launch(barrier_copy, 1, 64, fixed, 0) == 1);
}
SCENARIO(barrier_count_too_large, "deadlock/mbarrier-lacks-arrivals", "3 more")
{
    launch(barrier_copy, 1, 64, true, 3);
}

__global__ void staged_pipeline(int *out)
{
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int staged[2][64];
    auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int done = 0, fetched = 0; done < 5; done++) {
        for (; fetched < 5 && fetched < done + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, staged[fetched % 2], out + 64 * (fetched + 1), sizeof staged[0],
                               pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += staged[done % 2][63 - threadIdx.x] + 1;
        pipeline.consumer_release();
    }
    out[threadIdx.x] = sum;
}
SCENARIO(two_stage_pipeline, "clean")
{
    REQUIRE(launch(staged_pipeline, 1, 64) == 5);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> turn(1);
__global__ void in_turn(int *out)
{
    turn.acquire();
    ++*out;
    turn.release();
}
SCENARIO(semaphore, "clean")
{
    REQUIRE(launch(in_turn, 4, 8) == 32);
}

__global__ void block_algorithms(int *out, int valid)
{
    using Sort = cub::BlockRadixSort<int, 64, 2>;
    using Reduce = cub::BlockReduce<int, 64>;
    __shared__ union {
        Sort::TempStorage sort;
        Reduce::TempStorage reduce;
        cub::WarpScan<int>::TempStorage scan[2];
    } scratch;
    int keys[2] = {int(threadIdx.x * 37 % 64), int(threadIdx.x * 11 % 64 + 64)}, partial, rank;
    Sort(scratch.sort).SortDescending(keys);
    __syncthreads();
    cub::WarpScan<int>(scratch.scan[threadIdx.x / 32]).InclusiveSum(1, rank);
    __syncthreads();
    if (threadIdx.x < valid)
        partial = keys[0] + rank;
    int sum = Reduce(scratch.reduce).Sum(partial, valid);
    if (!threadIdx.x)
        *out = sum;
}
SCENARIO(cub_in_a_block, "clean")
{
    REQUIRE(launch(block_algorithms, 1, 64, 3) == 127 + 125 + 123 + 6);
}

__global__ void everyone_reads_the_peak(int *out, int late_block)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicMax(out, i);
    cooperative_groups::this_grid().sync();
    if (blockIdx.x == late_block && !threadIdx.x)
        atomicMax(out, 0);
    if (blockIdx.x != late_block && *out != gridDim.x * blockDim.x - 1)
        __trap();
}
static bool launch_peak(int blocks, int late_block)
{
    int *out = zeroed(1);
    void *arguments[] = {&out, &late_block};
    cudaLaunchCooperativeKernel((void *)everyone_reads_the_peak, blocks, 128, arguments);
    return fetch(out) == blocks * 128 - 1;
}
SCENARIO(wide_grid_reads_one_word, "clean")
{
    REQUIRE(launch_peak(200, -1));
}
SCENARIO(one_update_after_the_grid_barrier, "global-race")
{
    REQUIRE(launch_peak(12, 6));
}
