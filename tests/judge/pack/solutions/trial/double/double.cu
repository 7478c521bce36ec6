__global__ void twice(const float *in, float *out)
{
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

void double_all(const float *in, float *out, int n)
{
    twice<<<1, n>>>(in, out);
    cudaDeviceSynchronize();
}
