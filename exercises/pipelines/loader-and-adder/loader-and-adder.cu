// Named barriers 1 to 15 are free; __syncthreads() uses number 0. Each of these
// opens when both warps, 64 threads, have called one of the two functions.
__device__ void arrive(int barrier)
{
    asm volatile("bar.arrive %0, 64;" ::"r"(barrier) : "memory");
}

__device__ void arrive_and_wait(int barrier)
{
    asm volatile("bar.sync %0, 64;" ::"r"(barrier) : "memory");
}

constexpr int FULL = 1; // and FULL + 1, for the second buffer

// out[lane] is the sum over all tiles of tile[lane] * tile[31 - lane].
// One block of two warps. Keep one for loading and the other for adding.
__global__ void correlate(const int *in, int tiles, int *out)
{
    __shared__ int buffers[2][32];
    int lane = threadIdx.x % 32;

    if (threadIdx.x < 32) {
        for (int tile = 0; tile < tiles; tile++) {
            int slot = tile % 2;
            buffers[slot][lane] = in[tile * 32 + lane];
            arrive(FULL + slot);
        }
    } else {
        int sum = 0;
        for (int tile = 0; tile < tiles; tile++) {
            int slot = tile % 2;
            arrive_and_wait(FULL + slot);
            sum += buffers[slot][lane] * buffers[slot][31 - lane];
        }
        out[lane] = sum;
    }
}
