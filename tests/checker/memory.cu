// Bounds, undefined values, the device heap, calls and printing.
#include "launch.h"
#include <cassert>

__global__ void index_tile(int *out, int row)
{
    __shared__ float tile[4][18], after[64];
    after[0] = tile[row][17] = 1;
    *out = after[0];
}
SCENARIO(last_element, "clean")
{
    REQUIRE(launch(index_tile, 1, 1, 3));
}
SCENARIO(past_a_shared_array, "out-of-bounds/index-out-of-range", "tile[4][17]")
{
    REQUIRE(launch(index_tile, 1, 1, 4));
}
SCENARIO(before_a_shared_array, "out-of-bounds", "before the start")
{
    REQUIRE(launch(index_tile, 1, 1, -1));
}

__global__ void poke(int *out, int *target)
{
    *out = *target = 1;
}
SCENARIO(null_pointer, "out-of-bounds/null-pointer-in-kernel", "null pointer")
{
    REQUIRE(launch(poke, 1, 1, nullptr));
}
SCENARIO(past_an_allocation, "out-of-bounds", "past the end")
{
    REQUIRE(launch(poke, 1, 1, zeroed(5) + 5));
}
SCENARIO(misaligned, "out-of-bounds/misaligned-access", "multiple of 4")
{
    REQUIRE(launch(poke, 1, 1, (int *)(zeroed<char>(9) + 2)));
}
SCENARIO(host_pointer, "out-of-bounds/host-pointer-in-kernel", "not to device memory")
{
    int on_stack;
    REQUIRE(launch(poke, 1, 1, &on_stack));
}
SCENARIO(freed_pointer, "use-after-free/kernel-uses-freed-memory")
{
    int *gone = zeroed(1);
    cudaFree(gone);
    REQUIRE(launch(poke, 1, 1, gone));
}

__global__ void no_dynamic_size(int *out)
{
    extern __shared__ int cells[];
    *out = cells[0] = 1;
}
SCENARIO(dynamic_shared_not_asked_for, "out-of-bounds/dynamic-shared-too-small", "third argument")
{
    REQUIRE(launch(no_dynamic_size, 1, 1));
}

__global__ void local_array(int *out, int written, int read)
{
    int own[8];
    own[written] = 1;
    *out = own[read];
}
SCENARIO(local_element, "clean")
{
    REQUIRE(launch(local_array, 1, 1, 3, 3));
}
SCENARIO(unset_local_element, "uninitialized-read/local-not-initialized", "local variable")
{
    REQUIRE(launch(local_array, 1, 1, 3, 4) != 5);
}
SCENARIO(past_a_local_array, "out-of-bounds", "own[40]")
{
    REQUIRE(launch(local_array, 1, 1, 40, 40) != 5);
}

__device__ int sum_range(const int *first, const int *end)
{
    int sum = 0;
    while (first != end)
        sum += *first++;
    return sum;
}
__global__ void neighbouring_arrays(int *out, int first, int count)
{
    int low[4] = {1, 2, 3, 4}, middle[4] = {5, 6, 7, 8}, high[4] = {9, 10, 11, 12};
    out[blockIdx.x * 64 + threadIdx.x] = sum_range(low, &low[4]) +
                                         sum_range(middle + first, middle + first + count) +
                                         sum_range(high, high + 4);
}
SCENARIO_AND_FIX(into_the_next_local_array, "out-of-bounds/index-out-of-range", "middle[4]")
{
    REQUIRE(launch(neighbouring_arrays, 2, 64, 0, fixed ? 4 : 5) == 78);
}
SCENARIO(into_the_previous_local_array, "out-of-bounds/index-out-of-range", "before the start")
{
    launch(neighbouring_arrays, 1, 1, -1, 4);
}

