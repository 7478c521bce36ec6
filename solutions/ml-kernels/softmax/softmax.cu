#include <cmath>

// out[row][i] = exp(logits[row][i]) / the sum of exp(logits[row][k]) over k.
// One block of 128 threads for each row of `width` logits, width >= 1.
// Spread each row over the threads, with at most six block barriers.
__global__ void softmax(const float *logits, int width, float *out)
{
    __shared__ float tops[4], sums[4];
    int t = threadIdx.x;
    logits += blockIdx.x * width;
    out += blockIdx.x * width;

    float top = -INFINITY;
    for (int i = t; i < width; i += blockDim.x)
        top = fmaxf(top, logits[i]);
    for (int step = 16; step > 0; step /= 2)
        top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, step));
    if (t % 32 == 0)
        tops[t / 32] = top;
    __syncthreads();
    top = fmaxf(fmaxf(tops[0], tops[1]), fmaxf(tops[2], tops[3]));

    float sum = 0;
    for (int i = t; i < width; i += blockDim.x)
        sum += expf(logits[i] - top);
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, step);
    if (t % 32 == 0)
        sums[t / 32] = sum;
    __syncthreads();
    sum = sums[0] + sums[1] + sums[2] + sums[3];

    for (int i = t; i < width; i += blockDim.x)
        out[i] = expf(logits[i] - top) / sum;
}
