__global__ void add_rows(const int *table, int cols, int *row_sums)
{
    int row = threadIdx.x, sum = 0;
    for (int col = 0; col < cols; col++)
        sum += table[row * cols + col];
    row_sums[row] = sum;
}

__global__ void add_columns(const int *table, int rows, int *column_sums)
{
    int col = threadIdx.x, cols = blockDim.x, sum = 0;
    for (int row = 0; row < rows; row++)
        sum += table[row * cols + col];
    column_sums[col] = sum;
}

__global__ void multiply(const int *row_sums, const int *column_sums, int *out)
{
    int row = blockIdx.x, col = threadIdx.x;
    out[row * blockDim.x + col] = row_sums[row] * column_sums[col];
}

// Each cell of `out` is the sum of its row of `table` times the sum of its
// column. Both are rows x cols, on the device, and no side is over 1024.
// The work must be finished on return, and no memory may be left allocated.
void expected_counts(const int *table, int rows, int cols, int *out)
{
    int *workspace;
    cudaMalloc(&workspace, (rows + cols) * sizeof(int));
    int *row_sums = workspace;
    int *column_sums = workspace + rows;

    add_rows<<<1, rows>>>(table, cols, row_sums);
    add_columns<<<1, cols>>>(table, rows, column_sums);
    multiply<<<rows, cols>>>(row_sums, column_sums, out);

    cudaDeviceSynchronize();
    cudaFree(workspace);
}