__global__ void left_neighbour(int *out, bool guards)
{
    __shared__ char text[32];
    text[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = guards && threadIdx.x == 0 ? 1 : text[threadIdx.x - 1];
}
SCENARIO_AND_FIX(unsigned_index_wraps, "out-of-bounds/index-far-out-of-range")
{
    REQUIRE(launch(left_neighbour, 1, 32, fixed) == 1);
}

__global__ void lends_variable(int *out, int borrower, bool is_shared)
{
    __shared__ int common, *lent;
    int own[2] = {7, 8};
    if (threadIdx.x == 0)
        common = 7, lent = is_shared ? &common : own;
    __syncthreads();
    if (threadIdx.x == borrower)
        *out = *lent;
}
SCENARIO(own_local_through_memory, "clean")
{
    REQUIRE(launch(lends_variable, 1, 64, 0, false) == 7);
}
SCENARIO_AND_FIX(local_of_another_lane, "out-of-bounds/local-pointer-of-another-thread")
{
    REQUIRE(launch(lends_variable, 1, 64, 1, fixed) == 7);
}
SCENARIO(local_of_another_warp, "out-of-bounds/local-pointer-of-another-thread")
{
    launch(lends_variable, 1, 64, 32, false);
}

__device__ int *published, in_global;
__global__ void publishes_variable(int *out, int borrower, bool is_global)
{
    __shared__ int tile;
    if (blockIdx.x == 0) {
        int *place = is_global ? &in_global : &tile;
        *place = 7;
        published = place;
        __threadfence();
        atomicExch(out + 1, 1);
    }
    if (blockIdx.x == borrower) {
        while (!atomicAdd(out + 1, 0)) {
        }
        __threadfence();
        *out = *published;
    }
}
SCENARIO(own_shared_through_memory, "clean")
{
    REQUIRE(launch(publishes_variable, 2, 1, 0, false) == 7);
}
SCENARIO_AND_FIX(shared_of_another_block, "out-of-bounds/shared-pointer-of-another-block")
{
    REQUIRE(launch(publishes_variable, 2, 1, 1, fixed) == 7);
}

__device__ void remember(int **place, int value)
{
    int own[2] = {value, value};
    *place = own;
}
__global__ void dangles(int *out)
{
    int *kept;
    remember(&kept, 1);
    *out = *kept;
}
SCENARIO(local_after_return, "out-of-bounds/local-pointer-outlives-call")
{
    launch(dangles, 1, 1);
}

__global__ void padded_math(int *out, int written, int kept, int which)
{
    __shared__ float padded[32];
    if (threadIdx.x < written)
        padded[threadIdx.x] = 0;
    float x = padded[threadIdx.x], sine, cosine;
    sincosf(x, &sine, &cosine);
    float results[] = {sinf(x) + powf(2, x), cosine, (float)(exp((double)x) + erf((double)x))};
    if (threadIdx.x < kept && results[which] == 1)
        atomicAdd(out, 1);
}
SCENARIO(math_on_dropped_padding, "clean")
{
    REQUIRE(launch(padded_math, 1, 32, 20, 20, 0) + launch(padded_math, 1, 32, 20, 20, 1) +
                launch(padded_math, 1, 32, 20, 20, 2) ==
            60);
}
SCENARIO(math_result_used, "uninitialized-read/shared-not-initialized", "padded[20]")
{
    launch(padded_math, 1, 32, 20, 21, 0);
}
SCENARIO(math_output_used, "uninitialized-read/shared-not-initialized", "padded[20]")
{
    launch(padded_math, 1, 32, 20, 21, 1);
}

__global__ void leaves_value(int *out, int *fresh, int addend, bool overwrites)
{
    out[1] = addend ? *fresh + addend : *fresh;
    if (overwrites)
        out[1] = 0;
}
static int *unwritten()
{
    int *fresh;
    cudaMalloc(&fresh, sizeof *fresh);
    return fresh;
}
SCENARIO_AND_FIX(garbage_left_behind, "note:uninitialized-read/allocation-not-initialized", "left in out[1]")
{
    launch(leaves_value, 1, 1, fixed ? zeroed(1) : unwritten(), 1, false);
}
SCENARIO(garbage_overwritten, "clean")
{
    launch(leaves_value, 1, 1, unwritten(), 1, true);
}
SCENARIO(garbage_only_copied, "clean")
{
    launch(leaves_value, 1, 1, unwritten(), 0, false);
}

__global__ void unset_sum(int *out, int count)
{
    int sum;
    if (count > 100)
        sum = 0;
    for (int i = 0; i < count; i++)
        sum += i;
    *out = sum;
}
SCENARIO(unset_scalar, "uninitialized-read")
{
    REQUIRE(launch(unset_sum, 1, 1, 4) != -1);
}

struct Padded {
    char tag;
    double value;
    short count;
    unsigned low : 3, high : 5;
};
__device__ Padded make(int count)
{
    Padded made;
    made.tag = 'x', made.value = 2, made.count = count, made.low = 5;
    return made;
}
__global__ void copy_padding(int *out)
{
    __shared__ Padded slots[2];
    slots[threadIdx.x] = make(threadIdx.x + 1);
    __syncthreads();
    Padded other = slots[1 - threadIdx.x];
    if (other.tag == 'x' && other.low == 5)
        out[threadIdx.x] = other.count * other.value;
}
SCENARIO(padding_is_harmless, "clean")
{
    REQUIRE(launch(copy_padding, 1, 2) == 4);
}

__global__ void reads_unset(int *out, bool keeps)
{
    __shared__ int unset[32];
    int value = unset[threadIdx.x] + 1;
    out[threadIdx.x] = keeps && value > 0 ? 1 : 2;
}
SCENARIO(undefined_but_dropped, "clean")
{
    REQUIRE(launch(reads_unset, 1, 32, false) == 2);
}
SCENARIO(undefined_steers, "uninitialized-read/shared-not-initialized", "unset[0]")
{
    REQUIRE(launch(reads_unset, 1, 32, true));
}

__global__ void heap(int *out, int frees, bool uses)
{
    int *own = new int[4]{1, 2, 3, 4};
    *out = own[3];
    while (frees--)
        delete[] own;
    if (uses)
        *out = own[0];
}
SCENARIO(heap_used_well, "clean")
{
    REQUIRE(launch(heap, 1, 1, 1, false) == 4);
}
SCENARIO(heap_used_after_free, "use-after-free")
{
    REQUIRE(launch(heap, 1, 1, 1, true) != 7);
}
SCENARIO(heap_freed_twice, "use-after-free/bad-free-in-kernel", "twice")
{
    REQUIRE(launch(heap, 1, 1, 2, false));
}

__global__ void heap_too_large(int *out)
{
    *out = !malloc(1 << 30);
}
SCENARIO(malloc_gives_null, "clean")
{
    REQUIRE(launch(heap_too_large, 1, 1));
}

__device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ int bottomless(int n)
{
    return bottomless(n + 1) + 1;
}
struct Shape {
    __device__ virtual int corners() const = 0;
};
struct Square : Shape {
    __device__ int corners() const override
    {
        return 4;
    }
};
struct Triangle : Shape {
    __device__ int corners() const override
    {
        return 3;
    }
};
__device__ int (*const functions[])(int) = {fibonacci, bottomless};
__global__ void calls(int *out, int which)
{
    Square square;
    Triangle triangle;
    const Shape *shape = threadIdx.x % 2 ? (Shape *)&square : &triangle;
    atomicAdd(out, functions[which](threadIdx.x) * shape->corners());
}
SCENARIO(recursion_and_pointers, "clean")
{
    REQUIRE(launch(calls, 1, 8, 0) == 3 * (0 + 1 + 3 + 8) + 4 * (1 + 2 + 5 + 13));
}
SCENARIO(endless_recursion, "crash/stack-overflow", "stack overflows")
{
    REQUIRE(launch(calls, 1, 1, 1));
}

__global__ void asserts(int *out)
{
    assert(*out == 1);
}
SCENARIO(assertion, "crash/kernel-aborts", "*out == 1")
{
    REQUIRE(launch(asserts, 1, 1));
}

__global__ void prints(int *)
{
    printf("%d|%5.2f|%-4s|%llx|%c|%hhd|%*u|%%\n", -3, 2.5f, "ab", 1ULL << 40, 'z', 257, 3, 7);
}
SCENARIO(printing, "clean", "-3| 2.50|ab  |10000000000|z|1|  7|%")
{
    REQUIRE(!launch(prints, 1, 1));
}

struct Big {
    int values[20];
    char tail;
};
__constant__ short table[3] = {5, -6, 7};
__global__ void by_value(int *out, Big big, int index)
{
    *out = big.values[index] + big.tail + table[index % 3];
}
SCENARIO(struct_parameter, "clean")
{
    Big big = {};
    big.values[19] = 100, big.tail = -1;
    REQUIRE(launch(by_value, 1, 1, big, 19) == 93);
}

__global__ void textured(float *out, cudaTextureObject_t texture)
{
    *out = tex1Dfetch<float>(texture, 0);
}
SCENARIO(texture, "unsupported", "textures")
{
    REQUIRE(launch(textured, 1, 1, 0));
}

// Large enough that the first words' history is packed away before the last block comes back to them.
constexpr int LARGE = 9 << 20;
__global__ void sweep(int *out, int *data, bool returns)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] += 1;
    if (i == LARGE - 1)
        *out = returns ? data[1000] : 1;
}
SCENARIO(large_array, "clean")
{
    REQUIRE(launch(sweep, LARGE / 256, 256, zeroed(LARGE), false));
}
SCENARIO(race_across_a_large_array, "global-race", "data[1000], which thread 232 of block 3 writes")
{
    REQUIRE(launch(sweep, LARGE / 256, 256, zeroed(LARGE), true));
}
