#include <cub/block/block_reduce.cuh>
#include <cuda_fp16.h>

constexpr int THREADS = 128;
using Reduce = cub::BlockReduce<float, THREADS>;

// Shifts and scales each token's `width` values to mean 0 and variance 1.
// One block of THREADS threads for each token. Keep the work spread over them.
__global__ void layer_norm(const half *in, int width, float *out)
{
    __shared__ Reduce::TempStorage storage;
    __shared__ float mean, scale;
    in += blockIdx.x * width;
    out += blockIdx.x * width;

    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < width; i += THREADS) {
        float x = __half2float(in[i]);
        sum += x;
        squares += x * x;
    }
    sum = Reduce(storage).Sum(sum);
    __syncthreads();
    squares = Reduce(storage).Sum(squares);

    if (threadIdx.x == 0) {
        mean = sum / width;
        scale = rsqrtf(squares / width - mean * mean + 1e-5f);
    }
    __syncthreads();

    for (int i = threadIdx.x; i < width; i += THREADS)
        out[i] = (__half2float(in[i]) - mean) * scale;
}
