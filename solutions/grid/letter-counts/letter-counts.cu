constexpr int BINS = 128;

// Adds to counts[code] the number of times that `code` occurs in the text.
// Every code is below BINS. A few blocks of 64 threads, whatever n is.
// Spread the text over all threads. A block may update each count only once.
__global__ void count_letters(const unsigned char *text, int n, int *counts)
{
    __shared__ int bins[BINS];
    int t = threadIdx.x, stride = gridDim.x * blockDim.x;

    for (int bin = t; bin < BINS; bin += blockDim.x)
        bins[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        atomicAdd(&bins[text[i]], 1);
    __syncthreads();

    for (int bin = t; bin < BINS; bin += blockDim.x)
        atomicAdd(&counts[bin], bins[bin]);
}
