// flags: -arch=sm_90a
// Misuses of bulk copies, tensor maps, mbarriers and clusters, each with the fix that its cause names.
#include "../scenario.h"
#include "tensor_map.h"

#include <cooperative_groups.h>
#include <cuda/ptx>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

static int *zeros()
{
    int *data;
    cudaMalloc(&data, 4096);
    cudaMemset(data, 0, 4096);
    return data;
}

__device__ void start_barrier(uint64_t *barrier)
{
    ptx::mbarrier_init(barrier, 1);
    ptx::fence_proxy_async();
}

__device__ void expect(uint64_t *barrier, unsigned bytes)
{
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier, bytes);
}

__device__ void wait(uint64_t *barrier, unsigned parity = 0)
{
    while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, barrier, parity)) {
    }
}

struct Load {
    unsigned bytes = 64, expected = 64, offset = 0;
    bool waits = true, arrives_again = false;
};

__global__ void load(const int *data, Load how)
{
    __shared__ alignas(16) int tile[32];
    __shared__ uint64_t barrier;
    start_barrier(&barrier);
    expect(&barrier, how.expected);
    if (how.arrives_again)
        ptx::mbarrier_arrive(&barrier);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, data + how.offset, how.bytes, &barrier);
    if (how.waits)
        wait(&barrier);
}

static void run_load(Load how)
{
    load<<<1, 1>>>(zeros(), fixed ? Load{} : how);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(odd_size, "crash/bulk-copy-size") { run_load({60, 60}); }
SCENARIO_AND_FIX(odd_address, "out-of-bounds/bulk-copy-misaligned") { run_load({64, 64, 1}); }
SCENARIO_AND_FIX(expects_too_much, "deadlock/mbarrier-lacks-bytes") { run_load({64, 128}); }
SCENARIO_AND_FIX(expects_too_little, "deadlock/mbarrier-surplus-bytes") { run_load({64, 32}); }
SCENARIO_AND_FIX(expects_megabytes, "crash/mbarrier-count-out-of-range") { run_load({64, 1 << 21}); }
SCENARIO_AND_FIX(never_waits, "use-after-free/exit-during-bulk-copy") { run_load({64, 64, 0, false}); }
SCENARIO_AND_FIX(arrives_early, "crash/mbarrier-arrival-too-early") { run_load({64, 64, 0, true, true}); }

struct Box {
    int x = 0;
    bool stores = false, as_one_dimension = false, from_a_copy = false;
};

__global__ void copy_box(const __grid_constant__ CUtensorMap given, Box how)
{
    __shared__ alignas(128) int tile[16];
    __shared__ CUtensorMap copy;
    __shared__ uint64_t barrier;
    copy = given;
    for (int &element : tile)
        element = 1;
    start_barrier(&barrier);
    const CUtensorMap *map = how.from_a_copy ? &copy : &given;
    int corner[] = {how.x, 0}, place[] = {how.x};
    expect(&barrier, how.stores ? 0 : sizeof tile);
    if (how.stores)
        ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, map, corner, tile);
    else if (how.as_one_dimension)
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, map, place, &barrier);
    else
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, map, corner, &barrier);
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    wait(&barrier);
}

