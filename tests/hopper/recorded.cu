// flags: -arch=sm_90a
// Prints a hash of what each Hopper instruction leaves in memory. recorded.txt is its output on an H100:
//
//     nvcc -arch=sm_90a recorded.cu && ./a.out > recorded.txt
//
// With the argument `bytes` it prints the memory itself.
#include "tensor_map.h"

#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>
#include <cuda/ptx>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

enum { TILE = 4096, GLOBAL = 16384 };
enum Action { LOAD, STORE, ADD, MIN, MAX, INC, DEC, AND, OR, XOR };

struct Copy {
    Action action;
    int at[5];
    unsigned bytes, offset;
};

static bool prints_bytes;
static unsigned char *data, *image;

__host__ __device__ unsigned noise(unsigned i)
{
    i *= 0x9e3779b9;
    return (i ^ i >> 15) * 0x85ebca6b;
}

static void print(const char *name, const void *device, size_t size)
{
    static unsigned words[GLOBAL / 4];
    cudaError_t error = cudaMemcpy(words, device, size, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (size_t i = 0; i < size / 4; i++)
        hash = noise(hash + words[i]) + 1;
    std::printf("%s: %d %08x", name, error, hash);
    for (size_t i = 0; prints_bytes && i < size / 4; i++)
        std::printf(" %08x", words[i]);
    std::puts("");
}

static void reset()
{
    static unsigned words[GLOBAL / 4];
    for (unsigned i = 0; !words[GLOBAL / 4 - 1]; i++)
        words[i] = noise(i + 1);
    cudaMemcpy(data, words, GLOBAL, cudaMemcpyHostToDevice);
}

__device__ void fill(unsigned *tile)
{
    for (unsigned i = threadIdx.x; i < TILE / 4; i += blockDim.x)
        tile[i] = noise(i + 77777);
    ptx::fence_proxy_async();
    __syncthreads();
}

// Gives up, so that a wrong count of bytes cannot hang the GPU.
__device__ bool await(uint64_t *barrier)
{
    for (int tries = 0; tries < 2000; tries++)
        if (ptx::mbarrier_try_wait_parity(barrier, 0))
            return true;
    return false;
}

template <int RANK>
__device__ void start(const CUtensorMap *map, const Copy &copy, void *tile, uint64_t *barrier)
{
    int at[RANK];
    for (int i = 0; i < RANK; i++)
        at[i] = copy.at[i];
    if (copy.action == LOAD)
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, map, at, barrier);
    else
        ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, map, at, tile);
}

#define REDUCE(ACTION, op)                                                                                   \
    if (copy.action == ACTION)                                                                               \
    asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta." op ".bulk_group [%0, {%1, %2}], [%3];" \
                 :                                                                                           \
                 : "l"(&map), "r"(copy.at[0]), "r"(copy.at[1]),                                              \
                   "r"(unsigned(__cvta_generic_to_shared(part)))                                             \
                 : "memory")

__global__ void copy_box(const __grid_constant__ CUtensorMap map, unsigned rank, Copy copy, unsigned *image)
{
    __shared__ alignas(1024) unsigned tile[TILE / 4];
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0)
        ptx::mbarrier_init(&barrier, 1);
    fill(tile);
    void *part = tile + copy.offset / 4;
    if (threadIdx.x == 0) {
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &barrier,
                                       copy.action == LOAD ? copy.bytes : 0);
        if (copy.action <= STORE)
            (rank == 1   ? start<1>
             : rank == 2 ? start<2>
             : rank == 3 ? start<3>
             : rank == 4 ? start<4>
                         : start<5>)(&map, copy, part, &barrier);
        REDUCE(ADD, "add");
        REDUCE(MIN, "min");
        REDUCE(MAX, "max");
        REDUCE(INC, "inc");
        REDUCE(DEC, "dec");
        REDUCE(AND, "and");
        REDUCE(OR, "or");
        REDUCE(XOR, "xor");
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
        if (!await(&barrier))
            tile[TILE / 4 - 1] = 0xdeadbeef;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < TILE / 4; i += blockDim.x)
        image[i] = tile[i];
}

static void run(const char *name, const Tensor &tensor, Copy copy)
{
    CUtensorMap map;
    if (CUresult error = encode(&map, data, tensor)) {
        std::printf("%s: refused with %d\n", name, error);
        return;
    }
    reset();
    copy_box<<<1, 32>>>(map, tensor.rank, copy, (unsigned *)image);
    print(name, copy.action == LOAD ? image : data, copy.action == LOAD ? TILE : GLOBAL);
}

static void both_ways(const char *name, const Tensor &tensor, Copy copy)
{
    char text[80];
    std::snprintf(text, sizeof text, "load %s", name);
    run(text, tensor, copy);
    copy.action = STORE;
    std::snprintf(text, sizeof text, "store %s", name);
    run(text, tensor, copy);
}

