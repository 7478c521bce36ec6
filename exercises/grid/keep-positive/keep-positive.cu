// Copies the values that are above 0 to kept[0], kept[1]... in any order, and
// leaves their number in *count, which starts at zero. The rest of `kept` must
// not change. Blocks of 128 threads, with a thread for each value.
// Each warp may update *count only once.
__global__ void keep_positive(const int *values, int n, int *kept, int *count)
{
    // Write your code here.
}
