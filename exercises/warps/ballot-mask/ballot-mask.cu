// Sets bit i % 32 of words[i / 32] if sample i is over the limit, and counts
// those samples. Bits past n are 0. One block of 128 threads.
// Keep the samples spread over all the threads.
__global__ void flag_samples(const int *samples, int n, int limit,
                             unsigned *words, int *count)
{
    __shared__ int found[4];
    int t = threadIdx.x, lane = t % 32;

    int mine = 0;
    for (int i = t; i < n; i += blockDim.x) {
        unsigned bits = __ballot_sync(0xffffffff, samples[i] > limit);
        if (lane == 0) {
            words[i / 32] = bits;
            mine += __popc(bits);
        }
    }

    if (lane == 0)
        found[t / 32] = mine;
    __syncthreads();
    if (t == 0)
        *count = found[0] + found[1] + found[2] + found[3];
}
