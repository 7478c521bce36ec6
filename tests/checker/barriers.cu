// Barriers, warp operations and forward progress.
#include "launch.h"

constexpr unsigned ALL = 0xffffffff;

__device__ void wait_in_helper()
{
    __syncthreads();
}
__global__ void helper_from_two_arms(int *out)
{
    if (threadIdx.x < 32)
        wait_in_helper();
    else
        wait_in_helper();
    out[threadIdx.x] = 1;
}
SCENARIO(two_call_paths, "divergent-barrier/barrier-in-divergent-code", "through another call")
{
    REQUIRE(launch(helper_from_two_arms, 1, 64));
}

__global__ void exits_early(int *out, bool leaver_writes)
{
    __shared__ int slot[64];
    int t = threadIdx.x;
    if (t < 40 || leaver_writes)
        slot[t] = t;
    if (t >= 40)
        return;
    __syncthreads();
    out[t] = slot[leaver_writes ? 63 - t : 39 - t];
}
SCENARIO(early_exit, "note:divergent-barrier/exit-before-barrier", "have exited")
{
    REQUIRE(launch(exits_early, 1, 64, false) == 39);
}
SCENARIO(exited_writer, "shared-race", "exits without reaching")
{
    REQUIRE(launch(exits_early, 1, 64, true));
}

__global__ void leaver_hands_over(int *out)
{
    __shared__ int slot;
    if (threadIdx.x == 1)
        slot = 7;
    __syncwarp();
    if (threadIdx.x == 1)
        return;
    __syncthreads();
    out[threadIdx.x] = slot;
}
SCENARIO(exited_writer_seen_by_its_warp, "note:divergent-barrier")
{
    REQUIRE(launch(leaver_hands_over, 1, 64) == 7);
}

__global__ void counts(int *out)
{
    int odd = __syncthreads_count(threadIdx.x % 2), all = __syncthreads_and(threadIdx.x < 69),
        any = __syncthreads_or(threadIdx.x == 69);
    if (!threadIdx.x)
        *out = odd * 100 + all * 10 + any;
}
SCENARIO(predicates, "clean")
{
    REQUIRE(launch(counts, 1, 70) == 3501);
}

__global__ void producer_arrives(int *out, bool reads_back)
{
    __shared__ int item[32], reply[32];
    int lane = threadIdx.x % 32;
    if (threadIdx.x < 32) {
        item[lane] = lane + 1;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
        if (reads_back)
            out[32 + lane] = reply[lane];
    } else {
        reply[lane] = 1;
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[lane] = item[31 - lane];
    }
}
SCENARIO(arrive_publishes, "clean")
{
    REQUIRE(launch(producer_arrives, 1, 64, false) == 32);
}
SCENARIO(arrive_acquires_nothing, "shared-race")
{
    REQUIRE(launch(producer_arrives, 1, 64, true));
}

__global__ void different_numbers(int *)
{
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;");
    else
        asm volatile("bar.sync 2, 64;");
}
SCENARIO(barriers_wait_for_each_other, "deadlock/barrier-lacks-threads", "at barrier 2")
{
    REQUIRE(launch(different_numbers, 1, 64));
}

__global__ void skips_a_round(int *out, bool guards_the_work)
{
    int sum = 0;
    for (int round = 0; round < 4; round++) {
        bool rests = round == threadIdx.x / 16;
        if (rests && !guards_the_work)
            continue;
        if (!rests)
            sum += round;
        wait_in_helper();
    }
    out[threadIdx.x] = sum;
}
SCENARIO_AND_FIX(different_iterations, "divergent-barrier/barrier-skipped-in-loop", "thread 0 in iteration 2")
{
    REQUIRE(launch(skips_a_round, 1, 64, fixed) == 6);
}

// Each loop lets threads iterate differently, but none of them while it reaches a barrier.
__global__ void uneven_loops(int *out, bool never)
{
    int sum = 0;
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < (round == 1 ? 2 : threadIdx.x); i++)
            if (round == 1)
                __syncthreads();
        for (int i = 0; i < threadIdx.x; i++)
            if (never)
                __syncthreads();
        for (int i = 0;; i++)
            if (i == threadIdx.x) {
                sum += __syncthreads_count(1);
                break;
            }
        int tries = 0;
        do {
            do {
            } while (++tries % (threadIdx.x + 1));
            __syncthreads();
        } while (never);
    }
    out[threadIdx.x] = sum;
}
SCENARIO(same_iterations, "clean")
{
    REQUIRE(launch(uneven_loops, 1, 40, false) == 120);
}

__global__ void runs_ahead(int *out, int producer, bool waits)
{
    for (int item = 0; item < 2; item++)
        if (threadIdx.x / 32 == producer && !waits)
            asm volatile("bar.arrive 1, 64;" ::: "memory");
        else
            asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = 1;
}
SCENARIO_AND_FIX(first_warp_arrives_twice, "divergent-barrier/barrier-arrived-twice", "barrier 1")
{
    REQUIRE(launch(runs_ahead, 1, 64, 0, fixed));
}
SCENARIO(last_warp_arrives_twice, "divergent-barrier/barrier-arrived-twice")
{
    launch(runs_ahead, 1, 64, 1, false);
}

