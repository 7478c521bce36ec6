// Each line that ends in a comment of three numbers costs that many bank conflicts, sectors and divergent
// branches, counted by hand. Every kernel is one warp.
#include <cuda_pipeline.h>
#include <initializer_list>

#define KERNEL(name) extern "C" __global__ void name(const float *in, float *out, int zero)

template <typename T> __device__ T *shared_zeros()
{
    __shared__ float4 words[1024];
    for (int i = threadIdx.x; i < 1024; i += 32)
        words[i] = make_float4(0, 0, 0, 0);
    __syncwarp();
    return reinterpret_cast<T *>(words);
}

KERNEL(coalesced)
{
    out[threadIdx.x] = in[threadIdx.x]; // 0 8 0
}

KERNEL(misaligned)
{
    out[threadIdx.x] = in[threadIdx.x + 1]; // 0 9 0
}

KERNEL(strided)
{
    out[2 * threadIdx.x] = in[32 * threadIdx.x]; // 0 40 0
}

KERNEL(one_address)
{
    out[threadIdx.x] = in[zero]; // 0 5 0
}

KERNEL(vectors)
{
    ((float4 *)out)[threadIdx.x] = ((const float4 *)in)[threadIdx.x]; // 0 32 0
}

struct Triple {
    float x, y, z;
};

KERNEL(structs)
{
    ((Triple *)out)[threadIdx.x] = ((const Triple *)in)[threadIdx.x]; // 0 72 0
}

KERNEL(atomics)
{
    atomicAdd(&out[threadIdx.x], 1); // 0 4 0
}

KERNEL(column)
{
    float *tile = shared_zeros<float>();
    out[threadIdx.x] = tile[32 * threadIdx.x]; // 31 4 0
}

KERNEL(padded_column)
{
    float *tile = shared_zeros<float>();
    out[threadIdx.x] = tile[33 * threadIdx.x]; // 0 4 0
}

KERNEL(every_other)
{
    float *tile = shared_zeros<float>();
    out[threadIdx.x] = tile[2 * threadIdx.x]; // 1 4 0
}

KERNEL(broadcast)
{
    float *tile = shared_zeros<float>();
    out[threadIdx.x] = tile[threadIdx.x / 8 * 32]; // 3 4 0
}

KERNEL(bytes)
{
    char *tile = shared_zeros<char>();
    out[threadIdx.x] = tile[threadIdx.x]; // 0 4 0
}

KERNEL(doubles)
{
    double *tile = shared_zeros<double>();
    out[threadIdx.x] = tile[threadIdx.x]; // 0 4 0
}

KERNEL(every_other_double)
{
    double *tile = shared_zeros<double>();
    out[threadIdx.x] = tile[2 * threadIdx.x]; // 2 4 0
}

KERNEL(shared_vectors)
{
    float4 *tile = shared_zeros<float4>();
    ((float4 *)out)[threadIdx.x] = tile[threadIdx.x]; // 0 16 0
}

KERNEL(vector_column)
{
    float4 *tile = shared_zeros<float4>();
    ((float4 *)out)[threadIdx.x] = tile[8 * threadIdx.x]; // 28 16 0
}

KERNEL(neighbours)
{
    __shared__ __align__(16) float tile[128];
    for (int i = threadIdx.x; i < 128; i += 32)
        tile[i] = i;
    __syncwarp();
    float *own = tile + 4 * threadIdx.x;
    out[threadIdx.x] = own[0] + own[1] + own[2] + own[3]; // 0 4 0
}

KERNEL(async_copy)
{
    __shared__ float4 tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], (const float4 *)in + threadIdx.x, 16); // 0 16 0
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[threadIdx.x].x; // 3 4 0
}

KERNEL(odd_lanes)
{
    if (threadIdx.x % 2) // 0 0 1
        out[threadIdx.x] = 1; // 0 4 0
}

KERNEL(uneven_loop)
{
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < threadIdx.x / 8 + zero; i++) // 0 0 3
        sum += in[32 * i + threadIdx.x]; // 0 6 0
    out[threadIdx.x] = sum; // 0 4 0
}

KERNEL(lanes_meet_again)
{
    float value;
    if (__builtin_expect(threadIdx.x % 2, 0)) // 0 0 1
        value = atomicAdd(&out[64 + threadIdx.x], 1); // 0 4 0
    else
        value = in[threadIdx.x]; // 0 4 0
    out[threadIdx.x] = value; // 0 4 0
}

int main()
{
    float *in, *out;
    cudaMalloc(&in, 8192);
    cudaMalloc(&out, 8192);
    cudaMemset(in, 0, 8192);
    cudaMemset(out, 0, 8192);
    for (auto kernel : {coalesced, misaligned, strided, one_address, vectors, structs, atomics, column, padded_column,
                        every_other, broadcast, bytes, doubles, every_other_double, shared_vectors, vector_column,
                        neighbours, async_copy, odd_lanes, uneven_loop, lanes_meet_again})
        kernel<<<1, 32>>>(in, out, 0);
    return cudaDeviceSynchronize();
}
