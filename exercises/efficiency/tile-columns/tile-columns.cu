constexpr int TILE = 32;

// Transposes `in`, which has `rows` rows and `cols` columns, into `out`. Each
// block has 32x8 threads, and moves the tile that starts at row
// 32 * blockIdx.y and column 32 * blockIdx.x of `in`.
__global__ void transpose(const float *in, float *out, int rows, int cols)
{
    __shared__ float tile[TILE][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x;

    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (top + y < rows && left + x < cols)
            tile[y][x] = in[(top + y) * cols + left + x];

    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (left + y < cols && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
}
