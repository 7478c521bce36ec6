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
    // Write your code here.
}
