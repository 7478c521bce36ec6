constexpr int PIXELS = 384;
constexpr size_t BYTES = PIXELS * sizeof(int);

// From the camera's library: fills `pixels`, in host memory, with one frame.
void read_frame(int frame, int *pixels);

__global__ void count_bright(const int *pixels, int limit, int *count)
{
    int pixel = pixels[blockIdx.x * blockDim.x + threadIdx.x];
    int bright = __syncthreads_count(pixel > limit);
    if (threadIdx.x == 0)
        atomicAdd(count, bright);
}

// Counts the bright pixels of each frame on the GPU. `counts` is pinned, and
// must be complete on return. `count` is one int of scratch on the device.
// Each upload must be free to overlap the kernel of the frame before it.
// Do not wait for the whole device.
void watch(int frames, int limit, int *count, int *counts)
{
    cudaStream_t upload, compute;
    cudaStreamCreateWithFlags(&upload, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking);
    int *staging[2], *image[2];
    cudaEvent_t filled[2];
    for (int slot = 0; slot < 2; slot++) {
        cudaMallocHost(&staging[slot], BYTES);
        cudaMalloc(&image[slot], BYTES);
        cudaEventCreateWithFlags(&filled[slot], cudaEventDisableTiming);
    }

    for (int frame = 0; frame < frames; frame++) {
        int slot = frame % 2;
        read_frame(frame, staging[slot]);

        cudaEventRecord(filled[slot], upload);
        cudaMemcpyAsync(image[slot], staging[slot], BYTES,
                        cudaMemcpyHostToDevice, upload);

        cudaMemset(count, 0, sizeof(int));
        cudaStreamWaitEvent(compute, filled[slot]);
        count_bright<<<PIXELS / 128, 128, 0, compute>>>(image[slot], limit,
                                                        count);
        cudaMemcpyAsync(&counts[frame], count, sizeof(int),
                        cudaMemcpyDeviceToHost, compute);
    }
    cudaStreamSynchronize(upload);

    for (int slot = 0; slot < 2; slot++) {
        cudaFreeHost(staging[slot]);
        cudaFree(image[slot]);
        cudaEventDestroy(filled[slot]);
    }
    cudaStreamDestroy(upload);
    cudaStreamDestroy(compute);
}
