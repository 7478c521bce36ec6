__device__ float2 plus(float2 a, float2 b)
{
    return make_float2(a.x + b.x, a.y + b.y);
}

__device__ float2 times(float2 a, float2 b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Multiplies a complex matrix by a vector. One block, with one thread for each
// element of the matrix; keep it so. Shared memory has room for three matrices.
__global__ void multiply(const float2 *matrix, const float2 *vector,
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

    if (col == 0)
        result[row] = part[me];
}
