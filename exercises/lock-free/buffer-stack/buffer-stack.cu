// The low 16 bits of *top are the first free buffer, and next[b] is the one
// below buffer b. The high 16 bits start at 0, and the caller ignores them.
// The stack never runs out.
constexpr unsigned BUFFER = 0xffff;

__device__ unsigned take(unsigned *top, unsigned *next)
{
    while (true) {
        unsigned old = atomicOr(top, 0);
        __threadfence();
        unsigned below = atomicOr(&next[old & BUFFER], 0);
        if (atomicCAS(top, old, below) == old)
            return old & BUFFER;
    }
}

__device__ void give_back(unsigned *top, unsigned *next, unsigned buffer)
{
    while (true) {
        unsigned old = atomicOr(top, 0);
        atomicExch(&next[buffer], old & BUFFER);
        __threadfence();
        if (atomicCAS(top, old, buffer) == old)
            return;
    }
}

// Blocks of one thread. Each ends up owning one buffer; odd blocks also borrow
// one for a while. Change only the functions above.
__global__ void jobs(unsigned *top, unsigned *next, unsigned *owned)
{
    unsigned first = take(top, next);
    if (blockIdx.x % 2 == 0) {
        owned[blockIdx.x] = first;
    } else {
        owned[blockIdx.x] = take(top, next);
        give_back(top, next, first);
    }
}