__global__ void two_counts(int *, int first, int second)
{
    asm volatile("bar.sync 1, %0;" ::"r"(threadIdx.x < 32 ? first : second));
}
SCENARIO_AND_FIX(counts_differ, "divergent-barrier/barrier-counts-differ")
{
    launch(two_counts, 1, 96, fixed ? 96 : 64, 96);
}
SCENARIO(count_of_part_warps, "crash/barrier-count-not-whole-warps")
{
    launch(two_counts, 1, 48, 48, 48);
}

__global__ void absent_from_shuffle(int *out, unsigned mask)
{
    if (threadIdx.x < 16)
        out[threadIdx.x] = __shfl_sync(mask, 1, 0);
    __syncthreads();
}
SCENARIO_AND_FIX(mask_too_wide, "warp-mask/mask-names-absent-lane")
{
    REQUIRE(launch(absent_from_shuffle, 1, 32, fixed ? 0xffff : ALL));
}

__device__ void lock(int *mutex)
{
    while (atomicCAS(mutex, 0, 1)) {
    }
}
__device__ void unlock(int *mutex)
{
    atomicExch(mutex, 0);
}

// A thread takes its own lock, and then the one `step` further on.
__global__ void two_locks(int *locks, int step, bool in_order)
{
    int first = threadIdx.x, second = (first + step) % blockDim.x;
    if (in_order && second < first)
        first = second, second = threadIdx.x;
    lock(&locks[first]);
    if (!in_order || second != first)
        lock(&locks[second]);
    unlock(&locks[second]);
    if (second != first)
        unlock(&locks[first]);
}
SCENARIO_AND_FIX(locks_in_a_ring, "deadlock/lock-order-cycle",
                 "thread 2 waits for locks[0], which thread 0 holds")
{
    launch(two_locks, 1, 3, 1, fixed);
}
SCENARIO_AND_FIX(same_lock_twice, "deadlock/lock-taken-twice", "locks[0]")
{
    launch(two_locks, 1, 1, 0, fixed);
}

__global__ void keeps_lock(int *mutex, bool releases, bool syncs)
{
    lock(mutex);
    if (releases)
        unlock(mutex);
    if (syncs)
        __syncthreads();
}
SCENARIO_AND_FIX(exits_with_the_lock, "deadlock/lock-not-released", "mutex[0]")
{
    launch(keeps_lock, 2, 1, fixed, false);
}
SCENARIO_AND_FIX(waits_with_the_lock, "deadlock/lock-held-at-barrier")
{
    launch(keeps_lock, 1, 64, fixed, true);
}

__global__ void resets_counter(int *count, bool resets)
{
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < gridDim.x) {
    }
    if (resets)
        atomicExch(count, 0);
}
SCENARIO_AND_FIX(counter_cleared_too_soon, "deadlock/polled-word-overwritten", "count[0] from 2 to 0")
{
    launch(resets_counter, 2, 1, !fixed);
}

__global__ void halves(int *out, int distance)
{
    __shared__ int slot[32];
    int t = threadIdx.x;
    slot[t] = t;
    __syncwarp(t < 16 ? 0xffff : 0xffff0000);
    out[t] = slot[t ^ distance];
}
SCENARIO(half_warps, "clean")
{
    REQUIRE(launch(halves, 1, 32, 8) == 8);
}
SCENARIO(across_half_warps, "shared-race", "need not run in step")
{
    REQUIRE(launch(halves, 1, 32, 16));
}

__global__ void shuffle_as_barrier(int *out)
{
    __shared__ int slot[32];
    slot[threadIdx.x] = 1;
    out[threadIdx.x] = __shfl_sync(ALL, 1, 0) + slot[threadIdx.x ^ 1];
}
SCENARIO(shuffle_orders_nothing, "shared-race")
{
    REQUIRE(launch(shuffle_as_barrier, 1, 32));
}

__global__ void shuffle_in_both_arms(int *out)
{
    int t = threadIdx.x;
    out[t] = t % 2 ? __shfl_xor_sync(ALL, t * 10, 1) : __shfl_xor_sync(ALL, t + 1, 1);
}
SCENARIO(arms_meet, "clean")
{
    REQUIRE(launch(shuffle_in_both_arms, 1, 32) == 10);
}

__global__ void eight_lanes(int *out, int keeper)
{
    if (threadIdx.x >= 8)
        return;
    int v = threadIdx.x;
    for (int d = 4; d; d /= 2)
        v += __shfl_down_sync(0xff, v, d);
    if (threadIdx.x == keeper)
        *out = v;
}
SCENARIO(unused_absent_lanes, "clean")
{
    REQUIRE(launch(eight_lanes, 1, 32, 0) == 28);
}
SCENARIO(used_absent_lanes, "warp-mask/shuffle-from-absent-lane", "takes no part")
{
    REQUIRE(launch(eight_lanes, 1, 32, 1) > 0);
}

