constexpr int LEVELS = 256;

__global__ void sharpen(const int *in, int n, int *out)
{
    int i = threadIdx.x;
    out[i] = min(max(2 * in[i] - in[min(i + 1, n - 1)], 0), LEVELS - 1);
}

__global__ void recolour(int *pixels, const int *table)
{
    pixels[threadIdx.x] = table[pixels[threadIdx.x]];
}

// Queues sharpening and recolouring of n <= 256 pixels on the device. `colours`
// is pinned, and its upload must be free to overlap `sharpen`. The caller uses
// `out` in `compute`. The host must not wait, or leave memory allocated.
void queue_picture(const int *in, int n, const int *colours, int *out,
                   cudaStream_t compute, cudaStream_t upload)
{
    size_t bytes = LEVELS * sizeof(int);
    cudaEvent_t uploaded;
    cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming);

    sharpen<<<1, n, 0, compute>>>(in, n, out);

    int *table;
    cudaMallocAsync(&table, bytes, upload);
    cudaMemcpyAsync(table, colours, bytes, cudaMemcpyHostToDevice, upload);
    cudaEventRecord(uploaded, upload);

    cudaStreamWaitEvent(compute, uploaded);
    recolour<<<1, n, 0, compute>>>(out, table);
    cudaFreeAsync(table, compute);
    cudaEventDestroy(uploaded);
}
