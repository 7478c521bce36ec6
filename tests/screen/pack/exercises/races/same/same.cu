__global__ void count_down(int *out, int n)
{
    __shared__ int top;
    if (threadIdx.x == 0)
        top = 99 + n;
    __syncthreads();
    if (threadIdx.x == 1)
        top = 99 + n;
    out[threadIdx.x] = top - threadIdx.x;
}
