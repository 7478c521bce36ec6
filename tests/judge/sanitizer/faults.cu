// The program behind the recordings in this folder; `record` makes them. Its argument picks a fault.
#include <cstring>

__global__ void race(int *out)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void overrun(int *out)
{
    out[threadIdx.x + 1] = 1;
}

__global__ void unwritten(int *out)
{
    out[threadIdx.x] += 1;
}

__global__ void mask(int *out)
{
    __syncwarp(0xffff);
    out[threadIdx.x] = 1;
}

int main(int, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    if (is("no-cuda"))
        return 0;
    int *out;
    if (cudaMalloc(&out, 64 * sizeof(int)) != cudaSuccess)
        return 1;
    if (is("race"))
        race<<<1, 64>>>(out);
    if (is("overrun"))
        overrun<<<1, 64>>>(out);
    if (is("unwritten"))
        unwritten<<<1, 2>>>(out);
    if (is("mask"))
        mask<<<1, 17>>>(out);
    if (is("api"))
        cudaFree(out + 1);
    cudaDeviceSynchronize();
}
