__global__ void number(int *out)
{
    int t = threadIdx.x;
    out[t] = t == 10 ? -7 : t;
}
