constexpr int SIDE = 16;  // of a patch, and of a block
constexpr int IMAGE = 64; // of the image, which wraps round at its edges

__device__ int pixel(const int *image, unsigned x, unsigned y)
{
    return image[y % IMAGE * IMAGE + x % IMAGE];
}

// Each 16x16 block searches one patch of the image for bright pixels (hits).
// For every cell it counts the hits in the 3x3 window around it. What lies
// outside the patch does not count.
// Keep one thread per cell, and read each pixel only once.
__global__ void count_hits(const int *image, const uint2 *patches,
                           int threshold, int *counts)
{
    __shared__ unsigned left, top;
    __shared__ int hit[SIDE * SIDE];
    int x = threadIdx.x, y = threadIdx.y, cell = y * SIDE + x;

    if (cell == 0) {
        left = patches[blockIdx.x].x;
        top = patches[blockIdx.x].y;
    }
    hit[cell] = 0;
    __syncthreads();

    if (pixel(image, left + x, top + y) > threshold)
        hit[cell] = 1;
    __syncthreads();

    int seen = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (x + dx >= 0 && x + dx < SIDE && y + dy >= 0 && y + dy < SIDE)
                seen += hit[cell + dy * SIDE + dx];
    counts[blockIdx.x * SIDE * SIDE + cell] = seen;
}
