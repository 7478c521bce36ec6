#include <cuda_fp16.h>

__device__ unsigned shared_address(const void *pointer)
{
    return __cvta_generic_to_shared(pointer);
}

struct Mbarrier {
    unsigned long long state;

    __device__ void init(int arrivals)
    {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;"
                     "fence.mbarrier_init.release.cluster;"
                     ::"r"(shared_address(this)), "r"(arrivals) : "memory");
    }

    __device__ void arrive()
    {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];"
                     ::"r"(shared_address(this)) : "memory");
    }

    __device__ void arrive_and_expect(int bytes)
    {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                     ::"r"(shared_address(this)), "r"(bytes) : "memory");
    }

    // Waits until the latest phase with this parity has ended.
    __device__ void wait(int parity)
    {
        for (int ended = 0; !ended;)
            asm volatile("{ .reg .pred p;"
                         "mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                         "selp.s32 %0, 1, 0, p; }"
                         : "=r"(ended)
                         : "r"(shared_address(this)), "r"(parity) : "memory");
    }
};

// Starts a copy from global to shared memory, which reports to `barrier`.
__device__ void bulk_load(void *to, const void *from, int bytes,
                          Mbarrier &barrier)
{
    asm volatile("cp.async.bulk.shared::cluster.global"
                 ".mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 ::"r"(shared_address(to)), "l"(from), "r"(bytes),
                 "r"(shared_address(&barrier)) : "memory");
}

// A tile of ROWS x 16 values, stored as wgmma wants it: in blocks of 8 x 8.
template <int ROWS> struct alignas(128) Tile {
    half blocks[ROWS / 8][2][8][8];

    // The address, and the bytes from block to block: 128 across, 256 down.
    __device__ unsigned long long descriptor() const
    {
        return (shared_address(this) & 0x3ffff) / 16 |
               (128ull / 16) << 16 | (256ull / 16) << 32;
    }
};

// The 128 threads of a warpgroup call each of these together.
struct Accumulator {
    float d[4] = {};

    // Starts adding a * transpose(b), as a group of its own.
    __device__ __forceinline__ void start(const Tile<64> &a, const Tile<8> &b)
    {
        asm volatile("wgmma.fence.sync.aligned;"
                     "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"
                     " {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                     "wgmma.commit_group.sync.aligned;"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "l"(a.descriptor()), "l"(b.descriptor()) : "memory");
    }

    // Waits until all groups are complete, except the newest PENDING.
    template <int PENDING> __device__ __forceinline__ void wait()
    {
        asm volatile("wgmma.wait_group.sync.aligned %4;"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "n"(PENDING) : "memory");
    }

    // Stores this thread's four elements of the 64 x 8 result.
    __device__ __forceinline__ void store(float *out) const
    {
        int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
        out += (16 * warp + lane / 4) * 8 + lane % 4 * 2;
        out[0] = d[0];
        out[1] = d[1];
        out[64] = d[2];
        out[65] = d[3];
    }
};

constexpr int STAGES = 3, CONSUMERS = 128;

struct Stage {
    Tile<64> weights;
    Tile<8> tokens;
    Mbarrier full, empty;
};

// One thread runs this.
__device__ void produce(Stage *stages, const Tile<64> *weights,
                        const Tile<8> *tokens, int steps)
{
    for (int step = 0; step < steps; step++) {
        Stage &stage = stages[step % STAGES];
        if (step >= STAGES)
            stage.empty.wait((step / STAGES - 1) % 2);

        stage.full.arrive_and_expect(sizeof *weights + sizeof *tokens);
        bulk_load(&stage.weights, weights + step, sizeof *weights, stage.full);
        bulk_load(&stage.tokens, tokens + step, sizeof *tokens, stage.full);
    }
}

// The warpgroup runs this.
__device__ __forceinline__ void consume(Stage *stages, int steps, float *out)
{
    Accumulator sums;
    for (int step = 0; step < steps; step++) {
        Stage &stage = stages[step % STAGES];
        stage.full.wait(step / STAGES % 2);

        sums.start(stage.weights, stage.tokens);
        sums.wait<1>();
        if (step > 0)
            stages[(step - 1) % STAGES].empty.arrive();
    }
    sums.wait<0>();
    sums.store(out);
}

// `out` is 64 x 8: the sum over all steps of weights[step] times the transpose
// of tokens[step]. One block: a warpgroup of CONSUMERS threads, and one more
// warp. Keep the two roles, the bulk copies and the tensor cores.
__global__ void project(const Tile<64> *weights, const Tile<8> *tokens,
                        int steps, float *out)
{
    __shared__ Stage stages[STAGES];
    if (threadIdx.x < STAGES) {
        stages[threadIdx.x].full.init(1);
        stages[threadIdx.x].empty.init(CONSUMERS);
    }
    __syncthreads();

    if (threadIdx.x < CONSUMERS)
        consume(stages, steps, out);
    else if (threadIdx.x == CONSUMERS)
        produce(stages, weights, tokens, steps);
}
