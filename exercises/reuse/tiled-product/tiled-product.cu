constexpr int TILE = 16;

// c = a * b, where a is rows x inner and b is inner x cols.
// Each 16x16 block makes one tile of c. Keep one thread per element, and keep
// sharing the loads of a and b within the block.
__global__ void product(const int *a, const int *b, int *c, int rows,
                        int inner, int cols)
{
    __shared__ int a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;

    int sum = 0;
    for (int base = 0; base < inner; base += TILE) {
        bool in_a = row < rows && base + x < inner;
        bool in_b = col < cols && base + y < inner;
        a_tile[y][x] = in_a ? a[row * inner + base + x] : 0;
        b_tile[y][x] = in_b ? b[(base + y) * cols + col] : 0;
        __syncthreads();

        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
    }

    if (row < rows && col < cols)
        c[row * cols + col] = sum;
}
