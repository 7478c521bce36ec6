constexpr int CHUNK = 128, SLOTS = 3;

// Works in place on `count` pixels in device memory, count <= CHUNK.
// Launch it with one block of CHUNK threads.
__global__ void brighten(int *pixels, int count)
{
    if (threadIdx.x < count)
        pixels[threadIdx.x] = min(2 * pixels[threadIdx.x] + 1, 255);
}

// Puts the brightened `image` in `result`. Both are n ints of pinned memory.
// `slots` is device memory for SLOTS chunks; use no other. Copies must be free
// to overlap the kernels of other chunks. `result` must be complete on return.
// Do not wait for the whole device.
void brighten_image(const int *image, int n, int *slots, int *result)
{
    cudaStream_t streams[SLOTS];
    for (cudaStream_t &stream : streams)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);

    for (int first = 0; first < n; first += CHUNK) {
        int count = min(CHUNK, n - first), slot = first / CHUNK % SLOTS;
        int *pixels = slots + slot * CHUNK;
        size_t bytes = count * sizeof(int);
        cudaStream_t stream = streams[slot];

        cudaMemcpyAsync(pixels, image + first, bytes, cudaMemcpyHostToDevice,
                        stream);
        brighten<<<1, CHUNK, 0, stream>>>(pixels, count);
        cudaMemcpyAsync(result + first, pixels, bytes, cudaMemcpyDeviceToHost,
                        stream);
    }

    for (cudaStream_t stream : streams) {
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    }
}