static void run_box(Box how, bool is_encoded = true)
{
    CUtensorMap map = {};
    if (is_encoded || fixed)
        encode(&map, zeros(), {CU_TENSOR_MAP_DATA_TYPE_INT32, 2, {32, 32}, {128}, {8, 2}});
    copy_box<<<1, 1>>>(map, fixed ? Box{0, how.stores} : how);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(box_at_odd_place, "crash/tensor-box-misaligned") { run_box({1}); }
SCENARIO_AND_FIX(store_before_the_tensor, "crash/tensor-store-negative") { run_box({-4, true}); }
SCENARIO_AND_FIX(another_rank, "crash/tensor-rank-differs") { run_box({0, false, true}); }
SCENARIO_AND_FIX(map_in_shared_memory, "crash/tensor-map-not-reachable") { run_box({0, false, false, true}); }
SCENARIO_AND_FIX(blank_map, "crash/tensor-map-not-encoded") { run_box({}, false); }
SCENARIO_AND_FIX(odd_stride, "api-error/tensor-map-argument")
{
    CUtensorMap map;
    encode(&map, zeros(), {CU_TENSOR_MAP_DATA_TYPE_INT32, 2, {30, 30}, {fixed ? 128u : 120u}, {8, 2}});
}

enum Slip { NONE, NO_SUCH_RANK, OWN_BARRIER, WAITS_ON_PEER, ARRIVES_TWICE };

// Each block sends a word to the other.
__global__ void __cluster_dims__(2) swap_words(Slip slip)
{
    __shared__ unsigned word;
    __shared__ uint64_t barrier;
    cg::cluster_group cluster = cg::this_cluster();
    unsigned other = slip == NO_SUCH_RANK ? cluster.block_rank() + 1 : cluster.block_rank() ^ 1;
    start_barrier(&barrier);
    expect(&barrier, sizeof word);
    if (slip == ARRIVES_TWICE)
        cluster.barrier_arrive();
    cluster.sync();
    uint64_t *remote = cluster.map_shared_rank(&barrier, other);
    ptx::st_async(cluster.map_shared_rank(&word, other), other, slip == OWN_BARRIER ? &barrier : remote);
    wait(slip == WAITS_ON_PEER ? remote : &barrier);
    cluster.sync();
}

static void run_swap(Slip slip)
{
    swap_words<<<2, 1>>>(fixed ? NONE : slip);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(no_such_rank, "out-of-bounds/cluster-rank-out-of-range") { run_swap(NO_SUCH_RANK); }
SCENARIO_AND_FIX(own_barrier, "crash/barrier-not-at-destination") { run_swap(OWN_BARRIER); }
SCENARIO_AND_FIX(waits_on_peer, "out-of-bounds/instruction-not-for-peers") { run_swap(WAITS_ON_PEER); }
SCENARIO_AND_FIX(arrives_twice, "divergent-barrier/cluster-arrived-twice") { run_swap(ARRIVES_TWICE); }

__global__ void __cluster_dims__(2) meet_in_cluster(bool all_come)
{
    if (blockIdx.x == 0 || threadIdx.x < 32 || all_come)
        asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
    asm volatile("barrier.sync 1, 64;");
}

SCENARIO_AND_FIX(one_warp_stays_away, "deadlock/cluster-barrier-lacks-threads")
{
    meet_in_cluster<<<2, 64>>>(fixed);
    cudaDeviceSynchronize();
}

__global__ void __launch_bounds__(384, 1) share_registers(bool gives_up)
{
    if (threadIdx.x >= 128)
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    else if (gives_up)
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    __syncthreads();
}

SCENARIO_AND_FIX(no_registers_given_up, "deadlock/register-pool-empty")
{
    share_registers<<<1, 384>>>(fixed);
    cudaDeviceSynchronize();
}

__constant__ int limit;
__global__ void store(int *to)
{
    *(to ? to : &limit) = 1;
}

SCENARIO_AND_FIX(constant_written, "out-of-bounds/read-only-memory-written")
{
    store<<<1, 1>>>(fixed ? zeros() : nullptr);
    cudaDeviceSynchronize();
}

__device__ void nothing() {}
__global__ void call(bool is_set)
{
    void (*volatile function)() = is_set ? nothing : nullptr;
    function();
}

SCENARIO_AND_FIX(null_function, "crash/bad-function-pointer")
{
    call<<<1, 1>>>(fixed);
    cudaDeviceSynchronize();
}

__global__ void meet()
{
    cg::this_grid().sync();
}

SCENARIO_AND_FIX(plain_launch_of_a_grid_barrier, "crash/launch-not-cooperative")
{
    if (fixed)
        cudaLaunchCooperativeKernel((void *)meet, 2, 32, nullptr);
    else
        meet<<<2, 32>>>();
    cudaDeviceSynchronize();
}

__global__ void __cluster_dims__(2) read_neighbour(int *out, bool meets)
{
    __shared__ int word;
    cg::cluster_group cluster = cg::this_cluster();
    cluster.sync();
    word = 1;
    meets ? cluster.sync() : __syncthreads();
    out[blockIdx.x] = *cluster.map_shared_rank(&word, cluster.block_rank() ^ 1);
    cluster.sync();
}

SCENARIO_AND_FIX(block_barrier_in_a_cluster, "shared-race/missing-cluster-barrier")
{
    read_neighbour<<<2, 1>>>(zeros(), fixed);
    cudaDeviceSynchronize();
}

__global__ void wait_for_first_phase(unsigned parity)
{
    __shared__ uint64_t barrier;
    start_barrier(&barrier);
    ptx::mbarrier_arrive(&barrier);
    wait(&barrier, parity);
}

SCENARIO_AND_FIX(wrong_parity, "deadlock/mbarrier-phase-missed")
{
    wait_for_first_phase<<<1, 1>>>(!fixed);
    cudaDeviceSynchronize();
}
