// What a CUtensorMap holds. The object is opaque, so its layout is ours.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { MAX_TENSOR_RANK = 5, TENSOR_MAP_BYTES = 128, TENSOR_MAP_ALIGNMENT = 64 };
#define TENSOR_MAP_MARK UINT32_C(0x70616d74)

// CUtensorMapDataType, as far as sm_90 has it.
typedef enum {
    TENSOR_U8,
    TENSOR_U16,
    TENSOR_U32,
    TENSOR_S32,
    TENSOR_U64,
    TENSOR_S64,
    TENSOR_F16,
    TENSOR_F32,
    TENSOR_F64,
    TENSOR_BF16,
    TENSOR_F32_FTZ,
    TENSOR_TF32,
    TENSOR_TF32_FTZ,
    TENSOR_TYPE_COUNT
} TensorType;

// The first dimension is the contiguous one.
typedef struct {
    uint64_t address;
    uint64_t sizes[MAX_TENSOR_RANK];   // in elements
    uint64_t strides[MAX_TENSOR_RANK]; // in bytes
    uint16_t box[MAX_TENSOR_RANK];
    uint8_t steps[MAX_TENSOR_RANK];   // the box takes every so many elements
    uint8_t rank, type, swizzle_span; // the last in bytes; 0 for none
    bool fills_with_nan;
    uint32_t mark; // TENSOR_MAP_MARK
} TensorMap;

_Static_assert(sizeof(TensorMap) <= TENSOR_MAP_BYTES, "it fits a CUtensorMap");

static inline unsigned tensor_element_bytes(TensorType type)
{
    static const uint8_t bytes[TENSOR_TYPE_COUNT] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    return bytes[type];
}
