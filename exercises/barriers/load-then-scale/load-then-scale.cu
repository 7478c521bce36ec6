// Multiplies the cell at row threadIdx.y, column threadIdx.x by -2.
__device__ void scale(int **rows, int dim)
{
    if (threadIdx.y < dim && threadIdx.x < dim)
        rows[threadIdx.y][threadIdx.x] *= -2;
}

// Multiplies a dim x dim matrix by -2. One block, at least dim x dim threads.
// Keep the matrix in shared memory, and the work spread over the threads.
__global__ void scale_matrix(int *matrix, int dim)
{
    extern __shared__ int cells[];
    int flat = threadIdx.y * blockDim.x + threadIdx.x;

    int **rows = new int *[dim];
    for (int r = 0; r < dim; r++)
        rows[r] = cells + r * dim;

    if (flat < dim * dim)
        cells[flat] = matrix[flat];
    scale(rows, dim);
    __syncthreads();
    if (flat < dim * dim)
        matrix[flat] = cells[flat];

    delete[] rows;
}
