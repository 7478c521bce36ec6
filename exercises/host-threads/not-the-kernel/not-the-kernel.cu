#include <cstdlib>

constexpr int COLS = 30, ROWS = 34;

// From a logging library that you cannot change. It sends lines in batches, and
// gives each batch a random id.
void log_progress(const char *what, int step);

// Multiplies a complex matrix by the vector (1, 1, ..., 1).
__global__ void multiply(const float2 *matrix, float2 *result)
{
    __shared__ float2 part[ROWS * COLS];
    int col = threadIdx.x, row = threadIdx.y, me = row * COLS + col;

    part[me] = matrix[me];
    __syncthreads();
    for (int live = COLS; live > 1; live = (live + 1) / 2) {
        int half = (live + 1) / 2;
        if (col + half < live) {
            part[me].x += part[me + half].x;
            part[me].y += part[me + half].y;
        }
        __syncthreads();
    }
    if (col == 0)
        result[row] = part[me];
}

// Fills `matrix` with random numbers between 0 and 1, and multiplies it on the
// GPU. Any random numbers will do, as long as the seed alone decides them. Both
// arrays are pinned. Keep logging a line for each row.
void run_trial(unsigned seed, float2 *matrix, float2 *result)
{
    srand(seed);
    for (int row = 0; row < ROWS; row++) {
        for (int col = 0; col < COLS; col++) {
            matrix[row * COLS + col].x = rand() / float(RAND_MAX);
            matrix[row * COLS + col].y = rand() / float(RAND_MAX);
        }
        log_progress("row", row);
    }

    multiply<<<1, dim3(COLS, ROWS)>>>(matrix, result);
    cudaDeviceSynchronize();
}
