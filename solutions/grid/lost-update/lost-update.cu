// Counts people by decade of age, 0 to 119. The 12 bins start at zero.
// Blocks of 128 threads, one thread for each person. Keep it so.
__global__ void count_ages(const int *ages, int n, int *bins)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[ages[i] / 10], 1);
}
