// Adds up each row of a matrix, which is stored row by row. The sums start at
// zero. Each block has 256 threads, and there is one block for every 8 rows.
__global__ void sum_rows(const int *matrix, int *sums, int rows, int cols)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / 32, lane = thread % 32;
    if (row >= rows)
        return;

    int sum = 0;
    for (int col = lane; col < cols; col += 32)
        sum += matrix[row * cols + col];
    sums[row] += sum;
}
