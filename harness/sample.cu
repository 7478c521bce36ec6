// What `warpbook doctor` builds and runs, to try the toolchain and both judges.
#include <vector>

__global__ void reverse(int *values)
{
    __shared__ int staged[64];
    staged[threadIdx.x] = threadIdx.x;
    __syncthreads();
    values[threadIdx.x] = staged[63 - threadIdx.x];
}

int main()
{
    std::vector<int> values(64);
    int *on_device;
    cudaMalloc(&on_device, 64 * sizeof(int));
    reverse<<<1, 64>>>(on_device);
    cudaMemcpy(values.data(), on_device, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    return values[0] != 63;
}
