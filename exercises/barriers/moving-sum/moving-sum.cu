constexpr int BLOCK = 64, RADIUS = 4;

// out[i] = in[i - RADIUS] + ... + in[i + RADIUS], for each i below n. Samples
// outside the array count as 0. Blocks of BLOCK threads, enough to cover n.
// Use a thread per output. A block may load only the samples that it needs,
// and each only once.
__global__ void moving_sum(const int *in, int n, int *out)
{
    // Write your code here.
}
