// out[i] = in[0] + ... + in[i], for each i below n. Values may be negative.
// An ordinary launch with a block of 32 threads for each tile of 32 values.
// Each block has 47 KB of shared memory, so not all of them may fit at once.
// `status` has a word for each tile. It and *counter start at zero.
// A block may read only one tile of `in`.
__global__ void scan(const int *in, int n, unsigned long long *status,
                     int *counter, int *out)
{
    // Write your code here.
}
