// C = A * B^T as it is done on Hopper. A producer warpgroup feeds two consumer warpgroups through a ring of
// TMA stages. The two blocks of a cluster need the same tile of B, so each loads half and multicasts it.
// flags: -arch=sm_90a
// recorded: ok 7bee44fc
#include "warpgroup.h"

#include <cuda.h>

constexpr int M = 256, N = 64, K = 320;
constexpr int CONSUMERS = 2, CLUSTER = 2, STAGES = 3, TILE = 64, TILE_BYTES = TILE * TILE * sizeof(half);

struct Storage {
    char a[STAGES][CONSUMERS][TILE_BYTES], b[STAGES][TILE_BYTES], c[CONSUMERS][TILE_BYTES];
    uint64_t full[STAGES], empty[STAGES];
};

struct Maps {
    CUtensorMap a, b, c;
};

DEVICE void wait(uint64_t *barrier, int parity)
{
    PTX("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; "
        "@!done bra again; }",
        "r"(shared_address(barrier)), "r"(parity));
}

DEVICE void arrive_in_block(uint64_t *barrier, int rank)
{
    PTX("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1; "
        "mbarrier.arrive.shared::cluster.b64 _, [remote]; }",
        "r"(shared_address(barrier)), "r"(rank));
}

DEVICE void produce(Storage &s, const Maps &maps)
{
    const int rank = blockIdx.x % CLUSTER;
    for (int step = 0; step < K / TILE; step++) {
        const int stage = step % STAGES;
        const uint32_t full = shared_address(&s.full[stage]);
        NEEDED(1, "crash", wait(&s.empty[stage], step / STAGES % 2 ^ 1));
        PTX("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;", "r"(full),
            "n"((CONSUMERS + 1) * TILE_BYTES));
        PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, "
            "%3}], [%4];",
            "r"(shared_address(s.a[stage])), "l"(&maps.a), "r"(step * TILE),
            "r"(blockIdx.x * CONSUMERS * TILE), "r"(full));
        PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
            "[%0], [%1, {%2, %3}], [%4], %5;",
            "r"(shared_address(s.b[stage] + rank * TILE_BYTES / CLUSTER)), "l"(&maps.b), "r"(step * TILE),
            "r"(blockIdx.y * TILE + rank * TILE / CLUSTER), "r"(full), "h"(uint16_t{(1 << CLUSTER) - 1}));
    }
}

DEVICE void consume(Storage &s, const Maps &maps, int consumer)
{
    const int thread = threadIdx.x % 128;
    float sums[32];
    for (int step = 0; step < K / TILE; step++) {
        const int stage = step % STAGES;
        NEEDED(2, "shared-race/async-not-awaited", wait(&s.full[stage], step / STAGES % 2));
        const uint64_t a = descriptor(shared_address(s.a[stage][consumer])),
                       b = descriptor(shared_address(s.b[stage]));
        pin(sums);
        NEEDED(3, "uninitialized-read/wgmma-fence-missing", PTX("wgmma.fence.sync.aligned;"));
#pragma unroll
        for (int k = 0; k < TILE / 16; k++)
            multiply(sums, a + 2 * k, b + 2 * k, step || k);
        NEEDED(4, "shared-race/wgmma-operand-overwritten", PTX("wgmma.commit_group.sync.aligned;"));
        // The previous stage is free once its group has completed. Both producers write it.
        NEEDED(5, "shared-race/wgmma-operand-overwritten", PTX("wgmma.wait_group.sync.aligned 1;"));
        if (step && thread < CLUSTER)
            NEEDED(6, "deadlock", arrive_in_block(&s.empty[(step - 1) % STAGES], thread));
    }
    NEEDED(7, "uninitialized-read/wgmma-wait-count", PTX("wgmma.wait_group.sync.aligned 0;"));
    pin(sums);

    const uint32_t tile = shared_address(s.c[consumer]);
    store_sums(tile, thread / 32 * 16, sums);
    NEEDED(8, "shared-race/missing-proxy-fence", PTX("fence.proxy.async.shared::cta;"));
    NEEDED(9, "shared-race", PTX("bar.sync %0, 128;", "r"(1 + consumer)));
    if (thread == 0) {
        PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];", "l"(&maps.c),
            "r"(blockIdx.y * TILE), "r"((blockIdx.x * CONSUMERS + consumer) * TILE), "r"(tile));
        NEEDED(10, "use-after-free/exit-during-bulk-store", PTX("cp.async.bulk.commit_group;"));
        NEEDED(11, "use-after-free/exit-during-bulk-store", PTX("cp.async.bulk.wait_group.read 0;"));
    }
}

__global__ __cluster_dims__(CLUSTER)
    __launch_bounds__(128 * (1 + CONSUMERS), 1) void gemm(const __grid_constant__ Maps maps)
{
    extern __shared__ __align__(1024) char memory[];
    Storage &s = *(Storage *)memory;
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGES; stage++) {
            PTX("mbarrier.init.shared::cta.b64 [%0], 1;", "r"(shared_address(&s.full[stage])));
            PTX("mbarrier.init.shared::cta.b64 [%0], %1;", "r"(shared_address(&s.empty[stage])),
                "n"(CONSUMERS * CLUSTER));
        }
        NEEDED(12, "shared-race", PTX("fence.mbarrier_init.release.cluster;"));
    }
    NEEDED(13, "shared-race/cluster-peer-not-started",
           PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;"));

    if (threadIdx.x < 128) {
        PTX("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == 0)
            produce(s, maps);
    } else {
        PTX("setmaxnreg.inc.sync.aligned.u32 232;");
        consume(s, maps, threadIdx.x / 128 - 1);
    }
    // The other block may still arrive on this one's barriers.
    NEEDED(14, "use-after-free/cluster-peer-exited", PTX("barrier.cluster.arrive; barrier.cluster.wait;"));
}

static CUtensorMap map_of(half *matrix, uint64_t rows, uint64_t columns, uint32_t box_rows)
{
    decltype(cuTensorMapEncodeTiled) *encode;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000, cudaEnableDefault);
    const uint64_t size[] = {columns, rows}, stride[] = {columns * sizeof(half)};
    const uint32_t box[] = {TILE, box_rows}, steps[] = {1, 1};
    CUtensorMap map;
    if (encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, size, stride, box, steps,
               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
               CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
        std::exit(2);
    return map;
}

int main(int count, char **arguments)
{
    choose_omission(count, arguments);
    Input a(M * K, 3), b(N * K, 4);
    half *c;
    cudaMalloc(&c, M * N * sizeof(half));
    const Maps maps = {map_of(a.device, M, K, CONSUMERS * TILE), map_of(b.device, N, K, TILE / CLUSTER),
                       map_of(c, M, N, TILE)};
    cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Storage));
    gemm<<<dim3(M / TILE / CONSUMERS, N / TILE), 128 * (1 + CONSUMERS), sizeof(Storage)>>>(maps);
    return report(c, M, N, 0.02, [&](int row, int column) {
        double sum = 0;
        for (int k = 0; k < K; k++)
            sum += a[row * K + k] * b[column * K + k];
        return sum;
    });
}
