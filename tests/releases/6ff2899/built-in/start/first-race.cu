// Reverses an array in place.
// One block of n threads, n <= 256. Keep the work spread over the threads.
__global__ void reverse(int *data, int n)
{
    __shared__ int tile[256];
    int t = threadIdx.x;

    tile[t] = data[t];
    // TODO: the tile must be full before any thread takes a value out.
    data[t] = tile[n - 1 - t];
}
