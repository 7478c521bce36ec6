constexpr int SIDE = 16;  // of a patch, and of a block
constexpr int IMAGE = 64; // of the image, which wraps round at its edges

__device__ int pixel(const int *image, unsigned x, unsigned y)
{
    return image[y % IMAGE * IMAGE + x % IMAGE];
}

// Each 16x16 block searches one patch for bright pixels (hits). Each inner cell
// with a hit in its 3x3 window logs {its number, the hits that it saw}.
// Entries may come in any order. When the log is full, the rest are dropped.
// `wanted` starts at 0, and must end as the number of entries, dropped or not.
// Keep one thread per cell.
__global__ void log_hits(const int *image, const uint2 *patches, int threshold,
                         int2 *log, unsigned capacity, unsigned *wanted)
{
    __shared__ int hit[SIDE * SIDE];
    int x = threadIdx.x, y = threadIdx.y, cell = y * SIDE + x;
    uint2 patch = patches[blockIdx.x];

    hit[cell] = pixel(image, patch.x + x, patch.y + y) > threshold;
    __syncthreads();

    int seen = 0;
    if (x > 0 && x < SIDE - 1 && y > 0 && y < SIDE - 1)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                seen += hit[cell + dy * SIDE + dx];

    if (seen > 0) {
        unsigned slot = atomicInc(wanted, capacity - 1);
        log[slot] = make_int2(blockIdx.x * SIDE * SIDE + cell, seen);
    }
}
