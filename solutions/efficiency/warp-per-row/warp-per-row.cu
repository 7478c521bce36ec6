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
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (lane == 0)
        sums[row] = sum;
}
