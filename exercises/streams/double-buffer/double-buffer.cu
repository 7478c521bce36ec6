constexpr int CHUNK = 256;

__global__ void square(const int *in, int n, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] * in[i];
}

// Squares a long recording, which is in pinned memory, on the GPU. `buffers` is
// device memory for two chunks; upload to that alone. Each upload must be free
// to overlap the kernel of the chunk before it. Do not wait for the whole
// device. The caller waits for `compute`, then reads `power`.
void queue_power(const int *recording, int n, int *buffers, int *power,
                 cudaStream_t upload, cudaStream_t compute)
{
    cudaEvent_t filled[2];
    for (int slot = 0; slot < 2; slot++) {
        cudaEventCreateWithFlags(&filled[slot], cudaEventDisableTiming);
    }

    for (int first = 0; first < n; first += CHUNK) {
        int count = min(CHUNK, n - first), slot = first / CHUNK % 2;
        int *buffer = buffers + slot * CHUNK;

        cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),
                        cudaMemcpyHostToDevice, upload);
        cudaEventRecord(filled[slot], upload);

        cudaStreamWaitEvent(compute, filled[slot]);
        square<<<CHUNK / 128, 128, 0, compute>>>(buffer, count, power + first);
    }

    for (int slot = 0; slot < 2; slot++) {
        cudaEventDestroy(filled[slot]);
    }
}
