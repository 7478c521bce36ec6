// Bounds, undefined values, the device heap, calls and printing.
#include "launch.h"
#include <cassert>

__global__ void index_tile(int *out, int row)
{
    __shared__ float tile[4][18], after[64];
    after[0] = tile[row][17] = 1;
    *out = after[0];
}
SCENARIO(last_element, "clean") { REQUIRE(launch(index_tile, 1, 1, 3)); }
SCENARIO(past_a_shared_array, "out-of-bounds", "tile[4][17]") { REQUIRE(launch(index_tile, 1, 1, 4)); }
SCENARIO(before_a_shared_array, "out-of-bounds", "before the start") { REQUIRE(launch(index_tile, 1, 1, -1)); }

__global__ void poke(int *out, int *target) { *out = *target = 1; }
SCENARIO(null_pointer, "out-of-bounds", "null pointer") { REQUIRE(launch(poke, 1, 1, nullptr)); }
SCENARIO(past_an_allocation, "out-of-bounds", "past the end") { REQUIRE(launch(poke, 1, 1, zeroed(5) + 5)); }
SCENARIO(misaligned, "out-of-bounds", "multiple of 4") { REQUIRE(launch(poke, 1, 1, (int *)(zeroed<char>(9) + 2))); }
SCENARIO(host_pointer, "out-of-bounds", "not to device memory")
{
    int on_stack;
    REQUIRE(launch(poke, 1, 1, &on_stack));
}
SCENARIO(freed_pointer, "use-after-free")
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
SCENARIO(dynamic_shared_not_asked_for, "out-of-bounds", "third argument") { REQUIRE(launch(no_dynamic_size, 1, 1)); }

__global__ void local_array(int *out, int written, int read)
{
    int own[8];
    own[written] = 1;
    *out = own[read];
}
SCENARIO(local_element, "clean") { REQUIRE(launch(local_array, 1, 1, 3, 3)); }
SCENARIO(unset_local_element, "uninitialized-read", "local variable") { REQUIRE(launch(local_array, 1, 1, 3, 4) != 5); }
SCENARIO(past_a_local_array, "out-of-bounds", "local arrays") { REQUIRE(launch(local_array, 1, 1, 40, 40) != 5); }

__global__ void unset_sum(int *out, int count)
{
    int sum;
    if (count > 100) sum = 0;
    for (int i = 0; i < count; i++) sum += i;
    *out = sum;
}
SCENARIO(unset_scalar, "uninitialized-read") { REQUIRE(launch(unset_sum, 1, 1, 4) != -1); }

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
    if (other.tag == 'x' && other.low == 5) out[threadIdx.x] = other.count * other.value;
}
SCENARIO(padding_is_harmless, "clean") { REQUIRE(launch(copy_padding, 1, 2) == 4); }

__global__ void reads_unset(int *out, bool keeps)
{
    __shared__ int unset[32];
    int value = unset[threadIdx.x] + 1;
    out[threadIdx.x] = keeps && value > 0 ? 1 : 2;
}
SCENARIO(undefined_but_dropped, "clean") { REQUIRE(launch(reads_unset, 1, 32, false) == 2); }
SCENARIO(undefined_steers, "uninitialized-read", "unset[0]") { REQUIRE(launch(reads_unset, 1, 32, true)); }

__global__ void heap(int *out, int frees, bool uses)
{
    int *own = new int[4]{1, 2, 3, 4};
    *out = own[3];
    while (frees--) delete[] own;
    if (uses) *out = own[0];
}
SCENARIO(heap_used_well, "clean") { REQUIRE(launch(heap, 1, 1, 1, false) == 4); }
SCENARIO(heap_used_after_free, "use-after-free") { REQUIRE(launch(heap, 1, 1, 1, true) != 7); }
SCENARIO(heap_freed_twice, "use-after-free", "twice") { REQUIRE(launch(heap, 1, 1, 2, false)); }

__global__ void heap_too_large(int *out) { *out = !malloc(1 << 30); }
SCENARIO(malloc_gives_null, "clean") { REQUIRE(launch(heap_too_large, 1, 1)); }

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int bottomless(int n) { return bottomless(n + 1) + 1; }
struct Shape {
    __device__ virtual int corners() const = 0;
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};
struct Triangle : Shape {
    __device__ int corners() const override { return 3; }
};
__device__ int (*const functions[])(int) = {fibonacci, bottomless};
__global__ void calls(int *out, int which)
{
    Square square;
    Triangle triangle;
    const Shape *shape = threadIdx.x % 2 ? (Shape *)&square : &triangle;
    atomicAdd(out, functions[which](threadIdx.x) * shape->corners());
}
SCENARIO(recursion_and_pointers, "clean") { REQUIRE(launch(calls, 1, 8, 0) == 3 * (0 + 1 + 3 + 8) + 4 * (1 + 2 + 5 + 13)); }
SCENARIO(endless_recursion, "crash", "stack overflows") { REQUIRE(launch(calls, 1, 1, 1)); }

__global__ void asserts(int *out) { assert(*out == 1); }
SCENARIO(assertion, "crash", "*out == 1") { REQUIRE(launch(asserts, 1, 1)); }

__global__ void prints(int *) { printf("%d|%5.2f|%-4s|%llx|%c|%hhd|%*u|%%\n", -3, 2.5f, "ab", 1ULL << 40, 'z', 257, 3, 7); }
SCENARIO(printing, "clean", "-3| 2.50|ab  |10000000000|z|1|  7|%") { REQUIRE(!launch(prints, 1, 1)); }

struct Big {
    int values[20];
    char tail;
};
__constant__ short table[3] = {5, -6, 7};
__global__ void by_value(int *out, Big big, int index) { *out = big.values[index] + big.tail + table[index % 3]; }
SCENARIO(struct_parameter, "clean")
{
    Big big = {};
    big.values[19] = 100, big.tail = -1;
    REQUIRE(launch(by_value, 1, 1, big, 19) == 93);
}

__global__ void textured(float *out, cudaTextureObject_t texture) { *out = tex1Dfetch<float>(texture, 0); }
SCENARIO(texture, "unsupported", "textures") { REQUIRE(launch(textured, 1, 1, 0)); }

// Large enough that the first words' history is packed away before the last block comes back to them.
constexpr int LARGE = 9 << 20;
__global__ void sweep(int *out, int *data, bool returns)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] += 1;
    if (i == LARGE - 1) *out = returns ? data[1000] : 1;
}
SCENARIO(large_array, "clean") { REQUIRE(launch(sweep, LARGE / 256, 256, zeroed(LARGE), false)); }
SCENARIO(race_across_a_large_array, "global-race", "data[1000], which thread 232 of block 3 writes")
{
    REQUIRE(launch(sweep, LARGE / 256, 256, zeroed(LARGE), true));
}
