// Scenarios that need a particular order, a stale value, or a loop that is seen to be endless.
#include "../scenario.h"

#include <cassert>
#include <cuda/atomic>
#include <cuda_runtime.h>
#include <mutex>
#include <thread>

#define ATOMIC(name, instruction)                                                                            \
    __device__ int name(int *word)                                                                           \
    {                                                                                                        \
        int value;                                                                                           \
        asm volatile(instruction ".gpu.b32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");                 \
        return value;                                                                                        \
    }
ATOMIC(load, "ld.relaxed")
ATOMIC(acquire, "ld.acquire")

__device__ void store(int *word, int value)
{
    asm volatile("st.relaxed.gpu.b32 [%0], %1;" ::"l"(word), "r"(value) : "memory");
}

__device__ int words[64];

static int word(int index)
{
    int value = 0;
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    cudaMemcpyFromSymbol(&value, words, sizeof value, index * sizeof value);
    return value;
}

__global__ void spin_lock()
{
    while (atomicCAS(&words[0], 0, 1) != 0) {
    }
    __threadfence();
    words[1]++;
    __threadfence();
    atomicExch(&words[0], 0);
}

SCENARIO(exhaustive_spin_lock, "clean")
{
    spin_lock<<<4, 1>>>();
    REQUIRE(word(1) == 4);
}

__global__ void ticket_lock()
{
    int ticket = atomicAdd(&words[0], 1);
    while (acquire(&words[1]) != ticket) {
    }
    words[2] += threadIdx.x + 1;
    __threadfence();
    store(&words[1], ticket + 1);
}

SCENARIO(exhaustive_ticket_lock, "clean")
{
    ticket_lock<<<1, 4>>>();
    REQUIRE(word(2) == 10);
}

__global__ void meet_twice()
{
    for (int round = 1; round <= 2; round++) {
        words[8 * round + blockIdx.x] = round;
        __threadfence();
        atomicAdd(&words[0], 1);
        while (load(&words[0]) < round * gridDim.x) {
        }
        __threadfence();
        assert(words[8 * round + (blockIdx.x + 1) % gridDim.x] == round);
    }
}

SCENARIO(exhaustive_grid_barrier, "clean")
{
    meet_twice<<<3, 1>>>();
    REQUIRE(word(0) == 6);
}

enum class Fence { none, block, device };

__global__ void announce(int me, Fence fence)
{
    store(&words[me], 1);
    if (fence == Fence::block)
        __threadfence_block();
    if (fence == Fence::device)
        __threadfence();
    words[2 + me] = load(&words[1 - me]);
}

static void announce_in_two_streams(Fence fence)
{
    for (int me = 0; me < 2; me++) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        announce<<<1, 1, 0, stream>>>(me, fence);
    }
    REQUIRE(word(2) + word(3) > 0);
}

SCENARIO(store_buffering_between_streams, "wrong-result")
{
    announce_in_two_streams(Fence::none);
}

SCENARIO(block_fences_between_streams, "wrong-result")
{
    announce_in_two_streams(Fence::block);
}

// The flag is the only location, but a shuffle tells the reader when to look.
__global__ void signal_by_shuffle(bool syncs)
{
    int *flag = &words[0];
    if (blockIdx.x == 0 && threadIdx.x == 0)
        store(flag, 1);
    int is_set = __shfl_sync(0xffffffff, blockIdx.x == 0, 0);
    if (syncs)
        __syncwarp();
    if (is_set && threadIdx.x == 1)
        words[1] = load(flag);
    for (int i = 0; i < 100; i++)
        is_set = __shfl_xor_sync(0xffffffff, is_set, 1);
}

SCENARIO_AND_FIX(one_stale_location_in_a_long_run, "wrong-result")
{
    signal_by_shuffle<<<64, 256>>>(fixed);
    REQUIRE(word(1) == 1);
}

SCENARIO(exhaustive_between_streams, "clean")
{
    announce_in_two_streams(Fence::device);
}

__global__ void claim_late(bool swaps)
{
    for (int i = 0; i < 5; i++)
        words[8 + blockIdx.x] += atomicAdd(&words[4], 1) > 100;
    if (swaps ? atomicCAS(&words[0], 0, 1) == 0 : load(&words[0]) == 0) {
        store(&words[0], 1);
        atomicAdd(&words[1], 1);
    }
}

