__global__ void count_down(int *out, int n)
{
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = -1;
    __syncthreads();
    int mine = 100 + t;
    tile[t] = mine;
    __syncthreads();
    int theirs = tile[n - 1 - t];
    out[t] = theirs;
}
