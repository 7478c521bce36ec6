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

// Each round multiplies the matrix by the vector and divides by the mean
// magnitude; the first `cols` results are the next vector (cols <= rows).
// One block, with one thread for each element of the matrix; keep it so.
// Shared memory has room for three matrices.
__global__ void iterate(const float2 *matrix, float2 *vector, int rounds)
{
    extern __shared__ float2 part[];
    __shared__ float mean;
    int col = threadIdx.x, cols = blockDim.x, rows = blockDim.y;
    int me = threadIdx.y * cols + col;
    float2 entry = matrix[me], x = vector[col];

    for (int round = 0; round < rounds; round++) {
        part[me] = times(entry, x);
        __syncthreads();

        for (int live = cols; live > 1; live = (live + 1) / 2) {
            int half = (live + 1) / 2;
            if (col + half < live)
                part[me] = plus(part[me], part[me + half]);
            __syncthreads();
        }

        if (me == 0) {
            float total = 0;
            for (int r = 0; r < rows; r++)
                total += magnitude(part[r * cols]);
            mean = total / rows;
        }
        __syncthreads();

        float2 sum = part[col * cols];
        x = make_float2(sum.x / mean, sum.y / mean);
        __syncthreads();
    }

    if (me < cols)
        vector[me] = x;
}
