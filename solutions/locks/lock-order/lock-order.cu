__device__ void lock(int *mutex)
{
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
    __threadfence();
}

__device__ void unlock(int *mutex)
{
    __threadfence();
    atomicExch(mutex, 0);
}

// Each thread moves an amount between two different accounts. Every account has
// its own lock, so that unrelated transfers do not wait for each other. Keep
// that, and one thread per transfer. The locks start open, and must end open.
__global__ void transfer(const int *payers, const int *payees,
                         const int *amounts, int n, int *balances, int *locks)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int from = payers[i], to = payees[i];

    lock(&locks[min(from, to)]);
    lock(&locks[max(from, to)]);
    balances[from] -= amounts[i];
    balances[to] += amounts[i];
    unlock(&locks[to]);
    unlock(&locks[from]);
}
