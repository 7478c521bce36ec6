// A kernel whose optimised build needs more than 64 registers for each thread.
#include "fixtures.h"

constexpr int VALUES = 96;

__global__ void mix(float *data, int rounds)
{
    float values[VALUES], sum = 0;
#pragma unroll
    for (int i = 0; i < VALUES; i++) values[i] = data[i];
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < VALUES; i++) values[i] = values[i] * values[(i + 1) % VALUES] + threadIdx.x;
#pragma unroll
    for (int i = 0; i < VALUES; i++) sum += values[i];
    data[VALUES + threadIdx.x] = sum;
}

SCENARIO_AND_FIX(block_is_too_large, "api-error/too-many-registers")
{
    float *data;
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, mix);
    cudaMalloc(&data, 2048 * sizeof(float));
    cudaMemset(data, 0, 2048 * sizeof(float));
    mix<<<1, fixed ? attributes.maxThreadsPerBlock : 1024>>>(data, 1); // !
    cudaDeviceSynchronize();
}
