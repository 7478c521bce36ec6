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

constexpr int WIDTH = 64, BAG = 4, PADDING = -1;

// Block b adds up the rows of `table` that ids[b * BAG ...] name. Any of the
// BAG ids can be PADDING, which names no row. Blocks of WIDTH threads.
// Keep a thread per column, and keep fetching the rows with bulk copies.
__global__ void add_rows(const int *table, const int *ids, int *out)
{
    __shared__ alignas(16) int rows[BAG][WIDTH];
    __shared__ Mbarrier loaded;
    int x = threadIdx.x;
    ids += blockIdx.x * BAG;

    if (x == 0)
        loaded.init(1);
    __syncthreads();

    if (x == 0) {
        int count = 0;
        for (int i = 0; i < BAG; i++)
            count += ids[i] != PADDING;
        loaded.arrive_and_expect(count * sizeof rows[0]);
        for (int i = 0; i < BAG; i++)
            if (ids[i] != PADDING)
                bulk_load(rows[i], table + ids[i] * WIDTH, sizeof rows[i],
                          loaded);
    }
    loaded.wait(0);

    int sum = 0;
    for (int i = 0; i < BAG; i++)
        if (ids[i] != PADDING)
            sum += rows[i][x];
    out[blockIdx.x * WIDTH + x] = sum;
}
