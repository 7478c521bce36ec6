// offsets[i] = lengths[0] + ... + lengths[i - 1], for each i below n, so
// offsets[0] is 0. One block of 128 threads, and n <= 384.
// Spread the work over the threads, with at most nine block barriers.
__global__ void offsets_of(const int *lengths, int n, int *offsets)
{
    // Write your code here.
}
