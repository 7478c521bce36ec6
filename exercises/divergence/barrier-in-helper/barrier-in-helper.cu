constexpr int SIDE = 16;  // of a patch, and of a block
constexpr int IMAGE = 64; // of the image, which wraps round at its edges

__device__ int pixel(const int *image, unsigned x, unsigned y)
{
    return image[y % IMAGE * IMAGE + x % IMAGE];
}

// Counts the hits around a cell.
__device__ int window(const int *hit, int cell)
{
    __syncthreads();
    int seen = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            seen += hit[cell + dy * SIDE + dx];
    return seen;
}

// Each 16x16 block searches one patch of the image for bright pixels (hits),
// and reports how many inner cells have five or more in their 3x3 window.
// Keep one thread per cell, and read each pixel only once.
__global__ void count_glare(const int *image, const uint2 *patches,
                            int threshold, int *glare)
{
    __shared__ int hit[SIDE * SIDE];
    int x = threadIdx.x, y = threadIdx.y, cell = y * SIDE + x;
    uint2 patch = patches[blockIdx.x];

    hit[cell] = pixel(image, patch.x + x, patch.y + y) > threshold;

    int seen = 0;
    if (x > 0 && x < SIDE - 1 && y > 0 && y < SIDE - 1)
        seen = window(hit, cell);

    int crowded = __syncthreads_count(seen >= 5);
    if (cell == 0)
        glare[blockIdx.x] = crowded;
}
