__global__ void number(int *out)
{
    int t = threadIdx.x;
    out[t] = t;
}
