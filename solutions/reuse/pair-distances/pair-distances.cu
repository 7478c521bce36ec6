constexpr int TILE = 8;

// `a` holds m points and `b` holds n points, one after another, each with
// `dims` coordinates. out[i * n + j] is the sum over k of
// (a[i * dims + k] - b[j * dims + k]) squared.
// Blocks of TILE x TILE threads. The grid covers j with x, and i with y.
// Use a thread per output, and share the loads within each block.
__global__ void distances(const int *a, const int *b, int m, int n, int dims,
                          int *out)
{
    __shared__ int a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
    int b_row = blockIdx.x * TILE + y;

    int sum = 0;
    for (int base = 0; base < dims; base += TILE) {
        int k = base + x;
        a_tile[y][x] = i < m && k < dims ? a[i * dims + k] : 0;
        b_tile[y][x] = b_row < n && k < dims ? b[b_row * dims + k] : 0;
        __syncthreads();

        for (int d = 0; d < TILE; d++) {
            int gap = a_tile[y][d] - b_tile[x][d];
            sum += gap * gap;
        }
        __syncthreads();
    }

    if (i < m && j < n)
        out[i * n + j] = sum;
}
