// out[i] = in[0] + ... + in[i], for each i below n. Values may be negative.
// An ordinary launch with a block of 32 threads for each tile of 32 values.
// Each block has 47 KB of shared memory, so not all of them may fit at once.
// `status` has a word for each tile. It and *counter start at zero.
// A block may read only one tile of `in`.
__global__ void scan(const int *in, int n, unsigned long long *status,
                     int *counter, int *out)
{
    // A status word holds one of these in its high half, and a sum in the low.
    constexpr unsigned long long OWN_SUM = 1ull << 32, TOTAL = 2ull << 32;
    int lane = threadIdx.x, tile = 0;
    if (lane == 0)
        tile = atomicAdd(counter, 1);
    tile = __shfl_sync(0xffffffff, tile, 0);

    int i = tile * 32 + lane, sum = i < n ? in[i] : 0;
    for (int step = 1; step < 32; step *= 2) {
        int below = __shfl_up_sync(0xffffffff, sum, step);
        if (lane >= step)
            sum += below;
    }

    int before = 0;
    if (lane == 31) {
        atomicExch(&status[tile], OWN_SUM | unsigned(sum));
        for (int other = tile - 1; other >= 0; other--) {
            unsigned long long word;
            while ((word = atomicOr(&status[other], 0)) == 0) {
            }
            before += int(word);
            if (word & TOTAL)
                break;
        }
        atomicExch(&status[tile], TOTAL | unsigned(before + sum));
    }
    before = __shfl_sync(0xffffffff, before, 31);
    if (i < n)
        out[i] = before + sum;
}
