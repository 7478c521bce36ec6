__device__ float2 plus(float2 a, float2 b)
{
    return make_float2(a.x + b.x, a.y + b.y);
}

__device__ float2 times(float2 a, float2 b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__device__ float magnitude(float2 a)
{
    return sqrtf(a.x * a.x + a.y * a.y);
}

// Multiplies a complex matrix by a vector, and divides the result by its mean
// magnitude. One block, with one thread for each element; keep it so.
// Shared memory has room for three matrices.
__global__ void normalised_product(const float2 *matrix, const float2 *vector,
                                   float2 *result)
{
    extern __shared__ float2 part[];
    int col = threadIdx.x, row = threadIdx.y, cols = blockDim.x;
    int me = row * cols + col;

    part[me] = times(matrix[me], vector[col]);
    __syncthreads();

    for (int live = cols; live > 1; live = (live + 1) / 2) {
        int half = (live + 1) / 2;
        if (col + half < live)
            part[me] = plus(part[me], part[me + half]);
        __syncthreads();
    }

    __shared__ float mean;
    if (me == 0) {
        float total = 0;
        for (int r = 0; r < blockDim.y; r++)
            total += magnitude(part[r * cols]);
        mean = total / blockDim.y;
    }
    __syncthreads();

    if (col == 0)
        result[row] = make_float2(part[me].x / mean, part[me].y / mean);
}
