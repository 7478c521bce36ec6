// With more than one thread, this races.
__device__ inline void bump(int *total)
{
    *total += STEP;
}
