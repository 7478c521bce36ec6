// Each block, of one thread, books for one group. A group gets all the seats
// that it wants, or none. It is refused only if too few are left.
// granted[group] becomes 1 or 0, and *seats is the number left.
__global__ void book(const int *wanted, int *seats, int *granted)
{
    int group = blockIdx.x, want = wanted[group];

    int left = atomicAdd(seats, 0);
    if (left >= want)
        atomicSub(seats, want);
    granted[group] = left >= want;
}
