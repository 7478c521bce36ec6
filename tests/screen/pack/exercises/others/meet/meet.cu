__global__ void number(int *out)
{
    int t = threadIdx.x;
    if (t < 40)
        __syncthreads();
    else
        __syncthreads();
    out[t] = t;
}
