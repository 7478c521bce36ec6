// Fences, atomics, scopes and volatile.
#include "launch.h"
#include <cuda/atomic>

enum Fence { NONE, BLOCK, DEVICE };
__device__ void fence(Fence kind)
{
    if (kind == BLOCK)
        __threadfence_block();
    if (kind == DEVICE)
        __threadfence();
}

__global__ void message(int *out, Fence writer, Fence reader)
{
    if (blockIdx.x + threadIdx.x == 0) {
        out[1] = 42;
        fence(writer);
        atomicExch(out + 2, 1);
    } else {
        while (!atomicAdd(out + 2, 0)) {
        }
        fence(reader);
        out[0] = out[1];
    }
}
SCENARIO(fenced, "clean")
{
    REQUIRE(launch(message, 2, 1, DEVICE, DEVICE) == 42);
}
SCENARIO(block_fences_in_a_block, "clean")
{
    REQUIRE(launch(message, 1, 2, BLOCK, DEVICE) == 42);
}
SCENARIO(no_fences, "global-race", "relaxed")
{
    REQUIRE(launch(message, 2, 1, NONE, NONE));
}
SCENARIO(writer_only, "global-race", "sending side only")
{
    REQUIRE(launch(message, 2, 1, DEVICE, NONE));
}
SCENARIO(reader_only, "global-race", "receiving side only")
{
    REQUIRE(launch(message, 2, 1, NONE, DEVICE));
}
SCENARIO(narrow_writer, "global-race", "too narrow")
{
    REQUIRE(launch(message, 2, 1, BLOCK, DEVICE));
}
SCENARIO(narrow_reader, "global-race", "line 9 has block scope")
{
    REQUIRE(launch(message, 2, 1, DEVICE, BLOCK));
}

__global__ void volatile_message(int *out, Fence writer, Fence reader)
{
    volatile int *flag = out + 2;
    if (!blockIdx.x) {
        out[1] = 42;
        fence(writer);
        *flag = 1;
    } else {
        while (!*flag) {
        }
        fence(reader);
        out[0] = out[1];
    }
}
SCENARIO(volatile_flag, "note:global-race", "flag")
{
    REQUIRE(launch(volatile_message, 2, 1, DEVICE, DEVICE) == 42);
}
SCENARIO(volatile_flag_half_fenced, "global-race")
{
    REQUIRE(launch(volatile_message, 2, 1, DEVICE, NONE));
}
SCENARIO(volatile_flag_narrowly_fenced, "global-race")
{
    REQUIRE(launch(volatile_message, 2, 1, BLOCK, BLOCK));
}

__global__ void fenced_volatile_tail(int *out)
{
    __shared__ volatile int best[64];
    int t = threadIdx.x;
    best[t] = t, best[t + 32] = 0;
    __syncthreads();
    for (int d = 16; d; d /= 2) {
        __threadfence_block();
        int other = best[t + d];
        if (other > best[t])
            best[t] = other;
        __threadfence_block();
    }
    if (!t)
        *out = 1;
}
SCENARIO(fences_make_no_flag_of_data, "shared-race", "volatile")
{
    REQUIRE(launch(fenced_volatile_tail, 1, 32));
}

using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
__global__ void relay(int *out, bool stores)
{
    Atomic flag(out[2]);
    if (blockIdx.x == 0) {
        out[1] = 42;
        flag.store(1, cuda::memory_order_release);
    } else if (blockIdx.x == 1) {
        while (flag.load(cuda::memory_order_relaxed) != 1) {
        }
        stores ? flag.store(2, cuda::memory_order_relaxed)
               : (void)flag.fetch_add(1, cuda::memory_order_relaxed);
    } else {
        while (flag.load(cuda::memory_order_relaxed) != 2) {
        }
        cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
        out[0] = out[1];
    }
}
SCENARIO(release_sequence, "clean")
{
    REQUIRE(launch(relay, 3, 1, false) == 42);
}
SCENARIO(store_ends_the_sequence, "global-race")
{
    REQUIRE(launch(relay, 3, 1, true));
}