SCENARIO_AND_FIX(check_then_act_after_other_atomics, "wrong-result")
{
    claim_late<<<2, 1>>>(fixed);
    REQUIRE(word(1) == 1);
}

__global__ void publish_from_many(bool fences)
{
    if (threadIdx.x == 0) {
        atomicExch(&words[8 + blockIdx.x], 7);
        if (fences)
            __threadfence();
        if (atomicAdd(&words[0], 1) == gridDim.x - 1) {
            __threadfence();
            for (int block = 0; block < gridDim.x; block++)
                words[1] += load(&words[8 + block]);
        }
    }
}

SCENARIO_AND_FIX(stale_value_in_a_large_grid, "wrong-result")
{
    publish_from_many<<<40, 128>>>(fixed);
    REQUIRE(word(1) == 280);
}

__global__ void mix_updates(bool commutes)
{
    if (blockIdx.x == 1 && !commutes)
        atomicMax(&words[0], 2);
    else
        atomicAdd(&words[0], 1);
}

SCENARIO_AND_FIX(updates_that_do_not_commute, "wrong-result")
{
    mix_updates<<<3, 1>>>(fixed);
    REQUIRE(word(0) == 3);
}

__global__ void count_lanes(bool trusts_mask)
{
    unsigned mask = trusts_mask ? __activemask() : 0xffffffff;
    int count = __popc(__ballot_sync(mask, true));
    if (threadIdx.x == 0)
        words[0] = count;
}

SCENARIO_AND_FIX(active_mask_of_a_whole_warp, "warp-mask/active-mask-trusted")
{
    count_lanes<<<1, 32>>>(!fixed);
    REQUIRE(word(0) == 32);
}

__global__ void add_by_groups()
{
    unsigned mask = __activemask();
    if (threadIdx.x % 32 == __ffs(mask) - 1)
        atomicAdd(&words[0], __popc(mask));
}

SCENARIO(active_mask_for_any_grouping, "clean")
{
    add_by_groups<<<1, 64>>>();
    REQUIRE(word(0) == 64);
}

__global__ void sum_without_step(int count, int step)
{
    int sum = 0;
    for (int i = 0; i < count; i += step)
        words[32 + threadIdx.x] = sum += words[i % 32] + 1;
}

SCENARIO_AND_FIX(loop_that_lost_its_step, "limit", "never ends")
{
    sum_without_step<<<1, 32>>>(300000, fixed);
    word(0);
}

__global__ void count_while_waiting(int limit)
{
    while (load(&words[0]) == 0)
        if (atomicAdd(&words[1], 1), limit && load(&words[1]) / 100000 >= limit)
            break;
}

SCENARIO_AND_FIX(hang_that_keeps_counting, "deadlock")
{
    count_while_waiting<<<1, 1>>>(fixed ? 2 : 0);
    word(0);
}

SCENARIO_AND_FIX(host_threads_check_then_act, "wrong-result")
{
    std::mutex lock;
    int owners = 0, steps = 0;
    auto claim = [&] {
        std::unique_lock<std::mutex> held(lock);
        bool is_free = owners == 0;
        if (!fixed) {
            held.unlock();
            held.lock();
        }
        owners += is_free;
        steps++;
    };
    std::thread other(claim);
    claim();
    other.join();
    REQUIRE(owners == 1 && steps == 2);
}

// An exchange may be placed before the store that unlocks, but not for ever.
__global__ void exchange_lock()
{
    while (atomicExch(&words[0], 1) != 0) {
    }
    __threadfence();
    words[1]++;
    __threadfence();
    store(&words[0], 0);
}

SCENARIO(spin_on_an_exchange_sees_the_unlock, "clean")
{
    exchange_lock<<<40, 2>>>();
    REQUIRE(word(1) == 80);
}

// The last block reads and clears the sum in one exchange, which another block's addition may follow.
__global__ void collect_sum(bool fences)
{
    atomicAdd(&words[1], 3);
    if (fences)
        __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && atomicAdd(&words[0], 1) == gridDim.x - 1) {
        __threadfence();
        words[2] = atomicExch(&words[1], 0);
    }
}

SCENARIO_AND_FIX(exchange_overtakes_a_blind_addition, "wrong-result")
{
    collect_sum<<<3, 1>>>(fixed);
    REQUIRE(word(2) == 9 && word(1) == 0);
}

