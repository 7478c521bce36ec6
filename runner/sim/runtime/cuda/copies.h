// Copies and fills: their checks, their tasks, and what the host waits for.
#pragma once
#include "sim/runtime/work.h"

typedef enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, INFER_DIRECTION } Direction;

typedef struct {
    void *start;
    size_t pitch, width, height;
} PitchedPointer;

typedef struct {
    size_t x, y, z;
} Position;

typedef struct {
    void *from_array;
    Position from_position;
    PitchedPointer from;
    void *to_array;
    Position to_position;
    PitchedPointer to;
    Extent extent;
    Direction direction;
} Copy3D;

static inline Place place_at(const void *start, size_t pitch)
{
    return (Place){.start = (uint8_t *)start, .pitch = pitch};
}

// These check the request and describe it; an empty one becomes a WORK_MARK.
CudaError copy_work(Place to, Place from, Extent extent, Direction direction, Work *work);
CudaError copy_work_3d(const Copy3D *copy, Work *work);
CudaError fill_work(Place to, Extent extent, uint32_t value, unsigned value_size, Work *work);

CudaError symbol_place(const void *symbol, size_t offset, size_t size, Place *place);

// Queues a copy or a fill, and waits as its kind of call and of memory demand.
CudaError transfer_submit(Work *work, Direction direction, void *stream, bool is_async);
