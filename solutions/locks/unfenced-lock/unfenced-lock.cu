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

// Each block adds up one team's points, a thread per player, and enters the
// total in a table of the three best, highest first. The table and the mutex
// start at zero. Keep the table under the lock, and the adding parallel.
__global__ void rank_teams(const int *points, int *best, int *mutex)
{
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    atomicAdd(&total, points[blockIdx.x * blockDim.x + threadIdx.x]);
    __syncthreads();

    if (threadIdx.x == 0) {
        int entry = total;
        lock(mutex);
        for (int place = 0; place < 3; place++) {
            int holder = best[place];
            best[place] = max(holder, entry);
            entry = min(holder, entry);
        }
        unlock(mutex);
    }
}
