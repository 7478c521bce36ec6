__global__ void number(int *out)
{
    int t = threadIdx.x;
    __syncthreads();
    out[t] = t;
}
