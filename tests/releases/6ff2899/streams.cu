__global__ void set(int *value) { *value = 1; }
int main()
{
    int *value;
    cudaStream_t first, second;
    cudaMalloc(&value, sizeof *value);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    set<<<1, 1, 0, first>>>(value);
    cudaMemsetAsync(value, 0, sizeof *value, second);
    cudaDeviceSynchronize();
}
