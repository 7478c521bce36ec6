__global__ void flip(const int *in, int *out, int n)
{
    extern __shared__ int tile[];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    out[t] = tile[n - 1 - t];
}
