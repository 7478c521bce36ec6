#include <cuda/atomic>

using Word = cuda::atomic_ref<int, cuda::thread_scope_device>;

// Returns whether the worker found a job, and so must stay awake.
__device__ bool try_to_sleep(int *asleep, int *job)
{
    Word(*asleep).store(1, cuda::memory_order_release);
    return Word(*job).load(cuda::memory_order_acquire);
}

// Returns whether the sender must ring, because the worker may be asleep.
__device__ bool post_job(int *asleep, int *job)
{
    Word(*job).store(1, cuda::memory_order_release);
    return Word(*asleep).load(cuda::memory_order_acquire);
}

// Two blocks of one thread; both words start at 0. If both act, at least one
// must notice the other. Neither may wait. Change only the functions above.
__global__ void doorbell(const int *acts, int *asleep, int *job, int *noticed)
{
    int me = blockIdx.x;
    if (acts[me])
        noticed[me] = me ? post_job(asleep, job) : try_to_sleep(asleep, job);
}
