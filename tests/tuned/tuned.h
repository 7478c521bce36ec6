// What the tuned programs share. Each has a line `// recorded: ...` with what it printed on a GPU:
//
//     nvcc -O3 -gencode arch=compute_90a,code=sm_90a -DOMIT_NOTHING NAME.cu && ./a.out
//
// NEEDED(n, "kind/cause", statement) marks a wait, fence or barrier. With the argument n, the program leaves
// it out, runs only its first block or cluster, and ignores the results; test_tuned.py expects that finding.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_fp16.h>
#include <vector>

__constant__ int omitted;

#ifdef OMIT_NOTHING
#define NEEDED(number, finding, ...) __VA_ARGS__
#else
#define NEEDED(number, finding, ...)                                                                         \
    do {                                                                                                     \
        if (omitted != number)                                                                               \
            __VA_ARGS__;                                                                                     \
    } while (0)
#endif

#define DEVICE __device__ __forceinline__
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

DEVICE uint32_t shared_address(const void *pointer)
{
    return __cvta_generic_to_shared(pointer);
}

DEVICE uint32_t pack_halves(float low, float high)
{
    uint32_t pair;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

DEVICE void copy_16_bytes(uint32_t to, const void *from)
{
    PTX("cp.async.cg.shared.global [%0], [%1], 16;", "r"(to), "l"(from));
}

// Of a piece of 16 bytes, in a tile whose rows hold 64 halves and have the 128-byte swizzle.
DEVICE uint32_t swizzled(int row, int piece)
{
    return row * 128 + (piece ^ row % 8) * 16;
}

static bool omits;

inline void choose_omission(int count, char **arguments)
{
    int number = count > 1 ? std::atoi(arguments[1]) : 0;
    omits = number;
    cudaMemcpyToSymbol(omitted, &number, sizeof number);
}

// Halves with random signs and fractions, from 1/4 to 1 in size.
struct Input {
    std::vector<uint16_t> bits;
    half *device;

    Input(size_t count, uint32_t seed) : bits(count)
    {
        for (uint16_t *item = bits.data(), *end = item + count; item < end; item++) {
            seed = seed * 1664525 + 1013904223;
            *item = (seed >> 16 & 0x8000) + 0x3400 + (seed >> 12 & 0x7ff);
        }
        cudaMalloc(&device, count * sizeof(half));
        cudaMemcpy(device, bits.data(), count * sizeof(half), cudaMemcpyHostToDevice);
    }

    double operator[](size_t index) const
    {
        unsigned item = bits.data()[index];
        return (item & 0x8000 ? -1. : 1.) * (1024 + item % 1024) / (item & 0x400 ? 4096 : 2048);
    }
};

// Compares a sample with `exact`, and prints a checksum of all the bits.
template <class Exact> int report(const half *output, int rows, int columns, double tolerance, Exact exact)
{
    if (omits)
        return cudaDeviceSynchronize();
    std::vector<uint16_t> bits(rows * columns);
    if (cudaMemcpy(bits.data(), output, bits.size() * sizeof(half), cudaMemcpyDeviceToHost))
        return 2;
    bool is_close = true;
    for (int sample = 0; sample < 8; sample++) {
        int row = (rows - 1) * sample / 7, column = sample * 37 % columns;
        double value = __half2float(__ushort_as_half(bits[row * columns + column]));
        is_close &= std::fabs(value - exact(row, column)) <= tolerance;
    }
    uint32_t checksum = 0;
    for (const uint16_t *item = bits.data(), *end = item + bits.size(); item < end; item++)
        checksum = checksum * 31 + *item;
    std::printf("%s %08x\n", is_close ? "ok" : "wrong", checksum);
    return !is_close;
}
