// *state is the number of auditors inside, minus CLERK while a clerk is inside.
constexpr int CLERK = 1000;

__device__ void start_reading(int *state)
{
    atomicAdd(state, 1);
    while (atomicAdd(state, 0) < 0) {
    }
    __threadfence();
}

__device__ void start_writing(int *state)
{
    while (atomicCAS(state, 0, -CLERK) != 0) {
    }
    __threadfence();
}

__device__ void leave(int *state, int change)
{
    __threadfence();
    atomicAdd(state, change);
}

// Blocks of one thread. The first `auditors` each report the total, and the
// others each move 10 from account 0 to account 1. A clerk must be inside
// alone, but an auditor must not wait for other auditors.
__global__ void bank(int auditors, int *state, int *accounts, int *totals)
{
    if (blockIdx.x < auditors) {
        start_reading(state);
        totals[blockIdx.x] = accounts[0] + accounts[1];
        leave(state, -1);
    } else {
        start_writing(state);
        accounts[0] -= 10;
        accounts[1] += 10;
        leave(state, CLERK);
    }
}
