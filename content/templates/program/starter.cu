#include <cstring>

__global__ void square(const int *values, int n, int *squares)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        squares[i] = values[i] * values[i];
}

// `values` is in device memory.
int sum_of_squares(const int *values, int n)
{
    int *squares;
    cudaHostAlloc(&squares, n * sizeof(int), cudaHostAllocMapped);
    memset(squares, 0, n * sizeof(int));

    square<<<(n + 127) / 128, 128>>>(values, n, squares);

    int total = 0;
    for (int i = 0; i < n; i++)
        total += squares[i];
    cudaFreeHost(squares);
    return total;
}
