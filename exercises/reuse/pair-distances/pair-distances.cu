constexpr int TILE = 8;

// `a` holds m points and `b` holds n points, one after another, each with
// `dims` coordinates. out[i * n + j] is the sum over k of
// (a[i * dims + k] - b[j * dims + k]) squared.
// Blocks of TILE x TILE threads. The grid covers j with x, and i with y.
// Use a thread per output, and share the loads within each block.
__global__ void distances(const int *a, const int *b, int m, int n, int dims,
                          int *out)
{
    // Write your code here.
}
