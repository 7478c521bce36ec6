// Waits until every block has called it. `meeting` is 1 for the first call.
__device__ void meet(int *counters, int meeting)
{
    int blocks = gridDim.x;
    __threadfence();
    atomicAdd(&counters[0], 1);
    while (atomicAdd(&counters[0], 0) < meeting * blocks) {
    }
    __threadfence();
}

// Row 0 of `news` is given. In each later row, a block's entry is its own entry
// in the row above plus the next block's. A cooperative launch, with one thread
// in each block; keep a block per column. Both `counters` start at zero.
__global__ void gossip(int *news, int rounds, int *counters)
{
    int me = blockIdx.x, blocks = gridDim.x;

    for (int round = 1; round <= rounds; round++) {
        int *above = news + (round - 1) * blocks;
        news[round * blocks + me] = above[me] + above[(me + 1) % blocks];
        meet(counters, round);
    }
}
