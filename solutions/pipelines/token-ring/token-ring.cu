#include <cuda_awbarrier_primitives.h>

// Whether the current or the previous phase, whichever has this parity, has
// ended. The toolkit has this function only for compute capability 9.0.
__device__ bool phase_has_ended(__mbarrier_t *barrier, int parity)
{
    unsigned address = __cvta_generic_to_shared(barrier), ended;
    asm volatile("{ .reg .pred p;"
                 "mbarrier.test_wait.parity.shared.b64 p, [%1], %2;"
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(ended)
                 : "r"(address), "r"(parity)
                 : "memory");
    return ended;
}

__device__ int scramble(int value)
{
    return (value * 31 + 7) % 1000;
}

// In each round every thread passes its value to the next thread of the ring,
// which adds to it a scrambled copy of its own value.
// One block of n threads, n <= 128. Keep a thread per value.
__global__ void pass_round(int *values, int rounds)
{
    __shared__ __mbarrier_t passed;
    __shared__ int slots[2][128];
    int t = threadIdx.x, n = blockDim.x, value = values[t];

    if (t == 0)
        __mbarrier_init(&passed, n);
    __syncthreads();

    for (int round = 0; round < rounds; round++) {
        slots[round % 2][(t + 1) % n] = value;
        __mbarrier_arrive(&passed);

        int own = scramble(value);

        while (!phase_has_ended(&passed, round % 2)) {
        }
        value = own + slots[round % 2][t];
    }
    values[t] = value;
}
