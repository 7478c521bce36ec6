#include <cuda_pipeline.h>

// Adds to each pixel the pixel at the mirrored position of its row.
// One block with a thread for each column, at most 128. Keep it so, and keep
// the next row loading while this one is used from shared memory.
__global__ void add_mirror(const int *image, int height, int *out)
{
    __shared__ int rows[2][128];
    int x = threadIdx.x, width = blockDim.x;

    __pipeline_memcpy_async(&rows[0][x], &image[x], sizeof(int));
    __pipeline_commit();

    for (int y = 0; y < height; y++) {
        if (y + 1 < height)
            __pipeline_memcpy_async(&rows[(y + 1) % 2][x],
                                    &image[(y + 1) * width + x], sizeof(int));
        __pipeline_commit();
        __syncthreads();
        __pipeline_wait_prior(1);

        int *row = rows[y % 2];
        out[y * width + x] = row[x] + row[width - 1 - x];
        __syncthreads();
    }
}
