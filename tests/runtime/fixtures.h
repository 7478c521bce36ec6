// The kernels and buffers that the runtime's scenarios share.
#pragma once
#include "../scenario.h"

// A scenario that test_runtime.py runs by name, and checks in its own way.
#define NAMED_RUN SCENARIO

constexpr int N = 64;
constexpr size_t BYTES = N * sizeof(int);

__global__ void fill(int *out, int value)
{
    out[threadIdx.x] = value;
}
__global__ void add(int *data, int value)
{
    data[threadIdx.x] += value;
}
__global__ void copy(int *out, const int *in)
{
    out[threadIdx.x] = in[threadIdx.x];
}

inline int *zeroed_device()
{
    int *data;
    cudaMalloc(&data, BYTES);
    cudaMemset(data, 0, BYTES);
    cudaDeviceSynchronize();
    return data;
}

inline int *zeroed_pinned()
{
    int *data;
    cudaMallocHost(&data, BYTES);
    std::memset(data, 0, BYTES);
    return data;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

inline cudaEvent_t new_event()
{
    cudaEvent_t event;
    cudaEventCreate(&event);
    return event;
}

inline int last_of(const int *device)
{
    int value = -1;
    cudaDeviceSynchronize();
    cudaMemcpy(&value, device + N - 1, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}
