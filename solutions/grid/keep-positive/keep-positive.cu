// Copies the values that are above 0 to kept[0], kept[1]... in any order, and
// leaves their number in *count, which starts at zero. The rest of `kept` must
// not change. Blocks of 128 threads, with a thread for each value.
// Each warp may update *count only once.
__global__ void keep_positive(const int *values, int n, int *kept, int *count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    int value = i < n ? values[i] : 0;
    unsigned keepers = __ballot_sync(0xffffffff, value > 0);

    int first = 0;
    if (lane == 0)
        first = atomicAdd(count, __popc(keepers));
    first = __shfl_sync(0xffffffff, first, 0);

    if (value > 0)
        kept[first + __popc(keepers & ((1u << lane) - 1))] = value;
}
