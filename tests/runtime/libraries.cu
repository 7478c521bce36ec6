// What CUB and Thrust ask of the runtime, and the less common ways to launch.
#include "fixtures.h"

#include <cooperative_groups.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

SCENARIO(thrust_vectors, "clean")
{
    std::vector<int> host(1000, 2);
    thrust::device_vector<int> device(host.begin(), host.end());
    device[5] = 7;
    device.resize(1200, 1);
    REQUIRE(thrust::reduce(device.begin(), device.end()) == 2205);
}

SCENARIO_AND_FIX(thrust_after_another_stream, "stream-race", "non-blocking")
{
    thrust::device_vector<int> device(N);
    fill<<<1, N, 0, new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking)>>>(device.data().get(), 1);
    REQUIRE(thrust::reduce(device.begin(), device.end()) == N); // !
}

__global__ void rotate(int *data)
{
    data[blockIdx.x] = blockIdx.x;
    cooperative_groups::this_grid().sync();
    data[N - 1 - blockIdx.x] = data[(blockIdx.x + 1) % gridDim.x];
}

SCENARIO(cooperative_launch_by_attribute, "clean")
{
    int *data = zeroed_device(), blocks = 0, threads = 0;
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, rotate);
    REQUIRE(blocks == 216 && threads == 1024);
    cudaLaunchAttribute attributes[2] = {{cudaLaunchAttributePriority}, {cudaLaunchAttributeCooperative}};
    attributes[1].val.cooperative = 1;
    cudaLaunchConfig_t config = {4, 1, 0, nullptr, attributes, 2};
    cudaLaunchKernelEx(&config, rotate, data);
    REQUIRE(last_of(data) == 1);
}

SCENARIO(cluster_launch, "unsupported", "clusters")
{
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {4, 1, 0, nullptr, &attribute, 1};
    cudaLaunchKernelEx(&config, fill, zeroed_device(), 1); // !
}

SCENARIO_AND_FIX(lacking_call_counts_only_if_it_is_made, "unsupported", "cudaMallocArray")
{
    cudaArray_t array;
    cudaChannelFormatDesc format = {32, 0, 0, 0, cudaChannelFormatKindFloat};
    if (!fixed)
        cudaMallocArray(&array, &format, N); // !
}

SCENARIO(managed_hints_and_pools, "clean")
{
    int *data, *scratch;
    cudaStream_t stream = new_stream();
    cudaMallocManaged(&data, BYTES);
    cudaMemPool_t pool;
    uint64_t used = 0;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMallocFromPoolAsync(&scratch, BYTES, pool, stream);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
#if CUDART_VERSION >= 13000
    cudaMemPrefetchAsync(data, BYTES, {cudaMemLocationTypeDevice, 0}, 0, stream);
#else
    cudaMemPrefetchAsync(data, BYTES, 0, stream);
#endif
    fill<<<1, N, 0, stream>>>(data, 1);
    cudaStreamSynchronize(stream);
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, data + 1);
    REQUIRE(used == BYTES && data[3] == 1 && attributes.type == cudaMemoryTypeManaged);
}

// The library is built without the headers, so its own tables are held to them here.
SCENARIO(layouts_match_the_headers, "clean")
{
    struct {
        cudaDeviceProp properties;
        char after = 'x';
    } device;
    cudaGetDeviceProperties(&device.properties, 0);
    const cudaDeviceProp &p = device.properties;
    REQUIRE(device.after == 'x' && p.major == 8 && p.minor == 0 && p.multiProcessorCount == 108);
    constexpr bool is_13 = CUDART_VERSION >= 13000;
#define PROPERTY(field, attribute, size, offset_in_12, offset_in_13, value)                                  \
    [](const auto &p) {                                                                                      \
        if constexpr (!is_13 || offset_in_13) {                                                              \
            int answer = 0;                                                                                  \
            size_t offset = (const char *)&p.field - (const char *)&p;                                       \
            REQUIRE(sizeof p.field == size && offset == (is_13 ? offset_in_13 : offset_in_12));              \
            REQUIRE(p.field != 0 || attribute == 76 || attribute == 120);                                    \
            if (attribute)                                                                                   \
                REQUIRE(!cudaDeviceGetAttribute(&answer, cudaDeviceAttr(attribute), 0) && answer == p.field); \
        }                                                                                                    \
    }(p);
#include "../../runner/sim/runtime/cuda/properties.def"
#define ERROR(name, code, text) static_assert(name == code);
#include "../../runner/sim/runtime/errors.def"
    int version = 0;
    cudaFuncAttributes function;
    cudaRuntimeGetVersion(&version);
    cudaFuncGetAttributes(&function, fill);
    REQUIRE(version == CUDART_VERSION && function.ptxVersion == 80 && function.maxThreadsPerBlock == 1024);
    static_assert(offsetof(cudaMemAllocNodeParams, bytesize) == 104 && sizeof(cudaMemcpy3DParms) == 160);
    static_assert(sizeof function == 144 && sizeof(cudaLaunchAttribute) == 72);
}


