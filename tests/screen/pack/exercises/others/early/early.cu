__global__ void number(int *out)
{
    out[threadIdx.x] = threadIdx.x;
}

__global__ void twice(int *out)
{
    out[threadIdx.x] *= 2;
}

void fill(int *out, int n)
{
    cudaStream_t first, second;
    cudaEvent_t numbered;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&numbered);
    cudaEventRecord(numbered, first);
    number<<<1, n, 0, first>>>(out);
    cudaStreamWaitEvent(second, numbered);
    twice<<<1, n, 0, second>>>(out);
    cudaDeviceSynchronize();
}
