#include <cuda/atomic>

using Counter = cuda::atomic_ref<int, cuda::thread_scope_block>;
using GridCounter = cuda::atomic_ref<int, cuda::thread_scope_device>;
constexpr auto RELAXED = cuda::memory_order_relaxed;

__device__ bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

// Counts the primes among n numbers. Each block of 32 threads takes batches of
// 32 numbers from the counter *next until none are left, and then adds its
// count to *total; keep that plan. Both counters start at 0.
__global__ void count_primes(const int *numbers, int n, int *next, int *total)
{
    __shared__ int first, found;
    int t = threadIdx.x;
    if (t == 0)
        found = 0;

    while (true) {
        if (t == 0)
            first = GridCounter(*next).fetch_add(blockDim.x, RELAXED);
        __syncthreads();
        if (first >= n)
            break;

        if (first + t < n && is_prime(numbers[first + t]))
            Counter(found).fetch_add(1, RELAXED);
        __syncthreads();
    }

    if (t == 0)
        GridCounter(*total).fetch_add(found, RELAXED);
}