__global__ void lock_in_turn(int *out)
{
    while (atomicCAS(out + 1, 0, 1)) {
    }
    __threadfence();
    ++*out;
    __threadfence();
    atomicExch(out + 1, 0);
}
SCENARIO(many_take_one_lock, "clean")
{
    REQUIRE(launch(lock_in_turn, 16, 256) == 4096);
}

__global__ void two_locks(int *out)
{
    int *first = out + blockIdx.x, *second = out + 1 - blockIdx.x;
    while (atomicCAS(first, 0, 1)) {
    }
    while (atomicCAS(second, 0, 1)) {
    }
    atomicExch(second, 0);
    atomicExch(first, 0);
}
SCENARIO(lock_order_between_blocks, "deadlock")
{
    REQUIRE(!launch(two_locks, 2, 1));
}

__global__ void claim(int *out)
{
    // Only the thread that comes first touches the word, and only if it is not thread 0 does that race.
    if (!atomicAdd(out + 1, 1) || blockIdx.x == 0)
        out[0] = 1;
}
SCENARIO(race_in_one_order_only, "global-race")
{
    REQUIRE(launch(claim, 8, 1));
}

__global__ void same_value(int *out)
{
    *out = 0;
}
SCENARIO(equal_writes, "global-race", "same value")
{
    REQUIRE(!launch(same_value, 1, 2));
}

__global__ void mixed_sizes(unsigned long long *out)
{
    threadIdx.x ? atomicAdd(out, 1ULL) : atomicAdd((unsigned *)out, 1U);
}
SCENARIO(atomics_of_two_sizes, "global-race", "different sizes")
{
    REQUIRE(launch(mixed_sizes, 1, 2));
}

__global__ void neighbouring_bytes(unsigned char *out)
{
    out[threadIdx.x * gridDim.x + blockIdx.x] += 1;
}
SCENARIO(bytes_of_one_word, "clean")
{
    REQUIRE(launch(neighbouring_bytes, 4, 64) == 1);
}

__global__ void many_readers(int *out)
{
    int seen = out[0];
    __syncthreads();
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
        out[0] = seen + 1;
}
SCENARIO(write_after_many_reads, "global-race", "only its own block")
{
    REQUIRE(launch(many_readers, 300, 128));
}

__global__ void signal_other_stream(int *out, bool is_reader, Fence kind)
{
    if (!is_reader) {
        out[1] = 42;
        fence(kind);
        atomicExch(out + 2, 1);
    } else if (atomicAdd(out + 2, 0)) {
        __threadfence();
        out[0] = out[1];
    }
}
static bool between_streams(Fence kind)
{
    int *out = zeroed(3);
    for (bool is_reader : {false, true}) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        signal_other_stream<<<1, 1, 0, stream>>>(out, is_reader, kind);
    }
    return cudaDeviceSynchronize() == cudaSuccess;
}
SCENARIO(fenced_between_streams, "clean")
{
    REQUIRE(between_streams(DEVICE));
}
SCENARIO(unfenced_between_streams, "stream-race")
{
    REQUIRE(between_streams(NONE));
}

__global__ void back_off(int *out)
{
    int own = blockIdx.x + threadIdx.x, *first = out + own, *second = out + 1 - own;
    for (;; __nanosleep(10 + own)) {
        if (atomicCAS(first, 0, 1))
            continue;
        if (!atomicCAS(second, 0, 1))
            break;
        atomicExch(first, 0);
    }
    atomicExch(second, 0);
    atomicExch(first, 0);
}
SCENARIO(blocks_back_off, "clean")
{
    REQUIRE(!launch(back_off, 2, 1));
}
SCENARIO(lanes_back_off, "clean")
{
    REQUIRE(!launch(back_off, 1, 2));
}

