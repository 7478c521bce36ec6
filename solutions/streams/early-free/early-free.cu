__global__ void rectify(const int *samples, int n, int *levels)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        levels[i] = abs(samples[i]);
}

__global__ void envelope(const int *levels, int n, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = max(levels[i], levels[max(i - 1, 0)]);
}

// Queues the envelope of a signal. The samples arrive in stream `capture`, and
// the caller uses `out` in stream `display`. Both arrays are on the device.
// The host must not wait, and no memory may be left allocated.
void queue_envelope(const int *samples, int n, int *out, cudaStream_t capture,
                    cudaStream_t display)
{
    int blocks = (n + 127) / 128;
    cudaEvent_t ready;
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);

    int *levels;
    cudaMallocAsync(&levels, n * sizeof(int), capture);
    rectify<<<blocks, 128, 0, capture>>>(samples, n, levels);
    cudaEventRecord(ready, capture);

    cudaStreamWaitEvent(display, ready);
    envelope<<<blocks, 128, 0, display>>>(levels, n, out);

    cudaFreeAsync(levels, display);
    cudaEventDestroy(ready);
}