__global__ void not_in_mask(int *out)
{
    out[threadIdx.x] = __ballot_sync(0xffff, 1);
}
SCENARIO(outside_own_mask, "warp-mask/caller-not-in-mask", "leaves it out")
{
    REQUIRE(launch(not_in_mask, 1, 32));
}

__global__ void unequal_masks(int *)
{
    __syncwarp(threadIdx.x < 16 ? ALL : 0xffff0001);
}
SCENARIO(masks_differ, "warp-mask/masks-differ", "different mask")
{
    REQUIRE(!launch(unequal_masks, 1, 32));
}

__global__ void short_warp(int *out)
{
    int sum = __reduce_add_sync(ALL, 1) + __popc(__match_any_sync(ALL, threadIdx.x / 4));
    if (threadIdx.x == 32)
        *out = sum;
}
SCENARIO(full_mask_in_short_warp, "clean")
{
    REQUIRE(launch(short_warp, 1, 40) == 12);
}

__global__ void mask_by_snapshot(int *out)
{
    if (threadIdx.x < 20) {
        unsigned votes = __ballot_sync(__activemask(), 1);
        if (!threadIdx.x)
            *out = votes;
    }
}
SCENARIO(active_mask_is_a_snapshot, "warp-mask/active-mask-trusted")
{
    REQUIRE(launch(mask_by_snapshot, 1, 32) == 0xfffff);
}

__global__ void home_made_grid_barrier(int *out)
{
    __syncthreads();
    if (!threadIdx.x) {
        atomicAdd(out, 1);
        while (atomicAdd(out, 0) < gridDim.x) {
        }
    }
    __syncthreads();
}
SCENARIO(grid_that_fits, "clean")
{
    REQUIRE(launch(home_made_grid_barrier, 216, 1024) == 216);
}
SCENARIO(grid_too_large, "deadlock/blocks-not-resident", "Only 216 of the 217")
{
    REQUIRE(launch(home_made_grid_barrier, 217, 1024));
}

__global__ void patient(int *out, int tries)
{
    int tried = 0;
    while (!atomicAdd(out + 1, 0) && ++tried != tries) {
    }
    *out = tried;
}
SCENARIO(gives_up_in_time, "clean")
{
    REQUIRE(launch(patient, 1, 1, 100000) == 100000);
}
SCENARIO(counts_for_ever, "deadlock/polled-word-never-written")
{
    REQUIRE(launch(patient, 1, 1, -1));
}

__global__ void plain_wait(int *out, bool is_set)
{
    __shared__ int flag;
    if (!threadIdx.x)
        flag = 0;
    __syncthreads();
    if (threadIdx.x == 1 && is_set)
        flag = 1;
    while (!threadIdx.x && !flag) {
    }
    if (!threadIdx.x)
        *out = 1;
}
SCENARIO(plain_spin, "shared-race", "hazard")
{
    REQUIRE(launch(plain_wait, 1, 2, true));
}
SCENARIO(plain_spin_in_vain, "deadlock")
{
    REQUIRE(launch(plain_wait, 1, 2, false));
}

__global__ void endless(int *out, int step)
{
    int i = 0;
    while (i < 10)
        i += step;
    *out = i;
}
SCENARIO(endless_loop, "limit", "never ends")
{
    REQUIRE(launch(endless, 1000, 256, 0));
}

__global__ void delay(int *out)
{
    for (long long start = clock64(); clock64() - start < 2000000000;) {
    }
    __nanosleep(1000);
    *out = 1;
}
SCENARIO(delay_loop, "clean")
{
    REQUIRE(launch(delay, 1, 1));
}

__global__ void racy_counter(int *out)
{
    __shared__ int round;
    for (round = 0; round < 3; round++)
        __syncthreads();
    __syncthreads();
    out[threadIdx.x] = 1;
}
SCENARIO(race_comes_before_divergence, "shared-race")
{
    REQUIRE(launch(racy_counter, 1, 64));
}

__global__ void largest_of_eight(int *out, int keeper)
{
    int value = threadIdx.x * 3 % 8;
    for (int d = 4; d; d /= 2) {
        int other = __shfl_down_sync(0xff, value, d);
        if (other > value)
            value = other;
    }
    if (threadIdx.x == keeper)
        *out = value;
}
SCENARIO(absent_lanes_in_a_dropped_choice, "clean")
{
    REQUIRE(launch(largest_of_eight, 1, 8, 0) == 7);
}
SCENARIO(absent_lanes_in_a_kept_choice, "warp-mask")
{
    REQUIRE(launch(largest_of_eight, 1, 8, 7));
}

__global__ void shuffles_in_groups(int *out, int width)
{
    out[threadIdx.x] = __shfl_down_sync(~0U, 7, 1, width);
}
SCENARIO(width_of_eight, "clean")
{
    REQUIRE(launch(shuffles_in_groups, 1, 32, 8) == 7);
}
SCENARIO(width_of_six, "warp-mask/shuffle-width", "power of two")
{
    REQUIRE(launch(shuffles_in_groups, 1, 32, 6) == 7);
}
