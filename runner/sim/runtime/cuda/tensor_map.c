// The driver's calls that make tensor maps.
#include "sim/base/tensor_map.h"

#include "sim/model/target.h"
#include "sim/report/findings.h"
#include "sim/runtime/cuda/api.h"

#include <inttypes.h>
#include <string.h>

// The driver's codes for these failures equal the runtime's.
#define REQUIRE(condition, ...)                                                                              \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return refuse(call_fail(cudaErrorInvalidValue, __VA_ARGS__));                                    \
    } while (0)

enum { GLOBAL_ALIGNMENT = 16, LONGEST_BOX_SIDE = 256, LONGEST_STEP = 8, STRIDE_BITS = 40 };
enum { SWIZZLE_MODES = 4, PROMOTION_MODES = 4, INTERLEAVE_MODES = 3 };

static CudaError refuse(CudaError error)
{
    call_set_cause((Cause){.id = CAUSE_TENSOR_MAP_ARGUMENT});
    return error;
}

static CudaError set_address(TensorMap *map, const void *address)
{
    REQUIRE((uintptr_t)address % GLOBAL_ALIGNMENT == 0, "globalAddress is not a multiple of 16");
    map->address = (uintptr_t)address;
    return cudaSuccess;
}

static CudaError set_axis(TensorMap *map, unsigned axis, uint64_t size, uint64_t stride, uint32_t box,
                          uint32_t step)
{
    REQUIRE(size && size <= UINT64_C(1) << 32, "globalDim[%u] is %" PRIu64 ", and must be from 1 to 2^32",
            axis, size);
    REQUIRE(!axis || (stride % GLOBAL_ALIGNMENT == 0 && !(stride >> STRIDE_BITS)),
            "globalStrides[%u] is %" PRIu64 " bytes, and must be a multiple of 16 below 2^40", axis - 1,
            stride);
    REQUIRE(box && box <= LONGEST_BOX_SIDE, "boxDim[%u] is %u, and must be from 1 to 256", axis, box);
    REQUIRE(step && step <= LONGEST_STEP, "elementStrides[%u] is %u, and must be from 1 to 8", axis, step);
    map->sizes[axis] = size;
    map->strides[axis] = stride;
    map->box[axis] = (uint16_t)box;
    map->steps[axis] = (uint8_t)step;
    return cudaSuccess;
}

static CudaError check_box(const TensorMap *map)
{
    uint64_t row = map->box[0] * map->strides[0], bytes = row;
    REQUIRE(row % GLOBAL_ALIGNMENT == 0,
            "a row of the box has %" PRIu64 " bytes, which is not a multiple of 16", row);
    REQUIRE(!map->swizzle_span || row <= map->swizzle_span,
            "a row of the box has %" PRIu64 " bytes, which is more than the swizzle's %u", row,
            map->swizzle_span);
    for (unsigned axis = 1; axis < map->rank; axis++)
        bytes *= (map->box[axis] + map->steps[axis] - 1U) / map->steps[axis];
    REQUIRE(bytes <= gpu_target()->shared_per_multiprocessor,
            "the box has %" PRIu64 " bytes, which is more than an SM's shared memory", bytes);
    return cudaSuccess;
}

static CudaError check_place(const void *out)
{
    REQUIRE(out && (uintptr_t)out % TENSOR_MAP_ALIGNMENT == 0,
            "the tensor map is null, or not aligned to 64 bytes");
    return cudaSuccess;
}

EXPORT CudaError cuTensorMapEncodeTiled(void *out, unsigned type, uint32_t rank, const void *address,
                                        const uint64_t *sizes, const uint64_t *strides, const uint32_t *box,
                                        const uint32_t *steps, unsigned interleave, unsigned swizzle,
                                        unsigned promotion, unsigned fill)
{
    ENTER();
    if (gpu_target()->architecture < HOPPER_ARCHITECTURE)
        stop_unsupported(call_site(), "a tensor map in a program that is not compiled with -arch=sm_90");
    TRY(check_place(out));
    REQUIRE(rank && rank <= MAX_TENSOR_RANK, "tensorRank is %u, and must be from 1 to 5", rank);
    REQUIRE(sizes && (strides || rank == 1) && box && steps, "one of its arrays is null");
    REQUIRE(type < TENSOR_TYPE_COUNT && interleave < INTERLEAVE_MODES && swizzle < SWIZZLE_MODES &&
                promotion < PROMOTION_MODES && fill <= 1,
            "an H100 has no such data type or mode");
    REQUIRE(!fill || type >= TENSOR_F16, "only floating-point elements can be filled with NaN");
    if (interleave || steps[0] > 1)
        stop_unsupported(call_site(), "a tensor map with interleaving, or a stride in its first dimension");
    TensorMap map = {.rank = (uint8_t)rank,
                     .type = (uint8_t)type,
                     .swizzle_span = swizzle ? (uint8_t)(16 << swizzle) : 0,
                     .fills_with_nan = fill,
                     .mark = TENSOR_MAP_MARK};
    TRY(set_address(&map, address));
    for (unsigned axis = 0; axis < rank; axis++)
        TRY(set_axis(&map, axis, sizes[axis], axis ? strides[axis - 1] : tensor_element_bytes(type),
                     box[axis], steps[axis]));
    TRY(check_box(&map));
    memset(out, 0, TENSOR_MAP_BYTES);
    memcpy(out, &map, sizeof map);
    return cudaSuccess;
}

EXPORT CudaError cuTensorMapReplaceAddress(TensorMap *map, const void *address)
{
    ENTER();
    TRY(check_place(map));
    return set_address(map, address);
}
