// offsets[i] = lengths[0] + ... + lengths[i - 1], for each i below n, so
// offsets[0] is 0. One block of 128 threads, and n <= 384.
// Spread the work over the threads, with at most nine block barriers.
__global__ void offsets_of(const int *lengths, int n, int *offsets)
{
    __shared__ int totals[4];
    int t = threadIdx.x, lane = t % 32, warp = t / 32;

    int carry = 0;
    for (int first = 0; first < n; first += blockDim.x) {
        int i = first + t, length = i < n ? lengths[i] : 0;
        int sum = length;
        for (int step = 1; step < 32; step *= 2) {
            int below = __shfl_up_sync(0xffffffff, sum, step);
            if (lane >= step)
                sum += below;
        }
        if (lane == 31)
            totals[warp] = sum;
        __syncthreads();

        int offset = carry + sum - length;
        for (int w = 0; w < 4; w++) {
            offset += w < warp ? totals[w] : 0;
            carry += totals[w];
        }
        if (i < n)
            offsets[i] = offset;
        __syncthreads();
    }
}