#define TYPE(name) CU_TENSOR_MAP_DATA_TYPE_##name

static void boxes()
{
    both_ways("1d", {TYPE(UINT32), 1, {100}, {}, {32}}, {LOAD, {8}, 128});
    both_ways("1d past the end", {TYPE(UINT8), 1, {101}, {}, {64}}, {LOAD, {64}, 64});
    both_ways("2d", {TYPE(UINT16), 2, {60, 30}, {128}, {24, 5}}, {LOAD, {8, 3}, 240});
    both_ways("2d corner", {TYPE(UINT16), 2, {61, 30}, {128}, {24, 5}}, {LOAD, {48, 27}, 240});
    both_ways("2d outside", {TYPE(UINT16), 2, {61, 30}, {128}, {24, 5}}, {LOAD, {64, 3}, 240});
    run("load 2d negative", {TYPE(INT32), 2, {30, 30}, {128}, {16, 5}}, {LOAD, {-4, -2}, 320});
    both_ways("3d", {TYPE(FLOAT64), 3, {8, 7, 6}, {64, 512}, {4, 3, 4}}, {LOAD, {2, 5, 3}, 384});
    both_ways("4d", {TYPE(UINT8), 4, {32, 4, 5, 6}, {32, 128, 1024}, {16, 2, 3, 2}},
              {LOAD, {16, 1, 3, 2}, 192});
    both_ways("5d", {TYPE(INT64), 5, {4, 3, 3, 3, 3}, {32, 96, 288, 864}, {2, 2, 2, 2, 2}},
              {LOAD, {2, 1, 0, 2, 1}, 256});
    Tensor strided = {TYPE(UINT32), 3, {32, 16, 8}, {128, 2048}, {8, 7, 4}};
    strided.step[1] = 2, strided.step[2] = 3;
    both_ways("strided", strided, {LOAD, {4, 11, 1}, 256});
    run("load strided negative", strided, {LOAD, {4, -3, -1}, 256});
}

static void swizzles()
{
    char name[80];
    for (unsigned mode = 1; mode <= 3; mode++) {
        unsigned span = 16 << mode;
        for (unsigned inner = span; inner >= 16; inner /= 2)
            for (unsigned offset = 0; offset <= (inner == span ? 384 : 0); offset += 384) {
                std::snprintf(name, sizeof name, "swizzle %u, rows of %u, at %u", span, inner, offset);
                both_ways(name, {TYPE(UINT16), 2, {88, 40}, {256}, {inner / 2, 19}, CUtensorMapSwizzle(mode)},
                          {LOAD, {32, 24}, inner * 19, offset});
            }
    }
}

static void types()
{
    static const char *const names[] = {"u8",  "u16", "u32",  "s32",     "u64",  "s64",     "f16",
                                        "f32", "f64", "bf16", "f32 ftz", "tf32", "tf32 ftz"};
    static const char *const actions[] = {"", "", "add", "min", "max", "inc", "dec", "and", "or", "xor"};
    static const unsigned sizes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    static const char *const reductions[] = {"",  "",  "23456789", "234", "234789", "34", "234",
                                             "2", "2", "234",      "2",   "",       ""};
    char name[80];
    for (int type = 0; type < 13; type++) {
        Tensor tensor = {
            CUtensorMapDataType(type), 2, {240 / sizes[type], 20}, {256}, {256 / sizes[type], 16}};
        for (const char *action = reductions[type]; *action; action++) {
            std::snprintf(name, sizeof name, "%s %s", actions[*action - '0'], names[type]);
            run(name, tensor, {Action(*action - '0'), {0, 5}});
        }
        tensor.fill = CUtensorMapFloatOOBfill(type >= TYPE(FLOAT16));
        both_ways(names[type], tensor, {LOAD, {0, 5}, TILE});
    }
}

#define BULK(index, form)                                                                                    \
    if (which == index)                                                                                      \
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." form                                  \
                 " [%0], [%1], 4096;" ::"l"(data),                                                           \
                 "r"(unsigned(__cvta_generic_to_shared(tile)))                                               \
                 : "memory")

