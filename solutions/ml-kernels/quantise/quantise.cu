#include <cuda_fp16.h>

// A code from 0 to 15, where 8 stands for zero.
__device__ unsigned encode(half weight, float step)
{
    int level = __float2int_rn(__half2float(weight) / step);
    return min(max(level, -8), 7) + 8;
}

// Weight 2i goes in the low four bits of packed[i], and weight 2i + 1 in the
// high four. If n is odd, the last four bits must keep their old value.
// `packed` is aligned to four bytes, and padded to a multiple of four bytes.
// The padding must keep its value too.
// Blocks of 128 threads, enough for a thread per weight. Keep the work spread.
__global__ void quantise(const half *weights, int n, float step,
                         unsigned char *packed)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || i % 2 == 1)
        return;

    unsigned high =
        i + 1 < n ? encode(weights[i + 1], step) : packed[i / 2] >> 4;
    packed[i / 2] = high << 4 | encode(weights[i], step);
}
