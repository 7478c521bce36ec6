#include <cstring>

constexpr int CHUNK = 256;

__global__ void square(const int *in, int n, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] * in[i];
}

// Squares a long recording on the GPU, a chunk at a time. `recording` is
// ordinary host memory. `staging` is pinned and `chunk` is on the device; each
// holds CHUNK ints. The caller waits for `stream` before it reads `power`.
// Others use the GPU too, so do not wait for the whole device.
void queue_power(const int *recording, int n, int *staging, int *chunk,
                 int *power, cudaStream_t stream)
{
    for (int first = 0; first < n; first += CHUNK) {
        int count = min(CHUNK, n - first);
        size_t bytes = count * sizeof(int);

        memcpy(staging, recording + first, bytes);
        cudaMemcpyAsync(chunk, staging, bytes, cudaMemcpyHostToDevice, stream);
        square<<<CHUNK / 128, 128, 0, stream>>>(chunk, count, power + first);
    }
}
