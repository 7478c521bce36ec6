// Spreads heat round a ring, and records the highest level of each cell.
// One block of n threads, n <= 256. Keep one thread per cell.
// Budget: two barriers a round, and one more.
__global__ void spread(int *heat, int *peaks, int n, int rounds)
{
    __shared__ int level[256], peak[256];
    int t = threadIdx.x;

    level[t] = heat[t];
    __syncthreads();
    peak[t] = level[t];

    for (int round = 0; round < rounds; round++) {
        int left = level[(t + n - 1) % n];
        int right = level[(t + 1) % n];
        int blended = (left + 2 * level[t] + right) / 4;
        __syncthreads();
        level[t] = blended;
        __syncthreads();
        peak[t] = max(peak[t], level[t]);
    }

    heat[t] = level[t];
    peaks[t] = peak[t];
}
