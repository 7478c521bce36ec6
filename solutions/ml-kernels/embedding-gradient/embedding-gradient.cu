#include <cuda_bf16.h>

// Adds to one bf16 value, through the aligned 32-bit word that holds it.
__device__ void add_to(__nv_bfloat16 *target, float amount)
{
    size_t address = reinterpret_cast<size_t>(target);
    unsigned *word = reinterpret_cast<unsigned *>(address & ~size_t(3));
    int shift = address & 2 ? 16 : 0;

    unsigned found = atomicOr(word, 0), expected;
    do {
        float old = __bfloat162float(__ushort_as_bfloat16(found >> shift));
        unsigned bits = __bfloat16_as_ushort(__float2bfloat16(old + amount));
        expected = found;
        unsigned other_half = expected & ~(0xffffu << shift);
        found = atomicCAS(word, expected, other_half | bits << shift);
    } while (found != expected);
}

// Adds each token's row of d_out to the row of d_table for that token's word.
// Blocks of 64 threads, with a thread for each element of d_out. Keep it so.
__global__ void embedding_backward(const int *words, const float *d_out,
                                   int tokens, int width,
                                   __nv_bfloat16 *d_table)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < tokens * width)
        add_to(&d_table[words[i / width] * width + i % width], d_out[i]);
}
