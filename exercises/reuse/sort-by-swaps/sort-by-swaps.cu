// Sorts n values, smallest first, in n rounds. Even rounds pair the elements
// (0, 1), (2, 3)... and odd rounds pair (1, 2), (3, 4)...
// One block of n threads, n <= 64. Keep the work spread over the threads.
__global__ void sort_values(int *data, int n)
{
    __shared__ int value[64];
    int t = threadIdx.x;

    value[t] = data[t];
    __syncthreads();

    for (int round = 0; round < n; round++) {
        int partner = t % 2 == round % 2 ? t + 1 : t - 1;
        partner = min(max(partner, 0), n - 1);
        int mine = value[t];
        int theirs = value[partner];
        value[t] = t < partner ? min(mine, theirs) : max(mine, theirs);
        __syncthreads();
    }

    data[t] = value[t];
}
