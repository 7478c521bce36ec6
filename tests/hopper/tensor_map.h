// Tensor maps for the tests, made through the driver's entry point as most projects do.
#pragma once
#include <cuda.h>
#include <cudaTypedefs.h>

struct Tensor {
    CUtensorMapDataType type;
    unsigned rank;
    cuuint64_t size[5], stride[4];
    cuuint32_t box[5];
    CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
    CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
    cuuint32_t step[5] = {1, 1, 1, 1, 1};
    CUtensorMapInterleave interleave = CU_TENSOR_MAP_INTERLEAVE_NONE;
};

inline CUresult encode(CUtensorMap *map, void *data, const Tensor &t)
{
    void *call;
    cudaDriverEntryPointQueryResult found;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &call, 12000, cudaEnableDefault, &found);
    return PFN_cuTensorMapEncodeTiled_v12000(call)(map, t.type, t.rank, data, t.size, t.stride, t.box, t.step,
                                                   t.interleave, t.swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                                   t.fill);
}