__global__ void reduce_linear(unsigned char *data, int which)
{
    __shared__ alignas(16) unsigned tile[TILE / 4];
    fill(tile);
    if (threadIdx.x)
        return;
    BULK(0, "add.f32");
    BULK(1, "add.f64");
    BULK(2, "add.noftz.f16");
    BULK(3, "add.noftz.bf16");
    BULK(4, "min.f16");
    BULK(5, "max.bf16");
    BULK(6, "min.s32");
    BULK(7, "max.u64");
    BULK(8, "inc.u32");
    BULK(9, "xor.b64");
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

__global__ void cluster_places(unsigned *image)
{
    __shared__ unsigned word;
    cg::cluster_group cluster = cg::this_cluster();
    cg::grid_group grid = cg::this_grid();
    unsigned *out = image + grid.block_rank() * 16, next = (cluster.block_rank() + 1) % cluster.num_blocks();
    unsigned leader, elected;
    asm volatile("{ .reg .pred p; elect.sync %0|p, 0xffffffff; selp.u32 %1, 1, 0, p; }"
                 : "=r"(leader), "=r"(elected));
    if (elected)
        word = grid.block_rank();
    cluster.sync();
    if (threadIdx.x == 0) {
        unsigned *peer = cluster.map_shared_rank(&word, next);
        dim3 places[] = {cluster.block_index(), cluster.dim_blocks(), grid.cluster_index(),
                         grid.dim_clusters()};
        for (dim3 place : places)
            *out++ = place.x | place.y << 8 | place.z << 16;
        unsigned facts[] = {cluster.block_rank(),
                            cluster.num_blocks(),
                            *peer,
                            cluster.query_shared_rank(peer),
                            __isShared(peer),
                            __isClusterShared(peer),
                            __isGlobal(peer),
                            __clusterDimIsSpecified(),
                            leader,
                            cluster.map_shared_rank(&word, cluster.block_rank()) == &word,
                            unsigned(__cvta_generic_to_shared(&word)) >> 24,
                            unsigned(__cvta_generic_to_shared(peer)) >> 24};
        for (unsigned fact : facts)
            *out++ = fact;
    }
    cluster.sync();
}

// Each block multicasts a part of a tile, and then sends words to the next block in three ways.
__global__ void __cluster_dims__(4) exchange(const unsigned *data, unsigned *image)
{
    __shared__ alignas(16) unsigned tile[64], copied[64], sums[64], stored[64];
    __shared__ uint64_t loaded, received;
    cg::cluster_group cluster = cg::this_cluster();
    unsigned rank = cluster.block_rank(), next = (rank + 1) % 4, t = threadIdx.x;
    if (t == 0) {
        ptx::mbarrier_init(&loaded, 1);
        ptx::mbarrier_init(&received, 1);
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &loaded, 256);
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &received, 1024);
    }
    sums[t] = rank + t;
    ptx::fence_proxy_async();
    cluster.sync();
    if (t == 0)
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile + rank * 16, data + rank * 64, 64,
                           &loaded, uint16_t(15));
    while (!ptx::mbarrier_try_wait_parity(&loaded, 0)) {
    }
    uint64_t *barrier = cluster.map_shared_rank(&received, next);
    if (t == 0) {
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_shared, cluster.map_shared_rank(&copied[0], next),
                           tile, 256, barrier);
        ptx::cp_reduce_async_bulk(ptx::space_cluster, ptx::space_shared, ptx::op_add,
                                  cluster.map_shared_rank(&sums[0], next), &tile[0], 256, barrier);
    }
    ptx::st_async(cluster.map_shared_rank(&stored[63 - t], next), tile[t] + rank, barrier);
    ptx::red_async(ptx::op_add, cluster.map_shared_rank(&sums[t / 2], next), t, barrier);
    while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &received, 0)) {
    }
    image[rank * 192 + t] = copied[t], image[rank * 192 + 64 + t] = sums[t],
                       image[rank * 192 + 128 + t] = stored[t];
    cluster.sync();
}

__global__ void add_vectors(float *data)
{
    atomicAdd((float4 *)data + threadIdx.x, make_float4(1, 2, 3, 4));
    ((float2 *)data)[128 + threadIdx.x] = atomicAdd((float2 *)data + 64 + threadIdx.x, make_float2(5, 6));
}

static void kernels()
{
    char name[80];
    for (int which = 0; which < 10; which++) {
        reset();
        reduce_linear<<<1, 32>>>(data, which);
        std::snprintf(name, sizeof name, "linear reduction %d", which);
        print(name, data, TILE);
    }
    cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
    shape.val.clusterDim = {2, 3, 1};
    for (unsigned attributes = 0; attributes < 2; attributes++) {
        cudaLaunchConfig_t config = {dim3(4, 6, 2), 32, 0, 0, &shape, attributes};
        cudaLaunchKernelEx(&config, cluster_places, (unsigned *)image);
        print(attributes ? "places in clusters" : "places without clusters", image, 48 * 64);
    }
    reset();
    exchange<<<4, 64>>>((unsigned *)data, (unsigned *)image);
    print("exchange", image, 4 * 768);
    add_vectors<<<1, 32>>>((float *)data);
    print("vector atomics", data, 2048);
}

int main(int count, char **arguments)
{
    prints_bytes = count > 1;
    cudaMalloc(&data, GLOBAL);
    cudaMalloc(&image, TILE);
    boxes();
    swizzles();
    types();
    kernels();
}
