// Moves every value one place to the left, and the first to the end.
// One block of n threads, n <= 256.
__global__ void rotate(int *data, int n)
{
    __shared__ int ring[256];
    int u = threadIdx.x;

    ring[t] = data[t];
    __syncthreads();
    data[t] = ring[(t + 1) % n];
}
