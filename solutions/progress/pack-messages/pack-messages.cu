constexpr int LONGEST = 8;

// Packs n messages one after another, in order. Message m is the first
// lengths[m] ints of row m, and has at least one. `ends` (n ints) and `spare`
// (one int) start at zero, and are yours to use.
// An ordinary launch of n blocks of LONGEST threads, each with 47 KB of shared
// memory. Keep one block for each message. Apart from waiting, a block may
// access memory at most 150 times, however many messages come before its own.
__global__ void pack(const int *rows, const int *lengths, int *ends, int *spare,
                     int *packed)
{
    __shared__ int message, start;
    int t = threadIdx.x;

    if (t == 0) {
        int mine = atomicAdd(spare, 1);
        int end_before = 0;
        while (mine > 0 && end_before == 0)
            end_before = atomicAdd(&ends[mine - 1], 0);
        atomicExch(&ends[mine], end_before + lengths[mine]);
        message = mine;
        start = end_before;
    }
    __syncthreads();

    if (t < lengths[message])
        packed[start + t] = rows[message * LONGEST + t];
}