__global__ void plain_store_meets_failed_swaps(int *out)
{
    if (threadIdx.x == 63)
        out[1] = 0;
    if (threadIdx.x < 32)
        atomicCAS(out + 1, 5, 6);
}
SCENARIO(failed_swaps_still_read, "global-race")
{
    REQUIRE(!launch(plain_store_meets_failed_swaps, 1, 64));
}

// Every thread writes, thread 0 draws the ticket, and the last block sums and resets the counter.
__global__ void last_block(int *out, Fence before, Fence after, int resets_at)
{
    __shared__ int ticket;
    out[64 + blockIdx.x * 64 + threadIdx.x] = 1;
    fence(before);
    __syncthreads();
    if (!threadIdx.x) {
        if (before == NONE)
            __threadfence();
        ticket = atomicAdd(out + 1, 1);
        if (after == NONE)
            __threadfence();
    }
    __syncthreads();
    if (ticket == resets_at && threadIdx.x == 40)
        out[1] = 0;
    if (ticket != 3)
        return;
    fence(after);
    for (int i = threadIdx.x; i < 256; i += 64)
        atomicAdd(out, out[64 + i]);
}
SCENARIO(last_block_resets_the_counter, "clean")
{
    REQUIRE(launch(last_block, 4, 64, NONE, NONE, 3) == 256);
}
SCENARIO(release_beyond_a_barrier, "note:global-race", "PTX promises")
{
    REQUIRE(launch(last_block, 4, 64, DEVICE, NONE, 3));
}
SCENARIO(acquire_beyond_a_barrier, "note:global-race", "PTX promises")
{
    REQUIRE(launch(last_block, 4, 64, NONE, DEVICE, 3));
}
SCENARIO(counter_reset_too_soon, "global-race")
{
    REQUIRE(launch(last_block, 4, 64, NONE, NONE, 2));
}

__global__ void load_then_store(int *out)
{
    cuda::atomic_ref<int> count(*out);
    count = count + 1;
}
SCENARIO(two_atomics_are_no_update, "wrong-result")
{
    REQUIRE(launch(load_then_store, 2, 1) == 2);
}

__global__ void tries_for_a_while(int *out)
{
    for (int tries = 0; tries < 1000 && atomicCAS(out + 1, 0, 1); tries++) {
    }
    __threadfence();
    out[0]++;
    __threadfence();
    atomicExch(out + 1, 0);
}
SCENARIO(lock_that_gives_up, "global-race")
{
    REQUIRE(launch(tries_for_a_while, 2, 1));
}

__global__ void one_barrier_a_round(int *out)
{
    cuda::atomic_ref<int> arrivals(out[1]);
    for (int round = 1; round <= 2; round++) {
        out[8 + blockIdx.x] = round;
        for (arrivals++; arrivals < 4 * round;) {
        }
        out[16 + blockIdx.x] = out[11 - blockIdx.x];
    }
}
SCENARIO(second_grid_barrier_missing, "global-race")
{
    REQUIRE(!launch(one_barrier_a_round, 4, 1));
}

// Each block waits for the byte before its own, and the word's last byte is written plainly.
__global__ void byte_flags(int *out, int plain_byte)
{
    auto *flags = (unsigned char *)(out + 1);
#if CUDART_VERSION >= 13000
    using Flag = cuda::atomic_ref<unsigned char, cuda::thread_scope_device>;
    while (blockIdx.x && !Flag(flags[blockIdx.x - 1]).load()) {
    }
    out[0]++;
    Flag(flags[blockIdx.x]).store(1);
    if (!blockIdx.x)
        flags[plain_byte] = 1;
#else // which has no such atomics
    atomicAdd(out, 1);
    if (plain_byte < 3)
        flags[plain_byte] = 1;
#endif
}
SCENARIO(atomic_bytes_of_one_word, "clean")
{
    REQUIRE(launch(byte_flags, 3, 1, 3) == 3);
}
SCENARIO(plain_store_to_an_atomic_byte, "global-race")
{
    REQUIRE(launch(byte_flags, 3, 1, 2));
}