SCENARIO_AND_FIX(exchange_overtakes_in_a_large_grid, "wrong-result/depends-on-order")
{
    collect_sum<<<32, 128>>>(fixed);
    REQUIRE(word(2) == 32 * 128 * 3);
}

__global__ void take_tickets()
{
    while (atomicAdd(&words[0], 1) < 2)
        atomicAdd(&words[1], 1);
}

SCENARIO(exhaustive_with_a_tally, "clean")
{
    take_tickets<<<2, 1>>>();
    REQUIRE(word(1) == 2);
}

__global__ void clear_and_count()
{
    if (blockIdx.x == 0)
        atomicExch(&words[0], 0);
    atomicAdd(&words[0], 1);
}

SCENARIO(late_clearing, "wrong-result")
{
    clear_and_count<<<2, 1>>>();
    REQUIRE(word(0) == 2);
}

__global__ void trust_a_relaxed_flag()
{
    if (blockIdx.x == 0) {
        store(&words[1], 1);
        __threadfence();
        store(&words[0], 1);
    } else if (load(&words[0])) {
        assert(load(&words[1]));
    }
}

SCENARIO(stale_value_trips_an_assertion, "crash")
{
    trust_a_relaxed_flag<<<2, 1>>>();
    word(0);
}

using Word = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void hand_over_by_updates(cuda::memory_order release)
{
    if (blockIdx.x == 0) {
        Word(words[1]).fetch_add(5, cuda::memory_order_relaxed);
        Word(words[0]).store(1, release);
    } else {
        Word(words[0]).wait(0, cuda::memory_order_acquire);
        words[2] = Word(words[1]).exchange(0, cuda::memory_order_relaxed);
    }
}

SCENARIO(library_update_with_no_result, "wrong-result")
{
    hand_over_by_updates<<<2, 1>>>(cuda::memory_order_relaxed);
    REQUIRE(word(2) == 5);
}

SCENARIO(exhaustive_library_wait, "clean")
{
    hand_over_by_updates<<<2, 1>>>(cuda::memory_order_release);
    REQUIRE(word(2) == 5);
}

__global__ void look_once(bool fences)
{
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        store(&words[1], 42);
        if (fences)
            __threadfence();
        store(&words[0], 1);
    } else if (acquire(&words[0]) && load(&words[1]) != 42) {
        store(&words[2], 1);
    }
}

SCENARIO_AND_FIX(flag_read_once_in_a_large_grid, "wrong-result")
{
    look_once<<<32, 128>>>(fixed);
    REQUIRE(word(2) == 0);
}

// Only two threads of many have a large value, so only their order shows the lost update.
__global__ void raise_maximum(bool is_atomic)
{
    int value = threadIdx.x == 77 && blockIdx.x / 2 == 5 ? 100 + blockIdx.x : 0;
    if (is_atomic)
        atomicMax(&words[0], value);
    else if (value > load(&words[0]))
        atomicExch(&words[0], value);
}

SCENARIO_AND_FIX(rare_check_then_act_in_a_large_grid, "wrong-result")
{
    raise_maximum<<<32, 128>>>(fixed);
    REQUIRE(word(0) == 111);
}

__global__ void read_versioned_pair(int rounds, int looks, bool fences)
{
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        for (int round = 1; round <= rounds; round++) {
            store(&words[0], 2 * round - 1);
            if (fences)
                __threadfence();
            store(&words[1], round);
            store(&words[2], round);
            __threadfence();
            store(&words[0], 2 * round);
        }
    }
    for (int look = 0; blockIdx.x && look < looks; look++) {
        int version = acquire(&words[0]), first = load(&words[1]), second = load(&words[2]);
        __threadfence();
        if (version % 2 == 0 && load(&words[0]) == version && first != second)
            store(&words[3], 1);
    }
}

SCENARIO_AND_FIX(sequence_lock_with_many_readers, "wrong-result")
{
    read_versioned_pair<<<16, 128>>>(4, 1, fixed);
    REQUIRE(word(3) == 0);
}

SCENARIO_AND_FIX(sequence_lock_with_many_rounds, "wrong-result")
{
    read_versioned_pair<<<2, 1>>>(200, 200, fixed);
    REQUIRE(word(3) == 0);
}
